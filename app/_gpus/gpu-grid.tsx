import type { KeyboardEvent, ReactNode } from 'react'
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

/** Tab stops once in a row, and the arrow keys reach the other cells. */
function moveFocus(event: KeyboardEvent<HTMLTableSectionElement>): void {
  const step = STEPS[event.key]
  const cell = (event.target as HTMLElement).closest('td')
  if (!step || !cell) return
  event.preventDefault()
  const row = event.currentTarget.rows[(cell.parentElement as HTMLTableRowElement).sectionRowIndex + step[0]]
  row?.cells[cell.cellIndex + step[1]]?.querySelector('button')?.focus()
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
  return (
    // The scroll padding is the width of the sticky column, so that a focused cell is never brought under it.
    <div className="max-h-[80vh] scroll-pt-18 scroll-pl-[calc(var(--name)+2.25rem)] overflow-auto pb-1.5 [--name:9rem] sm:[--name:14rem]">
      <table aria-label={label} className="w-full border-separate border-spacing-0 [&_:is(td,th)]:border-line">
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
            {columns.map(({ processor, products, promised, edge }) => (
              <th
                key={processor}
                scope="col"
                className={`border-b px-px text-[11px] leading-4 font-medium whitespace-nowrap ${edge}`}
              >
                <Link
                  href={gpuUrl(processor)}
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
        <tbody onKeyDown={moveFocus} onFocus={({ target }) => target.closest('td')?.scrollIntoView(NEAREST)}>
          {rows.map((row) => (
            <tr key={row.key} className="hover:*:bg-canvas">
              <th scope="row" className={`font-normal ${STICKY_NAME}`}>
                <Link href={row.href} className="block w-(--name) truncate hover:underline">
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
                      tabIndex={index === 0 ? 0 : -1}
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
