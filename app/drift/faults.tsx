import type { ReactNode } from 'react'
import { hitNames } from '@/lib/output/picture-words'
import type { Fault, FaultState, Step } from '@/lib/resources'
import { counted, listed } from '@/lib/words'
import { pinnedScope } from '../_api/paths'
import { useResource } from '../_api/queries'
import { route } from '../_api/routes'
import { uploadInWords } from '../_pictures/component-mark'
import { Picture, swatch } from '../_pictures/picture'
import { areDense, TimeGrid, type GridCell, type GridRow } from '../_pictures/time-grid'
import { Link } from '../_ui/link'
import { Empty, Loaded } from '../_ui/states'
import { Table, type Column } from '../_ui/table'
import { compareUrl, releaseUrl } from '../_ui/urls'
import { AxisNote } from './axis-note'
import type { DriftState } from './state'

const STATES: Record<FaultState, { look: string; glyph: string; meaning: string }> = {
  new: { look: 'bg-loss text-on-fill', glyph: '×', meaning: 'Brought' },
  open: { look: 'bg-bad-bar/25', glyph: '', meaning: 'Still there' },
  unknown: { look: 'bg-sunken doubted text-muted', glyph: '?', meaning: 'Could not be checked' },
  gone: { look: 'bg-sunken text-muted', glyph: '−', meaning: 'Went with its library' },
  fixed: { look: 'bg-good-soft text-good', glyph: '✓', meaning: 'Fixed' },
}

type Sighting = NonNullable<Fault['sightings'][number]>

function isEnd(state: FaultState | null | undefined): boolean {
  return state === 'fixed' || state === 'gone'
}

function uploadsOf(fault: Fault, steps: Step[], at: number): string {
  const { uploads } = steps[at] as Step
  const blamed = uploads.filter(({ component }) => fault.sightings[at]?.uploads.includes(component))
  if (blamed[0]) return listed(blamed.map(uploadInWords), 3)
  return uploads[0] ? `some of ${counted(uploads.length, 'upload')}` : 'no upload'
}

/** The finding as a step has it, or the last step before that had it. */
function findingUrl({ id, cells, sightings }: Fault, steps: Step[], upTo: number = steps.length): string {
  const at = cells.findLastIndex((state, index) => index <= upTo && (state === 'new' || state === 'open'))
  const { snapshot } = steps[at] as Step
  const { against } = sightings[at] as Sighting
  return releaseUrl('/readiness', pinnedScope(snapshot, against === null ? null : { ...snapshot, id: against }), {
    finding: id,
  })
}

/** The message is in the present tense, so one that has ended says until when it held. */
function wordingOf({ cells, message }: Fault, steps: Step[]): string {
  const last = cells.findLastIndex(Boolean)
  return isEnd(cells[last]) ? `Until ${steps[last]?.label}: ${message}` : message
}

/** For each step at which it came or ended: the step, and the uploads that did it. */
function turnsOf(fault: Fault, steps: Step[], isWanted: (state: FaultState | null) => boolean): string[] {
  return steps.flatMap(({ label }, at) =>
    isWanted(fault.cells[at] ?? null) ? `${label}, by ${uploadsOf(fault, steps, at)}` : [],
  )
}

function cellOf(fault: Fault, steps: Step[], at: number): GridCell | null {
  const state = fault.cells[at]
  const sighting = fault.sightings[at]
  const step = steps[at] as Step
  if (!state || !sighting) return null
  const isDense = areDense(steps)
  const { look, glyph, meaning } = STATES[state]
  const upload = state === 'new' || isEnd(state) ? uploadsOf(fault, steps, at) : ''
  const isPresent = state === 'new' || state === 'open'
  return {
    href:
      state === 'fixed' && step.baseline
        ? compareUrl(step.baseline, step.snapshot, { component: sighting.uploads[0] ?? fault.component })
        : findingUrl(fault, steps, at),
    description: `${meaning} in ${step.label}${upload && ` by ${upload}`}${isPresent ? '' : '. Before'}: ${sighting.message}`,
    mark: (
      <span
        className={`self-center text-center font-medium wrap-anywhere ${state === 'open' ? 'h-2' : 'py-1.5'} ${isDense ? '' : 'px-1.5'} ${look}`}
      >
        {glyph} {!isDense && upload}
      </span>
    ),
  }
}

function rowOf(fault: Fault, steps: Step[]): GridRow {
  const hit = hitNames(fault)
  const hasEnded = isEnd(fault.cells.findLast(Boolean))
  const wording = wordingOf(fault, steps)
  return {
    key: fault.id,
    group: hasEnded ? 'Ended' : 'Not known to be fixed',
    header: (
      <Link href={findingUrl(fault, steps)} title={wording} className="group block py-1 text-xs wrap-anywhere">
        <span className={`line-clamp-3 group-hover:underline ${hasEnded ? 'text-muted' : ''}`}>{wording}</span>
        {hit[0] && (
          <span className={`line-clamp-1 font-medium ${hasEnded ? 'text-muted' : 'text-bad'}`}>
            {hasEnded ? 'Hit' : 'Hits'} {listed(hit, 2)}
          </span>
        )}
      </Link>
    ),
    cells: steps.map((_, at) => cellOf(fault, steps, at)),
    aside:
      areDense(steps) &&
      fault.cells.map(
        (state, at) =>
          state &&
          (state === 'new' || isEnd(state)) && (
            <span key={at} className={`block wrap-anywhere ${state === 'new' ? 'text-bad' : 'text-muted'}`}>
              {STATES[state].glyph} {uploadsOf(fault, steps, at)}
            </span>
          ),
      ),
  }
}

function columnsOf(steps: Step[]): Column<Fault>[] {
  const stillThere = ({ cells }: Fault): string[] =>
    isEnd(cells.findLast(Boolean)) ? [] : [cells.at(-1) === 'unknown' ? 'not known' : 'not yet']
  return [
    {
      name: 'Blocker',
      className: 'min-w-72',
      cell: (fault) => <Link href={findingUrl(fault, steps)}>{wordingOf(fault, steps)}</Link>,
    },
    {
      name: 'Brought',
      className: 'min-w-48',
      cell(fault) {
        const first = fault.cells.findIndex(Boolean)
        const earlier = fault.cells[first] === 'new' ? [] : [`by ${steps[first]?.label}`]
        return [...earlier, ...turnsOf(fault, steps, (state) => state === 'new')].join('; then ')
      },
    },
    {
      name: 'Ended',
      className: 'min-w-48',
      cell: (fault) => [...turnsOf(fault, steps, isEnd), ...stillThere(fault)].join('; then '),
    },
    { name: 'Hits', className: 'min-w-40', cell: (fault) => listed([...hitNames(fault), ...fault.targets]) },
  ]
}

export function Faults({ state }: { state: DriftState }): ReactNode {
  const source = route('/distros/{distro}/drift/faults', state.params)
  return (
    <Loaded query={useResource(source)}>
      {(picture) => {
        const { steps, rows } = picture
        return (
          <Picture
            title="What brought each blocker, and what fixed it"
            note={
              <AxisNote axis={picture} component={state.component}>
                A lost symbol or target is fixed once it is back, and a broken interface also by a new soname.
              </AxisNote>
            }
            drawnFrom={source}
            steps={picture.steps}
            legend={Object.entries(STATES)
              .filter(([name]) => rows.some(({ cells }) => cells.includes(name as FaultState)))
              .map(([name, { look, glyph, meaning }]) => [
                swatch(look, glyph),
                name === 'new' ? 'Brought or widened' : meaning,
              ])}
            table={<Table label="Blockers" rows={rows} columns={columnsOf(steps)} />}
          >
            {rows[0] ? (
              <TimeGrid
                label="Blockers"
                steps={steps}
                rows={rows.map((fault) => rowOf(fault, steps))}
                widths={{ header: 22, cell: 7 }}
                isDense={areDense(steps)}
                aside={areDense(steps) ? 'Uploads' : undefined}
                hasSentences
                marked={state.release}
              />
            ) : (
              <Empty title="No blocker was found in what could be checked" />
            )}
          </Picture>
        )
      }}
    </Loaded>
  )
}
