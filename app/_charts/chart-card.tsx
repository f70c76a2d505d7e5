import { useState, type ReactNode } from 'react'
import { Card } from '../_ui/card'

export interface Series {
  key: string
  label: string
  colour: string
}

interface ChartCardProps {
  title: string
  note?: ReactNode
  series: readonly Series[]
  chart: ReactNode
  table: ReactNode
}

/** A chart with its legend, and the same figures as a table. */
export function ChartCard({ title, note, series, chart, table }: ChartCardProps): ReactNode {
  const [showsTable, setShowsTable] = useState(false)
  const toggle = (
    <button type="button" className="button h-6.5 px-2 text-xs" onClick={() => setShowsTable(!showsTable)}>
      {showsTable ? 'Show chart' : 'Show table'}
    </button>
  )
  return (
    <Card title={title} note={note} actions={toggle}>
      {showsTable ? (
        table
      ) : (
        <>
          {chart}
          <ul className="flex flex-wrap justify-center gap-x-4 gap-y-1 px-4 pt-1 pb-3 text-xs text-muted">
            {series.map(({ key, label, colour }) => (
              <li key={key} className="flex items-center gap-1.5">
                <span className="size-2.5 rounded-xs" style={{ background: colour }} />
                {label}
              </li>
            ))}
          </ul>
        </>
      )}
    </Card>
  )
}
