import type { ReactNode } from 'react'
import { LATER_BASELINE } from '@/lib/output/readiness'
import type { Release, ReleaseReadiness, SourceFault } from '@/lib/resources'
import { counted } from '@/lib/words'
import { useList } from '../_api/queries'
import { route } from '../_api/routes'
import { verdictSentence } from '../_findings/verdict-headline'
import { minute } from '../_ui/format'
import { Link } from '../_ui/link'
import { Notice } from '../_ui/notice'

const LISTED_FAULTS = 3

function FaultNotice({ faults }: { faults: (SourceFault & { of?: string })[] }): ReactNode {
  if (faults.length === 0) return null
  return (
    <Notice label="Source faults" icon="warning">
      {faults.slice(0, LISTED_FAULTS).map(({ source, of, message }) => (
        <p key={source} className="line-clamp-3">
          Source <Link href="/sources">{source}</Link>
          {of && ` of ${of}`}: {message}
        </p>
      ))}
      {faults.length > LISTED_FAULTS && (
        <p>
          <Link href="/sources">{counted(faults.length - LISTED_FAULTS, 'more source')}</Link>
        </p>
      )}
    </Notice>
  )
}

/** The faults of all sources, with those whose release has no snapshot to carry a mark. */
export function SourceFaults(): ReactNode {
  const sources = useList(route('/sources')).data ?? []
  return (
    <FaultNotice
      faults={sources.flatMap(({ fault, distro, release }) => (fault ? { ...fault, of: `${distro} ${release}` } : []))}
    />
  )
}

interface ReleaseNoticesProps {
  readiness: ReleaseReadiness
  /** The release as it stands, and this page's address for it. */
  present: Release | undefined
  presentUrl: string
}

export function ReleaseNotices({ readiness, present, presentUrl }: ReleaseNoticesProps): ReactNode {
  const { past, isVerdict, baselineIsLater, snapshot, baseline, freshness, verdict, counts } = readiness
  const today = present && <Link href={presentUrl}>Today, {verdictSentence(present.name, present.verdict)}</Link>
  const logged = past?.logged
  const differs = logged && (logged.verdict !== verdict || logged.blockers !== counts.blockers)
  return (
    <>
      {past ? (
        <Notice label="Past state" icon="clock">
          <p>
            <strong className="font-semibold">This is a past state</strong>: snapshot @{snapshot.id} with the waivers of{' '}
            {minute(past.at)}. Nothing can be waived here. {today}.
          </p>
          {differs && (
            <p>
              It was logged as {logged.verdict}, with {counted(logged.blockers, 'blocker')}, under another policy or
              baseline, other rules or another state of its sources.
            </p>
          )}
        </Notice>
      ) : (
        <FaultNotice faults={freshness.faults} />
      )}
      {!isVerdict && (
        <Notice label="Chosen baseline" icon="warning">
          <p>
            {baseline?.id === snapshot.id
              ? 'This snapshot is compared with itself, so no drift can show and this is not its verdict.'
              : "This is a comparison with a baseline that you chose, and not the release's verdict."}{' '}
            {today}.
          </p>
          {baselineIsLater && <p className="font-semibold">{LATER_BASELINE}</p>}
        </Notice>
      )}
    </>
  )
}
