import { useState, type ReactNode } from 'react'
import { changeInWords } from '@/lib/output/migrations'
import type { Candidate, Page } from '@/lib/resources'
import type { ReleaseName } from '../_api/paths'
import { useResource, type Query } from '../_api/queries'
import { releaseRoute } from '../_api/routes'
import { Badge } from '../_ui/badge'
import { Card } from '../_ui/card'
import { fromNow, minute } from '../_ui/format'
import { Link } from '../_ui/link'
import { Empty, Loaded } from '../_ui/states'
import { releaseUrl } from '../_ui/urls'
import { OUTCOME_LOOKS } from './outcome-looks'

const A_PAGE = 20
const IN_SIDEBAR = 3

function useCandidates(release: ReleaseName, limit: number, cursor?: string): Query<Page<Candidate>> {
  return useResource(releaseRoute(release, 'candidates', { limit, cursor }))
}

function Rows({ items }: { items: Candidate[] }): ReactNode {
  return (
    <ul className="divide-y divide-line">
      {items.map(({ id, snapshot: { distro, release }, candidates, outcome, headline, outdated, ...sent }) => (
        <li key={id} className="flex flex-wrap items-baseline gap-x-6 gap-y-1 px-4 py-2.5">
          <div className="min-w-0 flex-1 basis-64 space-y-1 wrap-anywhere">
            <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
              <Badge {...OUTCOME_LOOKS[outcome]} />
              <Link href={releaseUrl('/candidate', { distro, release }, { id })}>
                {changeInWords({ candidates, ...sent }, 3) || 'No package'}
              </Link>
              {candidates.some(({ downgrade }) => downgrade) && <Badge tone="warn" icon="down" label="downgrade" />}
              {outdated && <Badge tone="plain" label="outdated" title="The release has changed since" />}
            </p>
            <p className="text-muted">{headline}</p>
          </div>
          <p className="text-xs wrap-anywhere text-muted" title={minute(sent.createdAt)}>
            {sent.createdBy}, {fromNow(sent.createdAt)}
          </p>
        </li>
      ))}
    </ul>
  )
}

export function CandidateList({ scope }: { scope: ReleaseName }): ReactNode {
  const [cursors, setCursors] = useState<string[]>([])
  const query = useCandidates(scope, A_PAGE, cursors.at(-1))
  const next = query.data?.nextCursor
  const actions = (
    <>
      {cursors.length > 0 && (
        <button className="button" onClick={() => setCursors(cursors.slice(0, -1))}>
          Newer
        </button>
      )}
      {next && (
        <button className="button" disabled={query.isPlaceholderData} onClick={() => setCursors([...cursors, next])}>
          Older
        </button>
      )}
    </>
  )
  return (
    <Card
      title="Candidates"
      note="One passes if it brings no new blocker. Each is kept until it expires."
      actions={actions}
    >
      <Loaded query={query}>
        {({ items }) => (items.length > 0 ? <Rows items={items} /> : <Empty title="No candidate is waiting" />)}
      </Loaded>
    </Card>
  )
}

/** It takes no room on the page of a release that has none. */
export function RecentCandidates({ scope: { distro, release } }: { scope: ReleaseName }): ReactNode {
  const items = useCandidates({ distro, release }, IN_SIDEBAR).data?.items ?? []
  const all = <Link href={releaseUrl('/candidate', { distro, release })}>See all</Link>
  return (
    items.length > 0 && (
      <Card title="Recent candidates" actions={all}>
        <Rows items={items} />
      </Card>
    )
  )
}
