import type { ReactNode } from 'react'
import { distinct } from '@/lib/collections'
import { breaksIn, describeComponent, hitNames, isComparable, sonameStep } from '@/lib/output/picture-words'
import type { ComponentCell, Step } from '@/lib/resources'
import { figure, listed } from '@/lib/words'
import { compareUrl, componentUrl } from '../_ui/urls'
import { swatch } from './picture'
import type { GridCell } from './time-grid'

const KINDS = {
  blocker: { look: 'bg-bad-soft text-bad', dense: 'bg-loss text-on-fill', glyph: '×', meaning: 'Broke its ABI' },
  warning: { look: 'bg-warn-soft text-warn', glyph: '!', meaning: 'Dropped what nothing is known to use' },
  repair: { look: 'bg-good-soft text-good', glyph: '✓', meaning: 'Undid an earlier break' },
  soname: { look: 'bg-accent-soft text-accent', glyph: 'S', meaning: 'New soname' },
  updated: { look: 'bg-sunken text-muted', glyph: '•', meaning: 'Updated, with no break in what was compared' },
  unchecked: { look: 'bg-sunken doubted text-muted', glyph: '?', meaning: 'Not compared' },
  added: { look: 'border border-good-bar/50 text-good', glyph: '+', meaning: 'Added' },
  removed: { look: 'bg-sunken text-muted', glyph: '∅', meaning: 'Removed' },
  first: { look: 'border border-line text-muted', glyph: '○', meaning: 'Nothing to compare with' },
  same: { look: 'text-muted', glyph: '─', meaning: 'Unchanged' },
}
type Kind = keyof typeof KINDS

function denseLook(kind: Kind): string {
  return kind === 'blocker' ? KINDS.blocker.dense : KINDS[kind].look
}

function kindOf(cell: ComponentCell): Kind | null {
  const { state, severity, sonames, symbols, types } = cell
  if (severity === 'blocker') return 'blocker'
  if (state === 'removed') return 'removed'
  if (severity) return severity
  if (cell.isRepair) return 'repair'
  if (sonames.some(({ to }) => to)) return 'soname'
  if (state === 'unknown' || (isComparable(cell) && !symbols && !types)) return 'unchecked'
  return state === 'absent' ? null : state
}

/** Of the kinds that are there. */
export function componentLegend(cells: ComponentCell[], isDense: boolean): [ReactNode, string][] {
  const present = new Set(cells.map(kindOf))
  return (Object.keys(KINDS) as Kind[])
    .filter((kind) => present.has(kind))
    .map((kind) => [swatch(isDense ? denseLook(kind) : KINDS[kind].look, KINDS[kind].glyph), KINDS[kind].meaning])
}

export const FIGURE_LEGEND: [ReactNode, string][] = [
  ['+12', 'symbols added'],
  ['−12', 'dropped with the old soname'],
  ['types?', 'not checked, or only in part'],
]

/** An epoch and a repack's suffix say nothing here, and would crowd out the rest. */
function shortVersion(version: string): string {
  return version.replace(/^\d+:/, '').replace(/[+~](dfsg|ds)\d*/, '')
}

export function uploadInWords({ component, to, removed }: Step['uploads'][number]): string {
  if (removed[0]) return `removal of ${listed(removed, 2)}`
  return to === null ? `removal of ${component}` : `${component} ${shortVersion(to)}`
}

function WordyMark({ cell, kind, hasTypes }: { cell: ComponentCell; kind: Kind; hasTypes: boolean }): ReactNode {
  const { state, version, symbols, types } = cell
  const [soname, ...others] = distinct(cell.sonames.map(sonameStep))
  const breaks = breaksIn(cell)
  const isUpdate = isComparable(cell)
  const quiet = [
    symbols?.added && `+${figure(symbols.added)}`,
    symbols?.dropped && `−${figure(symbols.dropped)}`,
    state === 'updated' && !isUpdate && !soname && 'no library',
    symbols?.noise && `${figure(symbols.noise)} noise`,
    isUpdate && (symbols?.partial ?? true) && 'symbols?',
    isUpdate && hasTypes && (types?.partial ?? true) && 'types?',
  ]
  const absence = state === 'removed' ? 'removed' : 'not ingested'
  return (
    <span className={`flex min-h-10 flex-col justify-center gap-0.5 px-2 py-1 ${KINDS[kind].look}`}>
      <span className="flex flex-wrap items-baseline justify-between gap-x-2">
        <span
          className={`max-w-full truncate text-xs ${kind === 'same' || kind === 'first' ? '' : 'font-medium text-ink'}`}
        >
          {version === null ? absence : shortVersion(version) || 'no version'}
        </span>
        {state === 'added' && 'new'}
        {state === 'same' && !cell.severity && 'same'}
        {soname && (
          <span className="max-w-full truncate font-semibold">
            {soname} {others[0] && `+${others.length}`}
          </span>
        )}
      </span>
      <span className="flex flex-wrap justify-between gap-x-2 gap-y-0.5 empty:hidden">
        {breaks[0] && (
          <span className="font-semibold">
            {KINDS[kind].glyph} {breaks.join(', ')}
          </span>
        )}
        {cell.isRepair && <span className="font-semibold">{KINDS.repair.glyph} undid a break</span>}
        {quiet.some(Boolean) && <span className="text-muted">{quiet.filter(Boolean).join(' · ')}</span>}
      </span>
    </span>
  )
}

/** Words are drawn where there is room. Where no cell has its types compared, the picture says that once. */
export type CellForm = 'glyph' | 'words' | 'words without types'

/** A cell opens its comparison, or where there is none the component's builds. */
export function componentCell(component: string, cell: ComponentCell, step: Step, form: CellForm): GridCell | null {
  const kind = kindOf(cell)
  if (!kind) return null
  return {
    href: step.baseline ? compareUrl(step.baseline, step.snapshot, { component }) : componentUrl(component),
    description: `${component} in ${step.label}: ${describeComponent(cell)}`,
    mark:
      form === 'glyph' ? (
        <span className={`grid place-items-center font-semibold ${denseLook(kind)}`}>{KINDS[kind].glyph}</span>
      ) : (
        <WordyMark cell={cell} kind={kind} hasTypes={form === 'words'} />
      ),
  }
}

/** A new soname counts while something still needs the old one. */
export function isBreak(cell: ComponentCell): boolean {
  return cell.severity === 'blocker' || hitNames(cell).length > 0
}
