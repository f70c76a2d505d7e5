import type { ReactNode } from 'react'
import {
  Bar,
  BarChart,
  CartesianGrid,
  LabelList,
  ReferenceLine,
  XAxis,
  YAxis,
  type XAxisTickContentProps,
} from 'recharts'
import { figure } from '@/lib/words'
import { AXIS, ColumnLinks } from '../_charts/parts'
import type { BarsProps, DriftColumn } from './drift-chart'
import { ticksUpTo } from './ticks'

const compact = new Intl.NumberFormat('en', { notation: 'compact', signDisplay: 'never' })

export default function DivergingBars({ series, columns, logarithmic = false }: BarsProps): ReactNode {
  // A null draws neither a bar nor a label.
  const rows = columns.map(({ values }) =>
    Object.fromEntries(series.map(({ key, sign }) => [key, sign * (values?.[key] ?? 0) || null])),
  )
  const extent = (sign: number): number =>
    Math.max(1, ...rows.flatMap((row) => Object.values(row).map((value) => sign * (value ?? 0))))
  const [below, above] = [ticksUpTo(extent(-1), logarithmic), ticksUpTo(extent(1), logarithmic)]
  const describe = ({ name, values, remark = '' }: DriftColumn): string => {
    const figures = values && series.map(({ key, label }) => `${figure(values[key] ?? 0)} ${label.toLowerCase()}`)
    return `${name}: ${figures?.join(', ') ?? 'not checked'}. ${remark}`.trim()
  }
  const columnTick = ({ x, y, index }: XAxisTickContentProps): ReactNode => (
    <text x={x} y={y} dy={8} textAnchor="middle" {...AXIS.tick}>
      {columns[index]?.name}
      {!columns[index]?.values && (
        <tspan x={x} dy={13} fontStyle="italic">
          not checked
        </tspan>
      )}
    </text>
  )
  const drawnSeries = series.filter(({ key }) => rows.some((row) => row[key]))
  return (
    <BarChart
      responsive
      width="100%"
      height="100%"
      data={rows}
      stackOffset="sign"
      barGap={2}
      accessibilityLayer={false}
      margin={{ top: 12, right: 16 }}
    >
      <CartesianGrid vertical={false} stroke="var(--color-line)" syncWithTicks />
      <XAxis {...AXIS} interval={0} height={34} tick={columnTick} />
      <YAxis
        {...AXIS}
        width={48}
        scale={logarithmic ? 'symlog' : 'linear'}
        domain={[-Math.max(...below), Math.max(...above)]}
        ticks={[...below.map((tick) => -tick).reverse(), 0, ...above]}
        padding={{ top: 14, bottom: 14 }}
        tickFormatter={(value: number) => `${value < 0 ? '−' : ''}${compact.format(value)}`}
      />
      {drawnSeries.map(({ key, slot, colour }) => (
        <Bar
          key={key}
          dataKey={key}
          stackId={slot}
          fill={colour}
          radius={[2, 2, 0, 0]}
          maxBarSize={36}
          isAnimationActive={false}
        >
          <LabelList
            dataKey={key}
            position="top"
            fontSize={10}
            fill="var(--color-muted)"
            formatter={(value) => (value ? compact.format(Number(value)) : '')}
          />
        </Bar>
      ))}
      <ReferenceLine y={0} stroke="var(--color-edge)" />
      <ColumnLinks columns={columns.map((column) => ({ href: column.href, description: describe(column) }))} />
    </BarChart>
  )
}
