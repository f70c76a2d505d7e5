import type { ReactNode } from 'react'
import { groupBy } from '@/lib/collections'
import { counted, listed } from '@/lib/words'
import { DataMarks } from '../_release/data-marks'
import { Badge } from '../_ui/badge'
import { Card } from '../_ui/card'
import { FirstFew } from '../_ui/first-few'
import type { LibraryFilter } from '../_ui/library-filters'
import { Link } from '../_ui/link'
import { TARGET_CHANGE_LOOKS } from '../_ui/looks'
import { compareUrl } from '../_ui/urls'
import type { Step, StepsProps } from './steps'

export function TargetChanges({ steps, filters }: StepsProps): ReactNode {
  return (
    <Card title="Targets gained and lost" note="Newest release first, and losses first.">
      <FirstFew items={steps.toReversed()} count={3}>
        {(shown) => (
          <div className="divide-y divide-line">
            {shown.map((step) => (
              <StepChanges key={step.release} step={step} filters={filters} />
            ))}
          </div>
        )}
      </FirstFew>
    </Card>
  )
}

function changesOf({ targets }: Step): { change: 'lost' | 'gained'; library: string; targets: string[] }[] {
  return (['lost', 'gained'] as const).flatMap((change) => {
    const pairs = targets.flatMap((each) => each[`${change}By`].map((library) => ({ library, target: each.target })))
    return [...groupBy(pairs, ({ library }) => library)].map(([library, own]) => ({
      change,
      library,
      targets: own.map(({ target }) => target),
    }))
  })
}

function StepChanges({ step, filters }: { step: Step; filters: LibraryFilter }): ReactNode {
  const { baseline, snapshot, libraries, sonameChanges } = step
  const changes = changesOf(step)
  const tally = [
    `${counted(libraries.compared, 'library', 'libraries')} compared`,
    libraries.added > 0 && `${libraries.added} added`,
    libraries.removed > 0 && `${libraries.removed} removed`,
    libraries.notChecked > 0 && `${libraries.notChecked} not checked`,
    sonameChanges.length > 0 && counted(sonameChanges.length, 'new soname'),
  ]
  return (
    <div className="grid grid-cols-1 gap-x-6 gap-y-2 px-4 py-3 md:grid-cols-[24rem_minmax(0,1fr)]">
      <div>
        <Link href={compareUrl(baseline, snapshot, filters)} className="link mr-2 font-medium">
          {baseline.release} → {step.release}
        </Link>
        <DataMarks snapshot={snapshot} />
        <p className="mt-1 text-xs text-muted">{tally.filter(Boolean).join(', ')}</p>
      </div>
      <ul className="md:-mt-1">
        {changes.map(({ change, library, targets }) => (
          <li key={change + library}>
            <Link
              href={compareUrl(baseline, snapshot, { ...filters, library })}
              className="block rounded px-1.5 py-0.5 leading-6 hover:bg-canvas"
            >
              <code>{library}</code> <Badge {...TARGET_CHANGE_LOOKS[change]} /> {listed(targets, Infinity)}
            </Link>
          </li>
        ))}
        {changes.length === 0 && <li className="px-1.5 py-1 text-muted">None where GPU code could be compared.</li>}
      </ul>
    </div>
  )
}
