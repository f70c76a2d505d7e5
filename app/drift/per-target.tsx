import type { ReactNode } from 'react'
import { sonameStem } from '@/lib/abi/components'
import { listed } from '@/lib/words'
import { Select } from '../_ui/fields'
import { compareUrl } from '../_ui/urls'
import { useUrlState } from '../_ui/use-url-state'
import { DriftChart } from './drift-chart'
import { COVERAGE_SERIES, KERNEL_SERIES, kernelValues } from './series'
import type { Step, StepsProps } from './steps'

/** A bar of one library bears its name, cut to a column's width. */
function barLabel([only, ...others]: string[]): string {
  if (only === undefined) return ''
  return others.length > 0 ? String(others.length + 1) : sonameStem(only).replace(/^lib/, '').slice(0, 10)
}

export function PerTarget({ steps, filters: { component } }: StepsProps): ReactNode {
  const [{ release }, set] = useUrlState('release')
  const step = (steps.find((each) => each.release === release) ?? steps.at(-1)) as Step
  const columns = step.targets.map(({ target, gainedBy, lostBy }) => ({
    name: target,
    href: compareUrl(step.baseline, step.snapshot, { component, target }),
    values: { gained: gainedBy.length, lost: lostBy.length },
    labels: { gained: barLabel(gainedBy), lost: barLabel(lostBy) },
    remark: [lostBy.length > 0 && `Lost by ${listed(lostBy)}.`, gainedBy.length > 0 && `Gained by ${listed(gainedBy)}.`]
      .filter(Boolean)
      .join(' '),
  }))
  return (
    <>
      <div className="toolbar mt-2 justify-between">
        <h2 className="text-base font-semibold">Per gfx target</h2>
        <Select
          label="Release"
          value={step.release}
          options={steps.toReversed().map(({ baseline, release }) => [release, `${baseline.release} → ${release}`])}
          onChange={(release) => set({ release })}
        />
      </div>
      <DriftChart
        title="Libraries that gained or lost each target"
        axis="Target"
        series={COVERAGE_SERIES}
        columns={columns}
      />
      <DriftChart
        title="Kernels per target"
        note="Template instances are renamed wholesale, so churn alone is not breakage."
        axis="Target"
        series={KERNEL_SERIES}
        columns={columns.map((column) => ({
          ...column,
          values: kernelValues(step.targets.filter(({ target }) => target === column.name)),
        }))}
        logarithmic
      />
    </>
  )
}
