import { useState, type CSSProperties, type KeyboardEvent, type ReactNode } from 'react'
import { doubtAbout } from '@/lib/output/picture-words'
import type { Step } from '@/lib/resources'
import { Link } from '../_ui/link'

export interface GridCell {
  href: string
  description: string
  mark: ReactNode
}

export interface GridRow {
  key: string
  /** The heading that it stands under. Rows of one group follow each other. */
  group?: string
  header: ReactNode
  cells: (GridCell | null)[]
  aside?: ReactNode
}

interface TimeGridProps {
  label: string
  steps: Step[]
  rows: GridRow[]
  /** In rem: of the row headers on a wide screen, and the least of a cell that holds words. */
  widths: { header: number; cell: number }
  isDense: boolean
  /** The heading of a last column of words. */
  aside?: string
  /** The row headers are sentences, so on a phone each takes a line of its own above its cells. */
  hasSentences?: boolean
  nameOf?: (step: Step) => string
  /** The label of a step that the address points at. */
  marked?: string
}

const MOST_WORDY_COLUMNS = 10
const DENSE_CELL_REM = 1.375
const ROWS_IN_VIEW = 16
const STICKY = 'sticky left-0 z-1 bg-surface pr-3 pl-4 text-left'
/** For text in a cell that spans the table: it stays in view while the table scrolls. */
const ACROSS = 'sticky left-0 w-[100cqw] px-4'
const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
}

/** Past a few columns, cells hold a glyph in place of words, so that 40 fit side by side. */
export function areDense(steps: Step[]): boolean {
  return steps.length > MOST_WORDY_COLUMNS
}

function showNewest(scroller: HTMLElement | null): void {
  const newest = scroller?.querySelector<HTMLElement>('[data-newest]')
  if (scroller && newest) scroller.scrollLeft = newest.offsetLeft + newest.offsetWidth + 12 - scroller.clientWidth
}

/** Rows against steps. Tab stops at one cell, and the arrow keys reach the others. */
export function TimeGrid({
  label,
  steps,
  rows,
  widths,
  isDense,
  aside,
  hasSentences,
  ...naming
}: TimeGridProps): ReactNode {
  const [visited, setVisited] = useState<[number, number]>([0, steps.length - 1])
  const isCell = (row: number, column: number): boolean => Boolean(rows[row]?.cells[column])
  const stop = isCell(...visited) ? visited : [0, rows[0]?.cells.findLastIndex(Boolean)]
  const move = (event: KeyboardEvent<HTMLElement>, row: number, column: number): void => {
    const step = MOVES[event.key]
    if (!step || event.altKey || event.metaKey) return
    event.preventDefault()
    const ahead = Array.from({ length: rows.length + steps.length }, (_, far) => ({
      row: row + step[0] * (far + 1),
      column: column + step[1] * (far + 1),
    }))
    const next = ahead.find((each) => isCell(each.row, each.column))
    const table = event.currentTarget.closest('table')
    table?.querySelector<HTMLElement>(`[data-cell="${next?.row} ${next?.column}"]`)?.focus()
  }
  const sizes = {
    '--wide-header': `${isDense ? Math.min(widths.header, hasSentences ? 20 : 14) : widths.header}rem`,
    '--cells': `${steps.length * (isDense ? DENSE_CELL_REM : widths.cell) + (aside ? 13 : 1)}rem`,
  } as CSSProperties
  const headings = (isFoot: boolean): ReactNode => (
    <tr aria-hidden={isFoot || undefined}>
      <td className={STICKY} />
      {steps.map((step, at) => (
        <StepHeading
          key={step.snapshot.id}
          {...{ step, isDense, isFoot, ...naming }}
          isNewest={at === steps.length - 1}
        />
      ))}
      {aside && !isFoot ? (
        <th scope="col" className="caption px-4 pb-2 text-left align-bottom">
          {aside}
        </th>
      ) : (
        <td />
      )}
    </tr>
  )
  return (
    <div
      key={steps.at(-1)?.snapshot.id}
      ref={showNewest}
      style={sizes}
      className={`@container relative scroll-pl-(--header) overflow-x-auto pb-2.5 md:[--header:var(--wide-header)] ${hasSentences ? '[--header:1rem]' : '[--header:7.5rem]'}`}
    >
      <table aria-label={label} className="w-full min-w-[calc(var(--header)+var(--cells))] table-fixed">
        <colgroup>
          <col className="w-(--header)" />
          {/* A saved image would give a spanning column the width of one. */}
          {steps.map(({ snapshot }) => (
            <col key={snapshot.id} />
          ))}
          <col className={aside ? 'w-52' : 'w-4'} />
        </colgroup>
        <thead>{headings(false)}</thead>
        <tbody>
          {rows.flatMap(({ key, group, header, cells, aside: words }, row) => [
            group && group !== rows[row - 1]?.group && (
              <tr key={`group ${group}`}>
                <th
                  scope="rowgroup"
                  colSpan={steps.length + 2}
                  className="pt-2.5 pb-0.5 text-left text-[11px] font-semibold tracking-wide text-muted"
                >
                  <div className={ACROSS}>{group}</div>
                </th>
              </tr>
            ),
            hasSentences && (
              <tr key={`sentence ${key}`} className="md:hidden">
                <td colSpan={steps.length + 2} className="pt-2">
                  <div className={ACROSS}>{header}</div>
                </td>
              </tr>
            ),
            <tr key={key} className="hover:*:bg-canvas">
              <th scope="row" className={`${STICKY} font-normal`}>
                <div className={hasSentences ? 'max-md:hidden' : undefined}>{header}</div>
              </th>
              {cells.map((cell, column) => (
                <td key={column} className="h-px p-px">
                  {!cell && <span className="mx-auto block size-0.5 rounded-full bg-edge" />}
                  {cell && (
                    <Link
                      href={cell.href}
                      scroll={!cell.href.startsWith('/drift')}
                      aria-label={cell.description}
                      title={cell.description}
                      data-cell={`${row} ${column}`}
                      tabIndex={row === stop[0] && column === stop[1] ? 0 : -1}
                      onFocus={() => setVisited([row, column])}
                      onKeyDown={(event) => move(event, row, column)}
                      className="grid h-full min-h-6 grid-cols-1 rounded-[3px] text-[11px] leading-3.5 tabular-nums ring-ink *:rounded-[3px] hover:ring-1"
                    >
                      {cell.mark}
                    </Link>
                  )}
                </td>
              ))}
              <td className={aside && 'px-4 text-xs'}>{words}</td>
            </tr>,
          ])}
        </tbody>
        {rows.length > ROWS_IN_VIEW && <tfoot>{headings(true)}</tfoot>}
      </table>
    </div>
  )
}

type StepHeadingProps = Pick<TimeGridProps, 'isDense' | 'nameOf' | 'marked'> & {
  step: Step
  isFoot: boolean
  isNewest: boolean
}

function StepHeading({ step, isDense, isFoot, isNewest, nameOf, marked }: StepHeadingProps): ReactNode {
  const name = nameOf?.(step) ?? step.label
  const doubt = doubtAbout(step)
  const [version, ...others] = step.rocmVersions
  const rocm = version && `ROCm ${version}${others[0] ? `, with packages of ${others.join(', ')}` : ''}`
  return (
    <th
      scope="col"
      data-newest={isNewest || undefined}
      title={[name, rocm, doubt].filter(Boolean).join(' · ')}
      className={`pt-2.5 pb-1.5 text-xs font-semibold ${isFoot ? 'align-top' : 'align-bottom'} ${marked === step.label ? 'text-accent underline' : ''}`}
    >
      {isDense ? (
        <span className="mr-auto ml-auto block max-h-40 w-4 rotate-180 truncate text-left text-[11px] font-medium [writing-mode:vertical-rl]">
          {name} {doubt && <span className="text-warn">{doubt}</span>}
        </span>
      ) : (
        <>
          <span className="block px-1 wrap-anywhere max-sm:text-[11px]">{name}</span>
          {!isFoot && (
            <span className="block min-h-4 px-1 text-[11px] font-normal text-muted">
              {version && `${others[0] ? 'mostly ' : ''}ROCm ${version}`}{' '}
              {doubt && <span className="text-warn">{doubt}</span>}
            </span>
          )}
        </>
      )}
    </th>
  )
}
