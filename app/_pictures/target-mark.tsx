import type { ReactNode } from 'react'
import { distinct } from '@/lib/collections'
import { showsAllPackages, shareOf } from '@/lib/output/picture-words'
import type { Gpu, Step, TargetCell } from '@/lib/resources'
import { swatch } from './picture'

const ALL = 'bg-heat-4 text-on-fill'
const SOME = ['bg-heat-1', 'bg-heat-2', 'bg-heat-3']
const NONE = 'bg-sunken text-muted'
const IN_PART = 'bg-warn-soft text-warn'
const LOST = 'bg-loss text-on-fill'
const GAINED = 'bg-good-soft text-good'

export const COVERAGE_LEGEND: [ReactNode, string][] = [
  [[NONE, ...SOME, ALL].map((look) => swatch(look)), 'From no library to all'],
  [swatch(IN_PART, '◐'), 'Only in part'],
  [swatch(`${NONE} doubted`, '?'), 'Some or all not known'],
]
export const CUT_OFF_LEGEND: [ReactNode, string] = ['cut off:', 'has code, but needs a library that has none']
export const LOSS_LEGEND: [ReactNode, string] = [swatch(LOST, '▼'), 'Lost code']
export const GAIN_LEGEND: [ReactNode, string] = [swatch(GAINED, '▲'), 'Gained code']

/** Only a whole snapshot in which every library is known gets the full colour. */
export function targetLook({ libraries, shipped, partial, unknown, lost }: TargetCell, step: Step): string {
  if (lost.length > 0) return LOST
  const isSure = unknown === 0 && showsAllPackages(step)
  const some = SOME[Math.min(SOME.length - 1, Math.floor((shipped / libraries) * SOME.length))]
  const none = partial > 0 ? IN_PART : NONE
  return `${shipped === 0 ? none : isSure && shipped === libraries ? ALL : some} ${isSure ? '' : 'doubted'}`
}

function glyphOf({ libraries, shipped, partial, unknown }: TargetCell): string {
  if (shipped === 0 && partial > 0) return '◐'
  if (unknown > 0) return shipped > 0 ? `${shipped}?` : '?'
  return libraries > 0 ? String(shipped) : '–'
}

interface TargetMarkProps {
  cell: TargetCell
  step: Step
  isDense: boolean
  /** The cell before it. In a dense row, a figure that only repeats that one's is left out. */
  previous?: TargetCell
}

export function TargetMark({ cell, step, isDense, previous }: TargetMarkProps): ReactNode {
  const { lost, gained } = cell
  const look = `relative flex items-center justify-center gap-x-1.5 text-center ${targetLook(cell, step)}`
  if (isDense)
    return (
      <span className={`${look} overflow-hidden pt-0.5 text-[10px]`}>
        {lost[0]
          ? '▼'
          : (!previous || previous.lost[0] || gained[0] || glyphOf(previous) !== glyphOf(cell)) && glyphOf(cell)}
        {gained[0] && (
          <span className={`absolute top-0 right-0 rounded-bl-xs px-px text-[6px] leading-[7px] ${GAINED}`}>▲</span>
        )}
      </span>
    )
  const [loser, ...others] = distinct(lost.map(({ component }) => component))
  return (
    <span className={`${look} @container flex-wrap px-1 py-0.5`}>
      {loser && (
        <span className="max-w-full truncate font-semibold">
          ▼ {loser} {others[0] && `+${others.length}`}
        </span>
      )}
      {!loser && shareOf(cell)}
      {!loser && cell.cutOff > 0 && cell.unknown === 0 && (
        <span className="hidden @[13rem]:inline">· {cell.cutOff} cut off</span>
      )}
      {gained[0] && (
        <span className={`right-1 rounded-xs px-1 text-[10px] font-semibold @[9rem]:absolute ${GAINED}`}>
          ▲{gained.length}
        </span>
      )}
    </span>
  )
}

/** `Radeon RX 6800, 6800 XT, Radeon Pro W6800`: a brand is named once. */
export function productsOf({ products }: Gpu): string {
  const brandOf = (product = ''): string => /^(\D* (?!\d ))?/.exec(product)?.[0] ?? ''
  return products
    .map((product, at) =>
      brandOf(product) === brandOf(products[at - 1]) ? product.slice(brandOf(product).length) : product,
    )
    .join(', ')
}
