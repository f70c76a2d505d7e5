import { sonameStem } from '../rocm/components'
import { distinct } from '../collections'
import type { Blocker, ComponentCell, Step, TargetCell } from '../resources'
import { counted, figure, listed } from '../words'

/** Whether a step's figures are those of its whole release. */
export function showsAllPackages({ snapshot, unreadable }: Step): boolean {
  return snapshot.complete && unreadable.length === 0
}

export function doubtAbout({ snapshot, unreadable }: Step): string | null {
  if (unreadable.length > 0) return `${unreadable.length} unreadable`
  return snapshot.complete ? null : 'partial'
}

/** `13 of 15`. With libraries that are unknown there is no such share, so each kind is counted. */
export function shareOf({ libraries, shipped, partial, lacking, unknown }: TargetCell): string {
  if (libraries === 0) return 'no GPU library read'
  if (unknown === 0) return `${shipped} of ${libraries}${partial > 0 ? `, ${partial} in part` : ''}`
  const parts = [
    shipped > 0 && counted(shipped, 'ships', 'ship'),
    partial > 0 && `${partial} in part`,
    lacking > 0 && counted(lacking, 'lacks', 'lack'),
    `${unknown} unknown`,
  ]
  return parts.filter(Boolean).join(', ')
}

function librariesIn(moved: TargetCell['lost']): string {
  return listed(distinct(moved.map(({ library }) => library)), 3)
}

export function describeTarget(cell: TargetCell): string {
  const { lost, gained } = cell
  const changes = [lost[0] && `lost by ${librariesIn(lost)}`, gained[0] && `gained by ${librariesIn(gained)}`]
  return [shareOf(cell), cell.cutOff > 0 && `${cell.cutOff} cut off`, ...changes].filter(Boolean).join('; ')
}

/** `0 → 4`, of `librocblas.so.0` and `librocblas.so.4`. */
export function sonameStep({ from, to }: ComponentCell['sonames'][number]): string {
  const version = (soname: string): string => soname.split('.so.')[1] ?? 'none'
  return to === null ? `${sonameStem(from)} gone` : `so ${version(from)} → ${version(to)}`
}

export function breaksIn({ symbols, types }: ComponentCell): string[] {
  return [
    ...(symbols?.broken ? [counted(symbols.broken, 'symbol')] : []),
    ...(types?.broken ? [counted(types.broken, 'type')] : []),
  ]
}

/** An update of a component that has a library on both sides. */
export function isComparable({ state, libraries }: ComponentCell): boolean {
  return state === 'updated' && libraries > 0
}

/** What an update leaves unknown. */
function uncheckedIn(cell: ComponentCell): string[] {
  const { symbols, types } = cell
  if (!isComparable(cell)) return []
  return Object.entries({ symbols, types }).flatMap(([name, counts]) =>
    counts === null ? `${name} not checked` : counts.partial ? `${name} checked in part` : [],
  )
}

export function hitNames({ applications, packages }: Pick<Blocker, 'applications' | 'packages'>): string[] {
  return [...applications, ...packages]
}

const STATE_WORDS: Partial<Record<ComponentCell['state'], string>> = {
  first: 'not compared',
  added: 'added',
  removed: 'removed',
  absent: 'absent',
  unknown: 'not ingested',
  same: 'unchanged',
}

export function describeComponent(cell: ComponentCell): string {
  const { state, version, sonames, symbols } = cell
  const breaks = breaksIn(cell)
  const hit = hitNames(cell)
  const parts = [
    version,
    STATE_WORDS[state],
    ...distinct(sonames.map(sonameStep)),
    cell.isRepair && 'undid a break',
    breaks[0] && `broke ${listed(breaks)}`,
    hit[0] && `hits ${listed(hit, 3)}`,
    symbols?.added && `${figure(symbols.added)} added`,
    ...uncheckedIn(cell),
  ]
  return parts.filter(Boolean).join('; ')
}
