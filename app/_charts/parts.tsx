import type { ReactNode } from 'react'
import { DefaultZIndexes, usePlotArea, ZIndexLayer } from 'recharts'
import { Link } from '../_ui/link'

export const AXIS = { axisLine: false, tickLine: false, tick: { fill: 'var(--color-muted)', fontSize: 11 } }

/** Makes each column a real link, so that a short bar is easy to hit and the keyboard reaches it. */
export function ColumnLinks({ columns }: { columns: { href: string; description: string }[] }): ReactNode {
  const plot = usePlotArea()
  if (!plot) return null
  const width = plot.width / columns.length
  return (
    <ZIndexLayer zIndex={DefaultZIndexes.label + 1}>
      {columns.map(({ href, description }, index) => (
        <Link key={index} href={href} aria-label={description} className="fill-transparent hover:fill-accent/8">
          <title>{description}</title>
          <rect x={plot.x + index * width} y={plot.y} width={width} height={plot.height} rx={4} />
        </Link>
      ))}
    </ZIndexLayer>
  )
}
