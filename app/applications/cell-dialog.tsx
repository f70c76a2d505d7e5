import type { ReactNode } from 'react'
import type { ApplicationCell, Applications } from '@/lib/resources'
import { groupBy } from '@/lib/collections'
import { counted, listed } from '@/lib/words'
import type { Scope } from '../_api/paths'
import { ANSWER_LOOKS } from '../_gpus/answers'
import { CoverageBadge } from '../_gpus/coverage-badge'
import { OverrideNote } from '../_gpus/override-note'
import { Badge } from '../_ui/badge'
import { Dialog } from '../_ui/dialog'
import { Facts } from '../_ui/facts'
import { Link } from '../_ui/link'
import { chips } from '../_ui/text'
import { gpuUrl, packageUrl, releaseUrl } from '../_ui/urls'
import { useClosing, useUrlState } from '../_ui/use-url-state'
import { rowKey } from './application-grid'

/** The cell that the address names, opened on the library that decides it. */
export function CellDialog({ applications, scope }: { applications: Applications; scope: Scope }): ReactNode {
  const [{ row: key, column: target }] = useUrlState('row', 'column')
  const close = useClosing('row', 'column')
  const row = applications.rows.find((each) => rowKey(each) === key)
  const cell = row?.cells.find((each) => each.target === target)
  const gpu = applications.targets.find(({ processor }) => processor === target)
  if (!row || !cell || !gpu) return null
  const isGap = ['no', 'partly', 'unknown'].includes(cell.answer) && cell.chain.length > 0
  const failure = row.findings.find(({ message }) => message === cell.summary)
  return (
    <Dialog title={`${row.package} on ${target}`} onClose={close}>
      <div className="space-y-2">
        <Badge {...ANSWER_LOOKS[cell.answer]} />
        <p className="font-medium">{cell.summary}</p>
        <OverrideNote override={cell.override} />
      </div>
      <Facts
        facts={{
          Gaps: cell.gaps[0] && <Gaps gaps={cell.gaps} scope={scope} />,
          Chain: isGap && cell.chain.length > 1 && <code>{cell.chain.join(' → ')}</code>,
          Note: cell.note !== cell.summary && !cell.gaps.some(({ note }) => note === cell.note) && cell.note,
          'Its own code': row.hasGpuCode ? 'It holds GPU code itself.' : 'It holds no GPU code itself.',
          'ROCm libraries': chips(row.uses),
          GPUs: listed(gpu.products, 4),
        }}
      />
      <div className="flex flex-wrap items-center gap-4">
        {failure && (
          <Link className="button button-primary" href={releaseUrl('/readiness', scope, { finding: failure.id })}>
            Open the finding
          </Link>
        )}
        {isGap && cell.package && (
          <Link className="button button-primary" href={packageUrl(scope, cell.package)}>
            Open {cell.package}
          </Link>
        )}
        <Link href={gpuUrl(target)}>All about {target}</Link>
      </div>
    </Dialog>
  )
}

function Gaps({ gaps, scope }: Pick<ApplicationCell, 'gaps'> & { scope: Scope }): ReactNode {
  const alike = groupBy(gaps, ({ name, ...rest }) => JSON.stringify(rest))
  return (
    <ul aria-label="Gaps" className="space-y-3">
      {[...alike].map(([key, same]) => {
        const [{ isProgram, state, note, package: owner }] = same
        return (
          <li key={key} className="space-y-1">
            <p>
              <CoverageBadge state={state} /> in{' '}
              {isProgram ? counted(same.length, 'program') : counted(same.length, 'library', 'libraries')} of{' '}
              <Link href={packageUrl(scope, owner)}>{owner}</Link>
            </p>
            {chips(same.map(({ name }) => name))}
            {note && <p className="text-xs text-muted">{note}</p>}
          </li>
        )
      })}
    </ul>
  )
}
