import { existsSync } from 'node:fs'
import { machine } from 'node:os'
import { dirname, join, normalize } from 'node:path'
import { packageArchitecture } from '@/lib/ecosystems/architectures'
import { findCastxml, findProgram, INSTALL_CASTXML } from './castxml'
import { bubblewrap, runLimited } from './confined'

export interface Toolchain {
  castxml: string
  /** What selects the machine's architecture. */
  targetFlags: string[]
  /** In the order of search. */
  includeFolders: string[]
  /** Bubblewrap and its options, or null where it does not work. */
  sandbox: string[] | null
}

/** Before version 17, clang has no `__bf16` that it can compute with. This type has its size, and is no other's alias. */
export const BFLOAT_STAND_IN = '-D__bf16=__fp16'

/** Built-ins of later clangs. Each has the type of its first argument, and no body's value matters. */
const ELEMENTWISE =
  'fma rint nearbyint round sqrt pow exp exp2 exp10 log log2 log10 sin cos tan copysign fmod minimum maximum add_sat sub_sat bitreverse popcount'.split(
    ' ',
  )

const SECONDS = 60
const INSTALL_COMPILER = 'Install them with `sudo apt install g++` or `sudo dnf install gcc-c++`.'

async function probe(castxml: string, compiler: string): Promise<Toolchain | string> {
  const prefix = dirname(dirname(castxml))
  const mounts = [castxml, join(prefix, 'lib'), join(prefix, 'share', 'castxml')]
  // Without /proc, the loader cannot tell where conda's castxml lies, and so where its libraries do.
  const sandboxWith = (more: string[]): string[] => [
    ...bubblewrap([...mounts, ...more]),
    '--setenv',
    'LD_LIBRARY_PATH',
    join(prefix, 'lib'),
  ]
  // Only the folders are taken from g++. With its macros too, glibc would use types that older castxmls lack.
  const [search, target, walled] = await Promise.all([
    runLimited([castxml, '--castxml-cc-gnu', compiler, '-E', '-v', '-x', 'c++', '/dev/null'], SECONDS),
    runLimited([compiler, '-dumpmachine'], SECONDS),
    runLimited([...sandboxWith([]), castxml, '--version'], SECONDS),
  ])
  const list = /<\.\.\.> search starts here:\n([^]*)\nEnd of search list/.exec(search.messages)?.[1]
  if (!search.ok || !target.ok || list === undefined) return `castxml does not run with this g++. ${INSTALL_CASTXML}`
  const folders = list.split('\n').map((line) => normalize(line.trim()))
  const includeFolders = [...folders, '/usr/include/libdrm'].filter(
    (folder) => folder !== '/usr/local/include' && existsSync(folder),
  )
  if (!['stdio.h', 'cstdint'].every((name) => includeFolders.some((folder) => existsSync(join(folder, name))))) {
    return `The headers of libc and libstdc++ are not installed. ${INSTALL_COMPILER}`
  }
  const triple = target.output.trim()
  // Clang 14 knows `_Float16`, which ROCm's headers use, only on processors that compute with it.
  const clang = Number(/clang version (\d+)\./.exec(search.messages)?.[1])
  const half = triple.startsWith('x86_64') && clang === 14 ? ['-mavx512fp16'] : []
  const byValue = clang < 16 ? '-fallow-half-arguments-and-returns' : '-fnative-half-arguments-and-returns'
  if (clang < 17) half.push(BFLOAT_STAND_IN, '-Xclang', byValue)
  if (clang < 20) half.push(...ELEMENTWISE.map((name) => `-D__builtin_elementwise_${name}(x,...)=(x)`))
  return {
    castxml,
    targetFlags: [`--target=${triple}`, ...half],
    includeFolders,
    sandbox: walled.ok ? sandboxWith(includeFolders) : null,
  }
}

const probed = new Map<string, Promise<Toolchain | string>>()

/** The programs that read the headers of an architecture, or the sentence that says what is lacking. */
export async function findToolchain(architecture: string): Promise<Toolchain | string> {
  const wanted = packageArchitecture(architecture)
  const here = packageArchitecture(machine())
  if (wanted !== 'all' && wanted !== here) return `Layouts for ${wanted} cannot be worked out on an ${here} machine.`
  const castxml = findCastxml()
  if (castxml === null) return `castxml was not found. ${INSTALL_CASTXML}`
  const compiler = findProgram('g++')
  if (compiler === null) return `castxml needs g++ and the headers of libc and libstdc++. ${INSTALL_COMPILER}`

  const key = [castxml, compiler, findProgram('bwrap')].join('\n')
  const probing = probed.get(key) ?? probe(castxml, compiler)
  probed.set(key, probing)
  const toolchain = await probing
  if (typeof toolchain === 'string') probed.delete(key)
  return toolchain
}
