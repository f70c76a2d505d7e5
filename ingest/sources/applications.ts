import { isRocmPackage } from '@/lib/rocm/components'
import { distinct } from '@/lib/collections'
import type { Oversized } from '@/lib/facts/schema'
import type { IndexEntry } from './index-entry'
import type { PackageFilter } from './selection'
import type { Revision } from './source'

/** In MiB. */
export const DEFAULT_APPLICATION_SIZE = 256
const MEBIBYTE = 2 ** 20

/** Reads one index file, and gives the packages that `wants` takes. */
export type Parse = (wants: PackageFilter) => Promise<IndexEntry[]>

/** `libhsakmt.so.1` for RPM's `libhsakmt.so.1(HSAKMT_1)(64bit)`, and `rocblas` for `rocblas(x86-64)`. */
function bareName(need: string): string {
  return need.replace(/\(.*/, '')
}

function isSoname(name: string): boolean {
  return /\.so(\.|$)/.test(bareName(name))
}

/** The selected packages, and each name that a ROCm package answers to, whether it is selected or not. */
export async function withRocmNames(
  parse: Parse,
  wants: PackageFilter,
): Promise<{ entries: IndexEntry[]; rocmNames: string[] }> {
  const rocmNames: string[] = []
  const entries = await parse((name, source, listed) => {
    if (isRocmPackage(name, source)) for (const each of [name, ...(listed?.provides() ?? [])]) rocmNames.push(each)
    return wants(name, source)
  })
  return { entries, rocmNames: distinct(rocmNames) }
}

/**
 * The packages that depend on ROCm in their newest version. A need counts by its name alone too, since an application
 * whose library has left the index is the one that is broken.
 */
export async function dependents(
  parse: Parse,
  rocmNames: ReadonlySet<string>,
  isCandidate: PackageFilter,
  compare: (a: Revision, b: Revision) => number,
): Promise<IndexEntry[]> {
  const verdicts = new Map<string, boolean>()
  const isNamedAsRocm = (need: string): boolean => {
    const verdict = verdicts.get(need) ?? (!need.includes('/') && isRocmPackage(bareName(need)))
    verdicts.set(need, verdict)
    return verdict
  }
  const rocmNeeds = new Map<string, string[]>()
  const otherVersions = new Map<string, Set<string>>()
  // ROCm bundles copies of libraries such as libomp, whose users are served by the distro's own.
  const bundled = new Set<string>()
  const entries = await parse((name, source, listed) => {
    if (!listed || isRocmPackage(name, source)) return false
    for (const each of listed.provides()) if (rocmNames.has(each) && isSoname(each)) bundled.add(each)
    if (!isCandidate(name, source)) return false
    const needs = listed.needs().filter((need) => rocmNames.has(need) || isNamedAsRocm(need))
    if (needs.length > 0) rocmNeeds.set(name, [...(rocmNeeds.get(name) ?? []), ...needs])
    else if (listed.version) otherVersions.set(name, (otherVersions.get(name) ?? new Set<string>()).add(listed.version))
    return needs.length > 0
  })
  return entries.filter(
    ({ name, version }) =>
      rocmNeeds.get(name)?.some((need) => isNamedAsRocm(need) || !bundled.has(need)) &&
      ![...(otherVersions.get(name) ?? [])].some((other) => compare({ version: other }, { version }) > 0),
  )
}

/** `mebibytes` is the most that an application may take. One whose index states no size is taken. */
export function bySize(applications: IndexEntry[], mebibytes: number): { taken: IndexEntry[]; oversized: Oversized[] } {
  const limit = mebibytes * MEBIBYTE
  return {
    taken: applications.filter(({ size = 0 }) => size <= limit).map((entry) => ({ ...entry, isApplication: true })),
    oversized: applications.flatMap(({ name, version, size = 0 }) =>
      size > limit ? { name, version, size, limit } : [],
    ),
  }
}
