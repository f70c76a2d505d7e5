import type { LibraryDrift } from '@/lib/api/schemas'
import { sum } from '@/lib/collections'

export type TargetDrift = NonNullable<LibraryDrift['targets']>[number]

export function nameOf({ before, after }: LibraryDrift): string {
  return (after ?? before)?.library ?? ''
}

/** A processor that had code and now has it for more xnack or sramecc modes is widened, not gained. */
export function changeOf({ lost, gained, before }: TargetDrift): 'lost' | 'gained' | 'widened' | null {
  if (lost) return 'lost'
  return gained ? (before ? 'widened' : 'gained') : null
}

export function targetsThat(change: 'gained' | 'lost', { targets }: LibraryDrift): string[] {
  return targets?.flatMap((each) => (changeOf(each) === change ? each.target : [])) ?? []
}

export function kernelChanges(target: TargetDrift): number {
  return target.kernelsAdded + target.kernelsRemoved + target.kernelsChanged + target.kernelsRegressed
}

export function hasNewSoname({ before, after }: LibraryDrift): boolean {
  return before !== null && after !== null && before.library !== after.library
}

/** Worst first. A library that passes none of these is unchanged. */
const CONCERNS: ((library: LibraryDrift) => unknown)[] = [
  (library) => targetsThat('lost', library).length,
  ({ status }) => status === 'removed',
  (library) => library.exports?.removed && !hasNewSoname(library),
  hasNewSoname,
  (library) => targetsThat('gained', library).length,
  ({ targets }) => sum(targets ?? [], kernelChanges),
  ({ exports }) => sum(Object.values(exports ?? {}), Number),
  ({ targets }) => targets?.some(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after)),
  ({ status, exports }) => status !== 'compared' || exports === null,
  ({ targets }) => targets?.some(({ kernelsCompared }) => !kernelsCompared),
]

export function rankOf(library: LibraryDrift): number {
  return [...CONCERNS, () => true].findIndex((concern) => concern(library))
}

export function isUnchanged(library: LibraryDrift): boolean {
  return rankOf(library) === CONCERNS.length
}
