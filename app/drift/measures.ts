import type { TargetPoint } from '@/lib/resources'
import { figure } from '@/lib/words'
import type { Series } from '../_charts/chart-card'
import { size } from '../_ui/format'

export interface Measure {
  title: string
  series: (Series & { isBelow?: boolean })[]
  /** One value for each series, or null where nothing is known. */
  valuesOf(point: TargetPoint): { values: number[]; partial: boolean } | null
  /** What to write above a column, in place of a figure at each bar. */
  remarkOn?(point: TargetPoint): string
  format(value: number): string
}

const GOOD = 'var(--color-good-bar)'
const BAD = 'var(--color-bad-bar)'
const WARN = 'var(--color-warn-bar)'

export const MEASURES: Measure[] = [
  {
    title: 'Libraries',
    series: [
      { key: 'shipped', label: 'Ship code', colour: 'var(--color-heat-4)' },
      { key: 'partial', label: 'In part', colour: WARN },
      { key: 'lacking', label: 'Lack it', colour: BAD },
      { key: 'unknown', label: 'Unknown', colour: 'var(--color-edge)' },
    ],
    valuesOf: ({ coverage: { shipped, partial, lacking, unknown } }) => ({
      values: [shipped, partial, lacking, unknown],
      partial: false,
    }),
    remarkOn: ({ coverage }) => (coverage.unknown > 0 ? '' : `${coverage.shipped}/${coverage.libraries}`),
    format: figure,
  },
  {
    title: 'Code size, unpacked',
    series: [{ key: 'bytes', label: 'Code size', colour: 'var(--color-heat-3)' }],
    valuesOf: (point) => point.size && { values: [point.size.bytes], partial: point.size.partial },
    format: size,
  },
  {
    title: 'Kernel families',
    series: [
      { key: 'familiesAdded', label: 'Families added', colour: GOOD },
      { key: 'familiesRemoved', label: 'Families removed', colour: BAD, isBelow: true },
    ],
    valuesOf: ({ kernels }) =>
      kernels && { values: [kernels.familiesAdded.length, kernels.familiesRemoved.length], partial: kernels.partial },
    format: figure,
  },
  {
    title: 'Kernels that kept their name',
    series: [
      { key: 'changed', label: 'Changed layout', colour: WARN },
      { key: 'spilling', label: 'Began to spill', colour: BAD, isBelow: true },
    ],
    valuesOf: ({ layouts }) => layouts && { values: [layouts.changed, layouts.spilling], partial: layouts.partial },
    format: figure,
  },
]

export const CHURN: Measure = {
  title: 'Template instances',
  series: [
    { key: 'added', label: 'Kernels added', colour: 'var(--color-edge)' },
    { key: 'removed', label: 'Kernels removed', colour: 'var(--color-muted)', isBelow: true },
  ],
  valuesOf: ({ kernels }) => kernels && { values: [kernels.added, kernels.removed], partial: kernels.partial },
  format: figure,
}

/** A figure that leaves something out is a least value. */
export function valueText(measure: Measure, point: TargetPoint, series: number): string {
  const known = measure.valuesOf(point)
  return known ? `${known.partial ? '≥ ' : ''}${measure.format(known.values[series] ?? 0)}` : 'not checked'
}
