import type { LibraryDrift } from '@/lib/resources'
import { areKernelsChecked } from '@/lib/drift/drift-extent'
import { sum } from '@/lib/collections'
import { serving } from '@/lib/rocm/serving'

export type TargetDrift = NonNullable<LibraryDrift['targets']>[number]

export function nameOf({ before, after }: LibraryDrift): string {
  return (after ?? before)?.library ?? ''
}

/** A processor that had code and now has it for more xnack or sramecc modes is widened, not gained. */
export function changeOf({
  lost,
  narrowed,
  gained,
  before,
}: TargetDrift): 'lost' | 'narrowed' | 'gained' | 'widened' | null {
  if (lost) return 'lost'
  if (narrowed.length > 0) return 'narrowed'
  return gained ? (before ? 'widened' : 'gained') : null
}

export function targetsThat(change: 'gained' | 'lost' | 'narrowed', { targets }: LibraryDrift): string[] {
  return targets?.flatMap((each) => (changeOf(each) === change ? each.target : [])) ?? []
}

export function kernelChanges(target: TargetDrift): number {
  return target.kernelsAdded + target.kernelsRemoved + target.kernelsChanged + target.kernelsRegressed
}

export function hasNewSoname({ before, after }: LibraryDrift): boolean {
  return before !== null && after !== null && before.library !== after.library
}

/** Under a new soname, no old binary meets a changed type. */
export function typeBreaks(library: LibraryDrift): number {
  return hasNewSoname(library) ? 0 : (library.types?.breaking ?? 0)
}

export function typeChanges({ types }: LibraryDrift): number {
  return types ? types.breaking + types.harmless : 0
}

/** Worst first. */
const CHANGES: ((library: LibraryDrift) => unknown)[] = [
  (library) => targetsThat('lost', library).length,
  (library) => targetsThat('narrowed', library).length,
  typeBreaks,
  ({ status }) => status === 'removed',
  (library) => library.exports?.removed && !hasNewSoname(library),
  hasNewSoname,
  (library) => targetsThat('gained', library).length,
  ({ targets }) => sum(targets ?? [], kernelChanges),
  typeChanges,
  ({ status, exports }) => status === 'compared' && sum(Object.values(exports ?? {}), Number),
  ({ targets }) => targets?.some(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after)),
  ({ status }) => status === 'added',
]

export function hasChanged(library: LibraryDrift): boolean {
  return CHANGES.some((change) => change(library))
}

/** Whether anything of it could be compared. On a target, that must be its GPU code. */
export function wasCompared(library: LibraryDrift, target: string): boolean {
  const { status, exports, types, targets } = library
  if (status !== 'compared') return false
  return target ? targets !== null : Boolean(exports ?? types ?? targets?.length) || hasChanged(library)
}

/** Whether the newer side has code that runs on a processor. */
export function hasCodeNow({ after, targets }: LibraryDrift, processor: string): boolean {
  const row = targets?.find(({ target }) => target === processor)
  const shipped = after?.targets.map((target) => ({ target })) ?? []
  return !row?.lost && (row?.gained === true || serving(shipped, processor).length > 0)
}

/** Whether the counts of its kernels say something, if only about a part of its code. */
export function hasSomeKernels({ targets }: LibraryDrift): boolean {
  return targets !== null && targets.length > 0 && targets.every(({ kernelsCompared }) => kernelsCompared)
}

const PARTIAL_CODE = {
  own: {
    label: 'without side files',
    reason: 'The GPU code in its side files, which one side does not show. The counts cover the library itself.',
  },
  'side-files': {
    label: 'side files only',
    reason: 'The GPU code in the library itself, which one side does not show. The counts cover its side files.',
  },
}

export function partialCodeOf({ codeCompared }: LibraryDrift): (typeof PARTIAL_CODE)['own'] | null {
  return codeCompared && codeCompared !== 'all' ? PARTIAL_CODE[codeCompared] : null
}

/** A library that could be compared only in part is not known to be unchanged. */
export function isUnchanged(library: LibraryDrift): boolean {
  const { before, after, exports, types } = library
  // One version of a package has one set of types, with or without its headers.
  const areTypesKnown = types !== null || (before?.version !== '' && before?.version === after?.version)
  return !hasChanged(library) && exports !== null && areKernelsChecked(library) && areTypesKnown
}

export function rankOf(library: LibraryDrift): number {
  return isUnchanged(library) ? CHANGES.length + 1 : [...CHANGES, () => true].findIndex((change) => change(library))
}

/** One library on both sides of a comparison, as the API names it. */
export type Pair = Record<'from' | 'to' | 'library', string>
