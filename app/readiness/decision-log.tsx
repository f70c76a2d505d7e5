import type { ReactNode } from 'react'
import type { VerdictEntry } from '@/lib/resources'
import { groupBy } from '@/lib/collections'
import { counted } from '@/lib/words'
import { BugLink } from '../_findings/waiver-buttons'
import { Badge } from '../_ui/badge'
import { Card } from '../_ui/card'
import { minute } from '../_ui/format'
import { Link } from '../_ui/link'
import { VERDICT_LOOKS } from '../_ui/looks'

type Action = VerdictEntry['actions'][number]

const UNFOLDED_FINDINGS = 3

function sentenceOf({ action, by, token }: Action, count: number): string {
  const findings = counted(count, 'finding')
  const waivers = counted(count, 'waiver')
  const who = token === by ? by : `${by}, with the token “${token}”,`
  return {
    waived: `${who} waived ${findings}`,
    revoked: `${who} revoked ${waivers}`,
    expired: `${waivers} expired`,
    outgrown: `${waivers} outgrown`,
    left: `${waivers} left without a finding`,
    covered: `${findings} covered again`,
  }[action]
}

interface DecisionLogProps {
  entries: VerdictEntry[]
  urlOf: (entry: VerdictEntry) => string
  /** Says that there are older entries. */
  note: ReactNode
}

export function DecisionLog({ entries, urlOf, note }: DecisionLogProps): ReactNode {
  const eventful = entries.filter(({ actions, cause }) => actions.length > 0 || cause === 'shipped')
  if (eventful.length === 0) return null
  return (
    <Card title="Decisions" note={note}>
      <ol tabIndex={0} className="max-h-96 divide-y divide-line overflow-y-auto -outline-offset-2">
        {eventful.map((entry) => (
          <li key={entry.id} className="space-y-1.5 px-4 py-3 wrap-anywhere">
            <div className="flex items-center justify-between gap-2 text-xs">
              {entry.snapshotId === null ? minute(entry.at) : <Link href={urlOf(entry)}>{minute(entry.at)}</Link>}
              <Badge {...VERDICT_LOOKS[entry.verdict]} />
            </div>
            {entry.cause === 'shipped' && (
              <p className="font-medium">
                {entry.shipped
                  ? `Marked as shipped by ${entry.shipped.by} on ${minute(entry.shipped.at)}`
                  : 'The mark of a shipped snapshot was taken back'}
              </p>
            )}
            {[...groupBy(entry.actions, (each) => JSON.stringify({ ...each, findingId: null }))].map(([key, alike]) => (
              <Alike key={key} actions={alike} />
            ))}
          </li>
        ))}
      </ol>
    </Card>
  )
}

/** Actions that differ only in their finding. */
function Alike({ actions }: { actions: [Action, ...Action[]] }): ReactNode {
  const [first] = actions
  return (
    <details open={actions.length <= UNFOLDED_FINDINGS}>
      <summary className="cursor-pointer">
        <span className="font-medium">{sentenceOf(first, actions.length)}</span>
        {first.note && `: ${first.note}`}
      </summary>
      <div className="mt-1 space-y-1 text-xs text-muted">
        {actions.map(({ findingId }, at) => (
          <div key={at} className="font-mono">
            {findingId}
          </div>
        ))}
        {first.bugUrl && <BugLink url={first.bugUrl} />}
      </div>
    </details>
  )
}
