import { isRocmPackage } from '@/lib/rocm/components'
import { sortedGroups } from '@/lib/collections'
import type { IndexedPackage } from '@/lib/facts/source-index'
import { globsMatcher, isException, orEverything } from '@/lib/glob'

/** What an index says of a package besides its names. Its relations are names without versions, read on demand. */
export interface Listed {
  version: string | undefined
  isEssential?(): boolean
  /** All that it cannot be installed without, each alternative included. */
  needs(): string[]
  provides(): string[]
  /** The names that its relations turn on without needing them, as `b` in `(a if b else c)`. */
  conditions?(): string[]
  /** In full, and spelled as a scan of the package would. `file` is that of its `IndexEntry`. */
  describe(): Omit<IndexedPackage, 'name'> & { file?: string | undefined }
}

/** Whether a source takes a package, going by its name and its source package's. */
export type PackageFilter = (name: string, source?: string | null, listed?: Listed) => boolean

/** The word in `include` that stands for the ROCm packages. */
export const DEFAULT = 'default'

/** AMD's `asan` and `rpath` packages are second builds of the same libraries. */
const SIDE_PACKAGE =
  /-(dbg|dbgsym|dbginfo|debug|debuginfo|debugsource|docs?|tests?|bench|benchmarks?|examples|samples|asan|rpath)(-data|-common)?[\d.]*(-gfx[\w-]+)?$/

export function packageFilter(include: string[], exclude: string[]): PackageFilter {
  const isIncluded = globsMatcher(orEverything(include))
  const isExcluded = globsMatcher(orEverything(exclude))
  const isLeftToDefault = globsMatcher(include.includes(DEFAULT) ? ['*', ...include.filter(isException)] : [])
  return (name, source = null) =>
    !isExcluded(name) &&
    (isIncluded(name) || (isLeftToDefault(name) && isRocmPackage(name, source) && !SIDE_PACKAGE.test(name)))
}

function isRocmSidePackage(name: string): boolean {
  return SIDE_PACKAGE.test(name) && isRocmPackage(name.replace(SIDE_PACKAGE, ''))
}

/** The packages that could be applications: those that are neither selected already nor ruled out by name. */
export function candidateFilter(include: string[], exclude: string[]): PackageFilter {
  const isSelected = packageFilter(include, exclude)
  const isAllowed = packageFilter(['**', ...include.filter(isException)], exclude)
  return (name, source) => !isSelected(name, source) && isAllowed(name) && !isRocmSidePackage(name)
}

export function isNarrowed(include: string[], exclude: string[]): boolean {
  const takesAll = include.some((glob) => glob === DEFAULT || /^\*+$/.test(glob))
  return !takesAll || include.some(isException) || exclude.length > 0
}

/**
 * The newest of each package and architecture, by name. AMD's repositories hold each package a second time with
 * the ROCm version in its name (`rocblas6.4.2`), for side-by-side installs: that twin is left out.
 */
export function newestOfEach<T extends { name: string; architecture: string }>(
  entries: T[],
  compare: (a: T, b: T) => number,
): T[] {
  const groups = new Map(sortedGroups(entries, ({ name, architecture }) => `${name} ${architecture}`))
  const isTwin = ({ name, architecture }: T): boolean => {
    const plain = name.replace(/(?<!\d)\d+\.\d+\.\d+$/, '')
    return plain !== name && groups.has(`${plain} ${architecture}`)
  }
  return [...groups.values()]
    .map((versions) => versions.reduce((newest, each) => (compare(each, newest) > 0 ? each : newest)))
    .filter((entry) => !isTwin(entry))
}
