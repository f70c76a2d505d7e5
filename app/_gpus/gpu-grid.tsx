import { useState, type KeyboardEvent, type ReactNode } from 'react'
import type { Matrix } from '@/lib/resources'
import { groupBy } from '@/lib/collections'
import { Link } from '../_ui/link'
import { gpuUrl } from '../_ui/urls'
import { useUrlState } from '../_ui/use-url-state'

const STEPS: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
}
/** A browser scrolls to a focused cell only if all of it is out of view. */
const NEAREST = { block: 'nearest', inline: 'nearest' } as const
const STICKY_NAME = 'sticky left-0 border-r bg-surface py-0.5 pr-3 pl-4 text-left'

/** Tab stops at one cell, and the arrow keys reach the others and the headings. */
function moveFocus(event: KeyboardEvent<HTMLTableElement>): void {
  const step = STEPS[event.key]
  const [row, column] = (event.target as HTMLElement).dataset.cell?.split(' ').map(Number) ?? []
  if (!step || row === undefined || column === undefined || event.altKey || event.metaKey) return
  event.preventDefault()
  event.currentTarget.querySelector<HTMLElement>(`[data-cell="${row + step[0]} ${column + step[1]}"]`)?.focus()
}

export interface GridRow {
  key: string
  href: string
  name: ReactNode
  detail: ReactNode
  cell(gpu: Matrix['targets'][number]): { description: string; glyph: ReactNode } | undefined
}

interface GpuGridProps {
  label: string
  /** The heading of the first column. */
  corner: string
  targets: Matrix['targets']
  rows: GridRow[]
}

/** Rows by GPU, under their families. A cell puts its row and column into the address. */
export function GpuGrid({ label, corner, targets, rows }: GpuGridProps): ReactNode {
  const [, open] = useUrlState('row', 'column')
  const families = [...groupBy(targets, ({ family }) => family)]
  const columns = families.flatMap(([, own]) =>
    own.map((gpu, index) => ({
      ...gpu,
      edge: `${index === 0 ? 'pl-1' : ''} ${index === own.length - 1 ? 'border-r pr-1 last:border-r-0' : ''}`,
    })),
  )
  const [visited, setVisited] = useState<[number, number]>([0, 0])
  const stop = visited[0] < rows.length && visited[1] < columns.length ? visited : [0, 0]
  return (
    // The scroll padding is the width of the sticky column, so that a focused cell is never brought under it.
    <div className="max-h-[80vh] scroll-pt-18 scroll-pl-[calc(var(--name)+2.25rem)] overflow-auto pb-1.5 [--name:9rem] sm:[--name:14rem]">
      <table
        aria-label={label}
        onKeyDown={moveFocus}
        className="w-full border-separate border-spacing-0 [&_:is(td,th)]:border-line"
      >
        <thead className="sticky top-0 z-10 bg-surface">
          <tr>
            <th rowSpan={2} scope="col" className={`caption w-px border-b ${STICKY_NAME}`}>
              {corner}
            </th>
            {families.map(([family, own]) => (
              <th
                key={family}
                colSpan={own.length}
                className="caption border-r px-2 pt-2 whitespace-nowrap last:border-r-0"
              >
                {family}
              </th>
            ))}
          </tr>
          <tr>
            {columns.map(({ processor, products, promised, edge }, index) => (
              <th
                key={processor}
                scope="col"
                className={`border-b px-px text-[11px] leading-4 font-medium whitespace-nowrap ${edge}`}
              >
                <Link
                  href={gpuUrl(processor)}
                  data-cell={`-1 ${index}`}
                  tabIndex={-1}
                  title={products.join(', ')}
                  className="block px-1 pt-1 pb-1.5 hover:underline"
                >
                  <span className="block text-[10px] leading-3 font-normal text-muted">
                    {promised && (
                      <span role="img" aria-label="promised" className="text-accent">
                        ★
                      </span>
                    )}
                    gfx
                  </span>
                  {processor.replace(/^gfx/, '')}
                </Link>
              </th>
            ))}
          </tr>
        </thead>
        <tbody onFocus={({ target }) => target.closest('td')?.scrollIntoView(NEAREST)}>
          {rows.map((row, line) => (
            <tr key={row.key} className="hover:*:bg-canvas">
              <th scope="row" className={`font-normal ${STICKY_NAME}`}>
                <Link
                  href={row.href}
                  data-cell={`${line} -1`}
                  tabIndex={-1}
                  className="block w-(--name) truncate hover:underline"
                >
                  {row.name}
                  <span className="block truncate text-[11px] text-muted">{row.detail}</span>
                </Link>
              </th>
              {columns.map((gpu, index) => {
                const { processor, edge } = gpu
                const { description, glyph } = row.cell(gpu) ?? {}
                return (
                  <td key={processor} className={`px-px ${edge}`}>
                    <button
                      type="button"
                      id={line + index === 0 ? 'grid' : undefined}
                      data-cell={`${line} ${index}`}
                      tabIndex={line === stop[0] && index === stop[1] ? 0 : -1}
                      onFocus={() => setVisited([line, index])}
                      aria-label={description}
                      title={description}
                      onClick={() => open({ row: row.key, column: processor })}
                      className="mx-auto block w-full max-w-20 rounded ring-edge hover:ring-2"
                    >
                      {glyph}
                    </button>
                  </td>
                )
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
