import dynamic from 'next/dynamic'
import type { ReactNode } from 'react'
import type { VerdictEntry } from '@/lib/resources'
import type { Scope } from '../_api/paths'
import { useHistory } from '../_api/queries'
import { releaseRoute } from '../_api/routes'
import { ChartCard } from '../_charts/chart-card'
import { Badge } from '../_ui/badge'
import { minute } from '../_ui/format'
import { Link } from '../_ui/link'
import { VERDICT_LOOKS } from '../_ui/looks'
import { Loaded } from '../_ui/states'
import { Table } from '../_ui/table'
import { releaseUrl } from '../_ui/urls'
import { DecisionLog } from './decision-log'

const VerdictChart = dynamic(() => import('./verdict-chart'), { ssr: false })

const ENTRIES_AT_A_TIME = 20
const SERIES = [
  { key: 'blockers', label: 'Blockers', colour: 'var(--color-bad-bar)' },
  { key: 'warnings', label: 'Warnings', colour: 'var(--color-warn-bar)' },
  { key: 'waived', label: 'Waived', colour: 'var(--color-edge)' },
] as const

export function VerdictHistory({ scope: { distro, release } }: { scope: Scope }): ReactNode {
  const query = useHistory(releaseRoute({ distro, release }, 'verdicts'), ENTRIES_AT_A_TIME)
  const urlOf = ({ id, snapshotId }: VerdictEntry): string =>
    releaseUrl('/readiness', { distro, release, snapshot: snapshotId?.toString(), entry: String(id) })
  const older = (shown: VerdictEntry[]): ReactNode => (
    <>
      The last {shown.length} entries.{' '}
      <button type="button" className="link" onClick={() => query.fetchNextPage({ cancelRefetch: false })}>
        Show older
      </button>
    </>
  )
  return (
    <Loaded query={query}>
      {(items) => (
        <>
          <ChartCard
            title="Verdict history"
            note={query.hasNextPage && older(items)}
            series={SERIES}
            chart={
              <div className="h-40">
                <VerdictChart entries={items.toReversed()} series={SERIES} urlOf={urlOf} />
              </div>
            }
            table={
              <Table
                label="Verdicts"
                rows={items}
                columns={[
                  {
                    name: 'When',
                    cell: (entry) =>
                      entry.snapshotId === null ? (
                        `${minute(entry.at)} (snapshot dropped)`
                      ) : (
                        <Link href={urlOf(entry)}>{minute(entry.at)}</Link>
                      ),
                  },
                  { name: 'Verdict', cell: ({ verdict }) => <Badge {...VERDICT_LOOKS[verdict]} /> },
                  { name: 'Change of', cell: ({ cause }) => (cause === 'shipped' ? 'shipped snapshot' : cause) },
                  ...SERIES.map(({ key, label }) => ({
                    name: label,
                    numeric: true,
                    cell: (entry: VerdictEntry) => entry[key],
                  })),
                ]}
              />
            }
          />
          <DecisionLog entries={items} urlOf={urlOf} note={query.hasNextPage && older(items)} />
        </>
      )}
    </Loaded>
  )
}
