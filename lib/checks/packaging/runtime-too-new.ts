import type { AttributedBuild } from '../../release/attribution'
import { closureOf, declaresDependencies } from '../../release/installing/relations'
import type { Consumer, Stack } from '../../release/stack'
import { compareDebianVersions } from '../../ecosystems/version-order'
import { distinct, groupBy, oncePer } from '../../collections'
import { subjectOf, type Observation, type StateCheck } from '../check'
import type { Named } from '../wording'

/** The first GCC whose libstdc++ has GLIBCXX_3.4.N and CXXABI_1.3.N, from its manual's "ABI Policy and Guidelines". */
const FIRST_GCC: Record<string, Record<number, number>> = {
  'GLIBCXX_3.4': {
    21: 5,
    22: 6,
    23: 7,
    24: 7,
    25: 8,
    26: 9,
    27: 9,
    28: 9,
    29: 11,
    30: 12,
    31: 13,
    32: 13,
    33: 14,
    34: 15,
  },
  'CXXABI_1.3': { 9: 5, 10: 6, 11: 7, 12: 9, 13: 11, 14: 13, 15: 14 },
}

interface Runtime {
  name: string
  /** The release that first has a symbol version. */
  releaseOf(version: string): string | undefined
  /** Finds the least release in a dependency of deb, conda or pacman, or the symbol version in one of RPM. */
  asked: RegExp
}

const RUNTIMES: Runtime[] = [
  {
    name: 'glibc',
    releaseOf: (version) => /^GLIBC_(\d+\.\d+)/.exec(version)?.[1],
    asked: /^(?:libc6(?:\.1)?|(?:__)?glibc) ?\(?>[=>]? ?(\d+\.\d+)|^[\w.-]+\((GLIBC_[\d.]+)\)/,
  },
  {
    name: 'libstdc++',
    releaseOf(version) {
      const [, series = '', step] = /^(GLIBCXX_3\.4|CXXABI_1\.3)\.(\d+)$/.exec(version) ?? []
      return FIRST_GCC[series]?.[Number(step)]?.toString()
    },
    asked: /^(?:libstdc\+\+6?|libstdcxx(?:-ng)?|gcc-libs) ?\(?>[=>]? ?(\d+)|^libstdc\+\+\.so\.6\((\w+_[\d.]+)\)/,
  },
]

function newest(releases: (string | undefined)[]): string | undefined {
  return distinct(releases)
    .filter((each) => each !== undefined)
    .sort(compareDebianVersions)
    .at(-1)
}

/** The oldest release that a package can be installed with. One that names no version makes no claim. */
function floorOf(stack: Stack, build: AttributedBuild, { asked, releaseOf }: Runtime): string | undefined {
  const askedBy = ({ manifest }: AttributedBuild): (string | undefined)[] =>
    manifest.dependencies.map((relation) => {
      const [, release, version] = asked.exec(relation) ?? []
      return release ?? (version && releaseOf(version))
    })
  return newest(askedBy(build)) && newest([...closureOf(stack, build).builds].flatMap(askedBy))
}

function observe(stack: Stack, consumer: Consumer, runtime: Runtime, floor: string | undefined): Observation<Kinds>[] {
  if (floor === undefined) return []
  const imports = consumer.file.imports
    .items()
    .filter(({ version, from }) => version !== null && !stack.resolve(from ?? '', consumer))
  const tooNew = [...groupBy(imports, ({ version }) => version)].flatMap(([version, same]) => {
    const release = version === null ? undefined : runtime.releaseOf(version)
    const isTooNew = release && compareDebianVersions(release, floor) > 0
    return isTooNew ? same.map(({ name }) => ({ symbol: `${name}@${version}`, release })) : []
  })
  const needed = newest(tooNew.map(({ release }) => release))
  if (needed === undefined) return []
  return [
    {
      subject: subjectOf(consumer),
      kind: 'too-new',
      fields: { name: consumer.name, package: consumer.build.name, runtime: runtime.name, needed, accepted: floor },
      symbols: tooNew.map(({ symbol }) => symbol),
      items: [runtime.name],
    },
  ]
}

type Kinds = { 'too-new': Named & Record<'package' | 'runtime' | 'needed' | 'accepted', string> }

export const runtimeTooNew: StateCheck<Kinds> = {
  id: 'runtime-too-new',
  title: 'Needs a newer glibc or libstdc++ than it asks for',
  severity: 'blocker',
  explanation:
    "A binary uses symbol versions of glibc or libstdc++ that are newer than the least version that its package's dependencies accept. It installs on such a system, and does not load.",
  kinds: {
    'too-new': {
      message: ({ name, runtime, needed, accepted, package: owner }) =>
        `${name} needs ${runtime} ${needed}, and ${owner} accepts ${accepted}.`,
      remedy: ({ runtime, needed, package: owner = 'the package' }) =>
        `Make ${owner} depend on ${runtime ? `${runtime} ${needed} or later` : 'the version that it needs'}.`,
    },
  },
  reference: 'https://gcc.gnu.org/onlinedocs/libstdc++/manual/abi.html',
  inspect(stack) {
    const floorsOf = oncePer((build: AttributedBuild) => RUNTIMES.map((runtime) => floorOf(stack, build, runtime)))
    return stack.consumers
      .filter(({ build }) => declaresDependencies(build))
      .flatMap((consumer) =>
        RUNTIMES.flatMap((runtime, at) => observe(stack, consumer, runtime, floorsOf(consumer.build)[at])),
      )
  },
}
