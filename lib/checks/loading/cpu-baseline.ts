import { isMember, type Consumer } from '../../release/binaries'
import { usersOf } from '../../release/loading/dependencies'
import { areAlternatives, isPlugIn, openersOf } from '../../release/loading/plug-ins'
import { consumersIn, librariesOfStem, type Stack } from '../../release/stack'
import { exportsByName, isWeak } from '../../release/symbols'
import { subjectOf, type StateCheck } from '../check'
import type { Named } from '../wording'

/** Every CPU that ROCm supports has level 2, and several distros build for it. */
const BASELINE_LEVEL = 2

/** How a variant's name or folder tells its CPU. */
const CPU_WORD =
  /[-_.]?(glibc-hwcaps\/|x86[-_]64[-_]v\d\/?|(avx(2|512\w*)?|fma|haswell|skylake\w*|icelake|sapphirerapids|zen\d|znver\d)\/?)/g

function isAboveBaseline({ file }: Consumer): boolean {
  return file.cpuUse !== undefined || (file.demands?.statedCpuLevel ?? 0) > BASELINE_LEVEL
}

/** conda installs a package that depends on this only on such a CPU. */
const DECLARED_LEVEL = /^_x86_64-microarch-level *[>=]* *(\d)/

function isDeclared({ build, file }: Consumer): boolean {
  const needed = Math.max(file.demands?.statedCpuLevel ?? 0, file.cpuUse?.extension === 'AVX-512' ? 4 : 3)
  return build.manifest.dependencies.some((each) => Number(DECLARED_LEVEL.exec(each)?.[1]) >= needed)
}

function plainPath({ file }: Consumer): string {
  return file.path.replaceAll(CPU_WORD, '')
}

function shareEntryPoint(a: Consumer, b: Consumer): boolean {
  if (!isMember(a) || !isMember(b)) return false
  const theirs = exportsByName(b.file.exports)
  return a.file.exports
    .items()
    .some((symbol) => symbol.type === 'function' && !isWeak(symbol) && theirs.has(symbol.name))
}

/** One of several builds, of which the loader or a host takes the one that the CPU can run. */
function isVariant(stack: Stack, binary: Consumer): boolean {
  const isNamedSo = (each: Consumer): boolean => plainPath(each) !== each.file.path
  const isChosenByLoader = binary.file.path.includes('glibc-hwcaps/')
  if (!isChosenByLoader && !usersOf(stack, binary).every(isNamedSo)) return false
  return [...consumersIn(stack, binary.build), ...librariesOfStem(stack, binary.stem)].some(
    (other) =>
      other.file.architecture === binary.file.architecture &&
      !isAboveBaseline(other) &&
      ((isNamedSo(binary) && (plainPath(other) === plainPath(binary) || shareEntryPoint(binary, other))) ||
        (areAlternatives(stack, binary, other) && shareEntryPoint(binary, other))),
  )
}

/** A plug-in whose hosts all test the CPU. A host may do so for other ends, so one that is not beside it does not count. */
function isGuarded(stack: Stack, binary: Consumer): boolean {
  const hosts = openersOf(stack, binary.name).filter((host) => host !== binary)
  const guards = (host: Consumer): boolean =>
    host.file.asksCpu === true && (host.build === binary.build || host.component === binary.component)
  return isPlugIn(stack, binary) && hosts.length > 0 && hosts.every(guards)
}

export const cpuBaseline: StateCheck<Record<'instructions' | 'stated', Named & { needs: string }>> = {
  id: 'cpu-baseline',
  title: 'Built for a newer CPU',
  severity: 'warning',
  explanation:
    'An x86-64 binary uses AVX or AVX-512 without asking the CPU, or has a note by which the loader asks for x86-64-v3 or v4. A variant that lies beside a build for older CPUs does not count, nor does a plug-in whose host tests the CPU, or a conda package that depends on that level. The code of a large file is sampled, so a single function can be missed.',
  kinds: {
    instructions: {
      message: ({ name, needs }) => `${name} uses ${needs} unconditionally, and dies with SIGILL on a CPU without it.`,
      remedy: ({ name = 'the binary' }) => `Build ${name} without \`-march=native\` or a like flag.`,
    },
    stated: {
      message: ({ name, needs }) => `${name} asks for ${needs}, so the loader refuses it on an older CPU.`,
      remedy: ({ name = 'the binary' }) => `Build ${name} without \`-march=native\` or a like flag.`,
    },
  },
  reference: 'https://gitlab.com/x86-psABIs/x86-64-ABI',
  inspect: (stack, build) =>
    consumersIn(stack, build)
      .filter(
        (binary) =>
          isAboveBaseline(binary) && !isDeclared(binary) && !isVariant(stack, binary) && !isGuarded(stack, binary),
      )
      .map((binary) => {
        const { path, cpuUse, demands } = binary.file
        const needs = cpuUse?.extension ?? `x86-64-v${demands?.statedCpuLevel}`
        return {
          subject: subjectOf(binary),
          kind: cpuUse ? 'instructions' : 'stated',
          fields: { name: binary.name, needs },
          items: [needs],
          details: [cpuUse ? `${path}: an ${needs} instruction at file offset 0x${cpuUse.offset.toString(16)}` : path],
        }
      }),
}
