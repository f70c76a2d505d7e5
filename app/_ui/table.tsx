import type { ReactNode } from 'react'

export interface Column<Row> {
  name: string
  cell: (row: Row) => ReactNode
  numeric?: boolean
  /** Classes of its cells, such as a least width for running text. */
  className?: string
}

interface TableProps<Row> {
  label: string
  rows: Row[]
  columns: Column<Row>[]
}

/** It scrolls by itself where the screen is too narrow for it. */
export function Table<Row>({ label, rows, columns }: TableProps<Row>): ReactNode {
  const layout = ({ numeric }: Column<Row>): string =>
    `px-2.5 py-2 first:pl-4 last:pr-4 ${numeric ? 'text-right tabular-nums not-last:pr-6' : 'text-left'}`
  return (
    <div role="group" aria-label={label} tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table className="w-full [&_code]:wrap-normal">
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.name} scope="col" className={`caption whitespace-nowrap ${layout(column)}`}>
                {column.name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index} className="border-t border-line hover:bg-canvas">
              {columns.map((column) => (
                <td key={column.name} className={`${layout(column)} ${column.className ?? 'whitespace-nowrap'}`}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
