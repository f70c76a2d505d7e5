import type { ReactNode } from 'react'
import { sum } from '@/lib/collections'
import { compareUrl } from '../_ui/urls'
import { DriftChart, type DriftColumn } from './drift-chart'
import { EXPORT_SERIES, KERNEL_SERIES } from './series'
import type { Step, StepsProps } from './steps'

export function PerRelease({ steps, filters }: StepsProps): ReactNode {
  const columns = (valuesOf: (step: Step) => DriftColumn['values']): DriftColumn[] =>
    steps.map((step) => ({
      name: step.release,
      href: compareUrl(step.baseline, step.snapshot, filters),
      values: valuesOf(step),
    }))
  const kernelsOf = ({ targets }: Step): DriftColumn['values'] =>
    !targets.some(({ kernelsCompared }) => kernelsCompared)
      ? null
      : Object.fromEntries(KERNEL_SERIES.map(({ key }) => [key, sum(targets, (target) => target[key])]))
  return (
    <div className="grid grid-cols-1 gap-5 xl:grid-cols-2">
      <DriftChart
        title="Exports per release"
        note="Host symbols, with noise apart."
        axis="Release"
        logarithmic
        series={EXPORT_SERIES}
        columns={columns(({ exports }) => exports)}
      />
      <DriftChart
        title="Kernels per release"
        note={`${filters.target ? `For ${filters.target}` : 'Summed over all targets'}.`}
        axis="Release"
        logarithmic
        series={KERNEL_SERIES}
        columns={columns(kernelsOf)}
      />
    </div>
  )
}
