// Which imports a library of the release owes a binary, and does not give.
import { oncePer, oncePerText } from '../../collections'
import type { Import } from '../../facts'
import { baseName } from '../../facts/cxx-names'
import { derived } from '../../memo'
import { isMember, type Consumer, type Member } from '../binaries'
import { isRuntime } from '../coverage/runtime'
import { isRocmName } from '../installing/places'
import { lookup } from '../lookup'
import { membersIn, type Stack } from '../stack'
import { membersExporting, provides } from '../symbols'
import { isLinkedTo, usersOf } from './dependencies'
import { needsOf, resolveName, type Edge } from './edges'
import { loadOf } from './graph'
import { isRocmLibrary } from './origins'
import { isPlugIn, liesApart } from './plug-ins'

/** Everything that these give is versioned, so an unversioned import was not linked against them. */
const VERSIONED_SYSTEM_LIBRARY = /^(lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s)\.so\.\d|ld-linux|ld64\.so)/
/** The process may supply these without a NEEDED entry: the C runtime, the HIP runtime, a Python interpreter. */
const SUPPLIED_BY_PROCESS = /^(_(?!Z)|_ZN?K?St|_Z(dl|nw|da|na)|atexit$|mem(cpy|set|move|cmp)$|hip[A-Z]|hsa_|Py)/

/** An import has no version if it was linked without libdl, libpthread, librt or libutil. Since 2.34, libc gives them all. */
const MERGED_INTO_LIBC =
  /^(dl(m?open|close|v?sym|error|addr1?|info)$|(pthread|sem|shm|timer|clock|aio|lio|mq|thrd|mtx|cnd|tss)_|(open|fork)pty$)/
/** The same goes for libm, which libstdc++ loads. */
const MATHEMATICS =
  /^((a?(sin|cos|tan)h?|atan2|sincos|(exp|log)(2|10|m1|1p|b)?|ilogb|pow|sqrt|cbrt|hypot|erfc?|[lt]gamma|ceil|floor|trunc|l{0,2}(round|rint)|nearbyint|f(ma|max|min|mod)|remainder|nextafter)[fl]?|fe[gs]et(round|env))$/

/** Names that no library from outside ROCm would give. */
const ROCM_FUNCTION = /^(_*hip|hsa|roc|rsmi_|amd_|amdsmi_|nccl|miopen)/

/** Names of the system's libraries that ROCm links to, and that no program gives in their place. */
const SYSTEM_FUNCTION = /^(drm[A-Z]|amdgpu_(device|bo|query|cs|va)_|numa_|g?elf_|ZSTD_|sqlite3_)/

export function isMeasured(member: Member): boolean {
  return member.build.evidence === 'measured' && member.file.knows.exports
}

function isSeen({ status, providers }: Edge): boolean {
  return status === 'resolved' && providers.every(isMeasured)
}

/** What a binary can bind to, and how much of that the release shows. */
interface LookupScope {
  chain: Member[]
  /** The measured libraries that it names itself. */
  measured: Member[]
  seesEveryProvider: boolean
  seesEveryRocmProvider: boolean
}

function lookupScopeOf(stack: Stack, consumer: Consumer): LookupScope {
  const { libraries: chain, edges } = loadOf(stack, consumer)
  const needs = edges.filter(({ kind }) => kind === 'linked')
  return {
    chain,
    measured: needsOf(stack, consumer).flatMap(({ library }) => (library && isMeasured(library) ? library : [])),
    // The runtimes' own dependencies, such as libdrm, give nothing that a ROCm library takes without linking to them.
    seesEveryProvider: needs.every(
      (need) =>
        VERSIONED_SYSTEM_LIBRARY.test(need.name) || isSeen(need) || (need.asker !== consumer && isRuntime(need.asker)),
    ),
    // Whatever is missing for want of an absent library is that library's finding.
    seesEveryRocmProvider: needs.every((need) => need.status === 'external' || isSeen(need)),
  }
}

function isSupplied({ name }: Import): boolean {
  return [SUPPLIED_BY_PROCESS, MERGED_INTO_LIBC, MATHEMATICS].some((names) => names.test(name))
}

function isOwedToRocm(stack: Stack, consumer: Consumer, scope: LookupScope, wanted: Import): boolean {
  const { measured, seesEveryProvider, seesEveryRocmProvider } = scope
  // A plug-in may take a symbol from whichever library loads it.
  if (measured.some(({ stem }) => baseName(wanted.name).startsWith(`${stem.replace(/^lib/, '')}_`))) return true
  if (isPlugIn(stack, consumer) || !seesEveryRocmProvider || isGivenByUsers(stack, consumer, wanted)) return false
  if (unlinkedProvider(stack, consumer, wanted)) return true
  const isSystemFunction =
    SYSTEM_FUNCTION.test(wanted.name) && !liesApart(consumer) && isRocmName(consumer.name, stack.componentNames)
  return (measured.length > 0 || isSystemFunction) && seesEveryProvider && !isSupplied(wanted)
}

/** `rocblas_` of `rocblas_sgemm`, `hipblas` of `hipblasSgemm` and `rocalution::` of a C++ name. */
function prefixOf(symbol: string): string | undefined {
  const name = baseName(symbol)
  return ROCM_FUNCTION.test(name) ? /^_*[a-z]+(_|::|(?=[A-Z]))/.exec(name)?.[0] : undefined
}

const prefixesOf = oncePer(({ file }: Member) => new Set(file.exports.names().map(prefixOf)))
const membersWithPrefix = lookup(membersIn, prefixesOf)

/** An application's own libraries, its host and the rest of the system give it most of what it imports. */
function isOwedToApplication(stack: Stack, consumer: Consumer, scope: LookupScope, wanted: Import): boolean {
  const { chain, measured, seesEveryProvider, seesEveryRocmProvider } = scope
  if (!seesEveryRocmProvider) return false
  const prefix = prefixOf(wanted.name)
  const claims = (member: Member): boolean =>
    prefix !== undefined && isRocmLibrary(stack, member) && prefixesOf(member).has(prefix)
  // Whatever loads a library may have loaded the one that it did not link to.
  if (unlinkedProvider(stack, consumer, wanted)) return consumer.file.kind === 'program' && seesEveryProvider
  if (chain.some(claims)) return true
  if (!seesEveryProvider) return false
  if (prefix !== undefined && membersWithPrefix(stack, prefix).some(claims)) return true
  if (measured.length === 0 || chain.some(({ isApplication }) => isApplication) || isSupplied(wanted)) return false
  // The linker found a program's imports in what it links to. A library may leave some to its host.
  return consumer.file.kind === 'program' || measured.some(({ component }) => wanted.name.includes(component))
}

export function unresolvedImports(stack: Stack, consumer: Consumer): Import[] {
  const scope = lookupScopeOf(stack, consumer)
  if (consumer.build.evidence !== 'measured' && scope.measured.length === 0) return []
  const isOwedBy = oncePerText((from) => {
    const giver = resolveName(stack, from, consumer)
    return (
      giver !== undefined && scope.measured.includes(giver) && (!consumer.isApplication || isRocmLibrary(stack, giver))
    )
  })
  const isOwed = consumer.isApplication ? isOwedToApplication : isOwedToRocm
  const weakVersions = (consumer.file.demands?.versions ?? []).flatMap(({ name, weak }) => (weak ? name : []))
  return consumer.file.imports
    .items()
    .filter(
      (wanted) =>
        !wanted.weak &&
        (wanted.from === null || isOwedBy(wanted.from)) &&
        !scope.chain.some((member) => provides(member, wanted, weakVersions.includes(wanted.version ?? ''))) &&
        (wanted.from !== null || isOwed(stack, consumer, scope, wanted)),
    )
}

/** What is loaded with each outermost binary that loads a library. */
const loadsWith = derived((stack: Stack, library: Consumer): Member[][] =>
  [library, ...usersOf(stack, library)]
    .filter((root) => !isLinkedTo(stack, root))
    .map((root) => [...(isMember(root) ? [root] : []), ...loadOf(stack, root).linked])
    .filter((loaded) => loaded.some((member) => member === library)),
)

/** A private library is loaded only by the release's own binaries, and finds a symbol in all that they load. */
function isGivenByUsers(stack: Stack, consumer: Consumer, wanted: Import): boolean {
  const loads = liesApart(consumer) ? loadsWith(stack, consumer) : []
  return loads.length > 0 && loads.every((loaded) => loaded.some((member) => provides(member, wanted)))
}

/** The ROCm library of the release that exports a C function which a binary takes without linking to it. */
export function unlinkedProvider(stack: Stack, consumer: Consumer, wanted: Import): Member | undefined {
  if (!ROCM_FUNCTION.test(wanted.name)) return undefined
  return membersExporting(stack, wanted.name).find(
    (member) =>
      member !== consumer && member.file.architecture === consumer.file.architecture && provides(member, wanted),
  )
}
