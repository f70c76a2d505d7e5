// Why glibc refuses a file that it has found: elf/dl-load.c, elf/dl-version.c and elf/dl-reloc.c.
import { basename } from 'node:path'
import { groupBy, sum } from '../../collections'
import type { Flaw } from '../../facts/demands'
import { derived } from '../../memo'
import { counted, listed } from '../../words'
import { whyPathAbsent } from '../absence'
import type { AttributedBuild } from '../attribution'
import { isMember, type Consumer } from '../binaries'
import { isAtLeast, systemVersionsOf } from '../compat/system'
import { locate, pathExists } from '../installing/file-system'
import { isBuildPath, isSystemPackage } from '../installing/places'
import { isScripted } from '../installing/presence'
import { closureOf, declaresDependencies } from '../installing/relations'
import { hasGlibc } from '../installing/runtime-floors'
import type { Stack } from '../stack'
import { importsByName, exportsByName, provides } from '../symbols'
import { needsOf, type Edge } from './edges'
import { loadOf } from './graph'
import { nonLibraryFor } from './non-libraries'
import { isRocmLibrary } from './origins'
import { isOnlyOpened, isPlugIn } from './plug-ins'

export type RefusalKind =
  | 'misaligned'
  | 'bad-header'
  | 'other-machine'
  | 'relr'
  | 'interpreter'
  | 'not-a-library'
  | 'missing-version'
  | 'unversioned'
  | 'unversioned-binding'
  | 'private-version'
  | 'other-copy'
  | 'no-dlopen'
  | 'static-tls'
  | 'text-relocations'

export interface Refusal {
  kind: RefusalKind
  /** The binary that is refused, or whose need is. */
  at: Consumer
  /** Follows the name of `at`. */
  clause: string
  /** What tells it from another refusal of that binary. */
  item: string
  /** False where it depends on the system, or on how the binary is loaded. */
  isSure: boolean
}

const FLAWS: Record<Flaw, string> = {
  'os-abi': 'is marked for another operating system',
  'abi-version': 'has an ABI version that glibc does not know',
  'elf-version': 'has an ELF version other than 1',
  padding: 'has stray bytes in the padding of its ELF header',
  'header-size': 'has program headers of the wrong size',
  'segment-order': 'has its segments out of order',
  relr: 'has DT_RELR relocations and does not ask for GLIBC_ABI_DT_RELR',
}

const SYSTEM_LOADER = /^(\/usr)?\/lib\w*\//
/** No other package manager fills these. */
const STORE = /^\/(nix|gnu)\/store\//

/** The versions of packages for Ubuntu up to 24.04, and for RHEL up to 10. */
const FOR_OLDER_DISTRO = /~(18|20|22|24)\.04$|\.el([789]|10)(?!\d)/

const KIB = 1024
const SMALLEST_PAGE = 4 * KIB
/** Where distros ship kernels with larger pages. */
const LARGEST_PAGES: Record<string, number> = {
  aarch64: 64 * KIB,
  ppc64: 64 * KIB,
  ppc64le: 64 * KIB,
  loongarch64: 16 * KIB,
}

/** glibc keeps 1,664 bytes for all that is opened later, and rounding can add some. */
const STATIC_TLS = { bytes: 1664 + 128, alignment: 64 }

function refusal(at: Consumer, kind: RefusalKind, isSure: boolean, clause: string, item: string = kind): Refusal {
  return { kind, at, clause, item, isSure }
}

function misalignment(at: Consumer): Refusal[] {
  const { kind, architecture, demands } = at.file
  if (!demands) return []
  const largest = LARGEST_PAGES[architecture] ?? SMALLEST_PAGE
  const start = 'has a segment whose file offset does not match its address'
  if (demands.pageBytes < SMALLEST_PAGE) return [refusal(at, 'misaligned', true, start)]
  if (demands.pageBytes < largest)
    return [refusal(at, 'misaligned', false, `${start} on a kernel with pages of ${largest / KIB} KiB`, 'page-size')]
  if (demands.keepsAlignment || kind === 'program') return []
  return [refusal(at, 'misaligned', false, `${start} as closely as a glibc before 2.35 asks`, 'stated-alignment')]
}

/** No system runs one of these beside another. */
const MACHINES = ['x86_64', 'aarch64', 'ppc64le', 'riscv64']

/** Where the machine looks for what it runs itself. Firmware, test data and a cross toolchain's files lie deeper. */
const OWN_PLACE =
  /^(usr\/(local\/)?|opt\/(?![^/]*-linux)[^/]+\/)?((lib(64)?\/)?(rocm\/)?(llvm\/)?(s?bin|lib(64)?)(\/\w+-linux-gnu)?\/[^/]+$|lib(64)?\/python[^/]*\/(site|dist)-packages\/.*\.(cpython-[^/]+|abi3)\.so$)/

/** A cross toolchain has binaries of its own machine too, or is for all architectures. */
function mislabelling(at: Consumer): Refusal[] {
  const { build, file } = at
  const isMislabelled =
    declaresDependencies(build) &&
    [build, file].every(({ architecture }) => MACHINES.includes(architecture)) &&
    !build.binaries.some(({ architecture }) => architecture === build.architecture) &&
    OWN_PLACE.test(file.path)
  const clause = `is built for ${file.architecture}, and its package is for ${build.architecture}`
  return isMislabelled ? [refusal(at, 'other-machine', true, clause)] : []
}

/** Whether nothing that is installed with a package can bring a loader of its own. */
function isNobodys(stack: Stack, build: AttributedBuild, loader: string): boolean {
  if (SYSTEM_LOADER.test(loader) || whyPathAbsent(stack) !== 'absent') return false
  const { isOpen, leadsOutside } = closureOf(stack, build)
  return !isOpen && !leadsOutside && !isScripted(stack, locate(stack, loader, build))
}

/** Those that the file has, whoever loads it. */
const refusalsOfFile = derived((stack: Stack, at: Consumer): Refusal[] => {
  const { flaws = [], interpreter, hasTextRelocations } = at.file.demands ?? {}
  // A portable package carries a plug-in for each system, and opens the one that fits.
  const isSure = (flaw: Flaw): boolean => flaw !== 'os-abi' || !isPlugIn(stack, at)
  const isBuilders = (path: string): boolean =>
    isBuildPath(path) || (isSystemPackage(at.build) && (STORE.test(path) || isNobodys(stack, at.build, path)))
  const lacksMusl = isSystemPackage(at.build) && !at.build.manifest.dependencies.some((each) => each.includes('musl'))
  const isSystems = (path: string): boolean => SYSTEM_LOADER.test(path) && !(lacksMusl && path.includes('/ld-musl-'))
  const isLost = interpreter && !isSystems(interpreter) && !pathExists(stack, locate(stack, interpreter, at.build))
  return [
    ...mislabelling(at),
    ...misalignment(at),
    ...flaws.map((flaw) => refusal(at, flaw === 'relr' ? flaw : 'bad-header', isSure(flaw), FLAWS[flaw], flaw)),
    ...(isLost
      ? [refusal(at, 'interpreter', isBuilders(interpreter), `asks for the build machine's loader, ${interpreter}`)]
      : []),
    ...(hasTextRelocations
      ? [refusal(at, 'text-relocations', false, 'has text relocations, which SELinux can forbid')]
      : []),
  ]
})

function unmetVersions(stack: Stack, { asker, name, library }: Edge): Refusal[] {
  const wanted = (asker.file.demands?.versions ?? []).filter(({ from }) => from === name)
  if (!library?.file.demands || !library.file.knows.symbolVersions || wanted.length === 0) return []
  const { symbolVersions, demands, exports } = library.file
  if (symbolVersions.length > 0) {
    const lacking = wanted.flatMap((each) => (each.weak || symbolVersions.includes(each.name) ? [] : each.name))
    const clause = `needs ${listed(lacking)}, which ${name} does not define`
    return lacking.map((version) => refusal(asker, 'missing-version', true, clause, `${name}@${version}`))
  }
  // Where the library has no table of versions at all, binding to it fails an assertion in `check_match`.
  const asserts =
    demands.versions.length === 0 &&
    [...importsByName(asker.file.imports).values()]
      .flat()
      .some((symbol) => symbol.from === name && exportsByName(exports).has(symbol.name))
  const aborts = asserts && meetsAssertion(stack, asker.build)
  const outcome = aborts === false ? 'the loader warns at every start' : `glibc up to ${ASSERTS_UNTIL} aborts`
  const clause = `needs symbol versions of ${name}, which has none, so ${outcome}`
  return [refusal(asker, aborts === null ? 'unversioned-binding' : 'unversioned', aborts === true, clause, name)]
}

/** Seen with the loaders of 2.36 and 2.39, and of 2.41 and 2.43. */
const ASSERTS_UNTIL = '2.39'
const LENIENT_SINCE = '2.41'

/** Null where that depends on a glibc that is not known. What is for no one distro meets every glibc that it allows. */
function meetsAssertion(stack: Stack, build: AttributedBuild): boolean | null {
  const { version, basis } = systemVersionsOf(stack).glibc
  if (hasGlibc(stack, build, LENIENT_SINCE) || isAtLeast(version, LENIENT_SINCE)) return false
  if (!isAtLeast(ASSERTS_UNTIL, version)) return null
  return basis !== 'floor' || !isSystemPackage(build) || FOR_OLDER_DISTRO.test(build.version) || null
}

/** An RPATH or an earlier search can bring another copy of a library than the one that a binary gets by itself. */
function lackingInCopy(stack: Stack, { asker, name, library }: Edge, loaded: Consumer[]): Refusal[] {
  const alone = needsOf(stack, asker).find((need) => need.name === name)?.library
  if (!alone || !library || alone === library) return []
  const givers = loaded.filter(isMember)
  const lacking = asker.file.imports
    .items()
    .filter((wanted) => !wanted.weak && provides(alone, wanted) && !givers.some((each) => provides(each, wanted, true)))
  const clause = `imports ${counted(lacking.length, 'symbol')} that the copy at ${library.file.path} lacks`
  return lacking.length > 0 ? [refusal(asker, 'other-copy', true, clause, name)] : []
}

/** The system may have its own copy of a library that the release holds out of reach. */
function refusalsOfEdge(stack: Stack, edge: Edge, loaded: Consumer[]): Refusal[] {
  const { library, isFound, asker } = edge
  if (!library && asker.file.demands?.versions.some(({ from, name }) => from === edge.name && name === 'GLIBC_PRIVATE'))
    return [refusal(asker, 'private-version', false, 'needs GLIBC_PRIVATE, which any update of glibc may change')]
  const isRocm = library !== undefined && isRocmLibrary(stack, library)
  const isOwed = isRocm || (isFound && !asker.isApplication)
  return isOwed ? [...unmetVersions(stack, edge), ...lackingInCopy(stack, edge, loaded)] : []
}

/** Those that `dlopen` adds, for the library and all that it brings. */
function refusalsOfOpening(stack: Stack, root: Consumer, loaded: Consumer[]): Refusal[] {
  const closed = loaded.filter(({ file }) => file.demands?.forbidsDlopen)
  const blocks = loaded.flatMap((at) => (at.file.demands?.staticTls ? { at, ...at.file.demands.staticTls } : []))
  if (root.file.kind === 'program' || closed.length + blocks.length === 0) return []
  const isSure = isOnlyOpened(stack, root)
  const fault = (kind: RefusalKind, culprits: Consumer[], what: string): Refusal[] => {
    const others = culprits.flatMap((each) => (each === root ? [] : each.name))
    const clause = `cannot be opened with dlopen${others.length > 0 ? ` along with ${listed(others)}` : ''}: ${what}`
    return culprits.length > 0 && (isSure || culprits.includes(root)) ? [refusal(root, kind, isSure, clause)] : []
  }
  const bytes = sum(blocks, (block) => block.bytes)
  const alignment = Math.max(...blocks.map((block) => block.alignment))
  const excess =
    bytes > STATIC_TLS.bytes
      ? `${bytes} bytes of static TLS are more than glibc keeps free`
      : alignment > STATIC_TLS.alignment && `static TLS cannot be aligned to ${alignment} bytes`
  const holders = blocks.map(({ at }) => at)
  return [
    ...fault('no-dlopen', closed, '-z nodlopen forbids it'),
    ...(excess ? fault('static-tls', holders, excess) : []),
  ]
}

/** All that the loader meets when it starts from a binary, nearest first. */
export const refusalsOf = derived((stack: Stack, root: Consumer): Refusal[] => {
  const { linked, edges, steps, chains } = loadOf(stack, root)
  const loaded = [root, ...linked]
  const isLoaded = new Set(loaded)
  const needs = edges.filter(({ kind, asker }) => kind === 'linked' && isLoaded.has(asker))
  // A name is searched for only once.
  const searches = groupBy(
    steps.filter(({ kind }) => kind === 'linked'),
    ({ name }) => name,
  )
  return [
    ...loaded.flatMap((at) => refusalsOfFile(stack, at)),
    ...[...searches.values()].flatMap(([edge]) => {
      const { asker, name } = edge
      const path = name !== root.name && nonLibraryFor(stack, edge, chains.get(asker) ?? [])
      const clause = `needs ${basename(name)}, and finds ${path}, which is no shared library`
      return path ? refusal(asker, 'not-a-library', true, clause, name) : []
    }),
    ...needs.flatMap((edge) => refusalsOfEdge(stack, edge, loaded)),
    ...refusalsOfOpening(stack, root, loaded),
  ]
})

/** Whether the binary that it is about meets it when loaded by itself. Another's RPATH can lead it to other files. */
export function isMetAlone(stack: Stack, { at, kind, item }: Refusal): boolean {
  return refusalsOf(stack, at).some((own) => own.at === at && own.kind === kind && own.item === item)
}
