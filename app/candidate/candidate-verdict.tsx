import type { ReactNode } from 'react'
import { companionLines } from '@/lib/output/migrations'
import type { CandidateReadiness, Finding } from '@/lib/resources'
import { counted } from '@/lib/words'
import { read } from '../_api/client'
import type { Scope } from '../_api/paths'
import { RELEASE, route } from '../_api/routes'
import { FindingGroups } from '../_findings/finding-groups'
import { NotCheckedCard } from '../_findings/not-checked'
import { WaiveSeveralButton } from '../_findings/waiver-buttons'
import { Card } from '../_ui/card'
import { CopyButton } from '../_ui/copy-button'
import { Toggle } from '../_ui/fields'
import { day, minute, nameBeside } from '../_ui/format'
import { Headline } from '../_ui/headline'
import { Icon } from '../_ui/icon'
import { Link } from '../_ui/link'
import { WithSidebar } from '../_ui/page'
import { Empty } from '../_ui/states'
import { releaseUrl } from '../_ui/urls'
import { useUrlState } from '../_ui/use-url-state'
import { CandidateTypes } from './candidate-types'
import { OUTCOME_LOOKS } from './outcome-looks'

function openOnes(findings: Finding[], wanted: Finding['severity']): number {
  return findings.filter(({ severity, waiver }) => severity === wanted && !waiver).length
}

export function CandidateVerdict({ candidate, scope }: { candidate: CandidateReadiness; scope: Scope }): ReactNode {
  const [{ carried }, set] = useUrlState('carried')
  const { findings, fixed, snapshot, baseline, outcome } = candidate
  const own = findings.filter(({ status }) => status === 'new')
  const earlier = findings.filter(({ status }) => status === 'carried')
  const oldBlockers = openOnes(earlier, 'blocker')
  const briefMarkdown = async (): Promise<string> => {
    const path = { ...scope, id: candidate.id }
    return (await read(route(`${RELEASE}/candidates/{id}`, { path, query: { brief: 'true', mangled: 'true' } })))
      .markdown
  }
  const isAgainstRelease = baseline?.id === snapshot.id
  return (
    <>
      <Headline
        {...OUTCOME_LOOKS[outcome]}
        tone={outcome === 'pass' && candidate.verdict !== 'ready' ? 'accent' : OUTCOME_LOOKS[outcome].tone}
        title={candidate.headline}
        figures={[
          { label: 'New blockers', count: openOnes(own, 'blocker'), tone: 'bad' },
          { label: 'New warnings', count: openOnes(own, 'warning'), tone: 'warn' },
          ...(fixed.length > 0 ? [{ label: 'Fixed', count: fixed.length, tone: 'good' as const }] : []),
          { label: 'Old blockers', count: oldBlockers },
        ]}
      >
        <p>
          {candidate.changeDoubt ?? (candidate.verdict === 'unknown' && candidate.summary)} Judged against{' '}
          {isAgainstRelease
            ? `${scope.release} as it stood`
            : baseline
              ? nameBeside(baseline, snapshot)
              : 'no baseline'}
          .{' '}
          {isAgainstRelease && oldBlockers > 0 && (
            <>
              The release keeps{' '}
              <Link href={releaseUrl('/readiness', scope)}>{counted(oldBlockers, 'blocker')} of its own</Link>.
            </>
          )}
        </p>
      </Headline>
      <Cautions {...candidate} />
      <WithSidebar
        sidebar={
          <>
            <Packages {...candidate} />
            <NotCheckedCard entries={candidate.notChecked} />
          </>
        }
      >
        <div className="toolbar justify-between">
          <Toggle
            label={`Show what the release already had (${earlier.length})`}
            value={carried}
            onChange={(carried) => set({ carried })}
          />
          <div className="flex flex-wrap gap-2">
            <WaiveSeveralButton
              findings={carried ? findings : own}
              judged={{ scope, snapshot, baseline, candidate, findings }}
            />
            <CopyButton label="Copy as Markdown" text={carried ? () => candidate.markdown : briefMarkdown} />
          </div>
        </div>
        {own.length === 0 && (
          <div className="panel">
            <Empty
              title={
                candidate.changeDoubt ? 'No new finding in what could be read' : 'The upload brings no new finding'
              }
            />
          </div>
        )}
        <FindingGroups
          findings={carried ? findings : own}
          judged={{ scope, snapshot, baseline, candidate, findings }}
        />
        {fixed.length > 0 && (
          <Card title="Fixed" note="The release has these, and would lose them.">
            <ul className="divide-y divide-line wrap-anywhere">
              {fixed.map(({ id, message }) => (
                <li key={id} className="px-4 py-2.5">
                  {message}
                </li>
              ))}
            </ul>
          </Card>
        )}
        <CandidateTypes candidate={candidate} />
      </WithSidebar>
    </>
  )
}

function Cautions({ candidates, migration, outdated }: CandidateReadiness): ReactNode {
  const cautions = [
    ...(migration?.companions ? companionLines(migration.companions) : []),
    ...candidates
      .filter(({ downgrade }) => downgrade)
      .map(({ name, version, replaces }) => `${name} ${version} is a downgrade from ${replaces}.`),
    ...(outdated
      ? ['The release, its baseline or its rules have changed since. Send it again for a fresh verdict.']
      : []),
  ]
  return (
    cautions.length > 0 && (
      <div role="note" className="flex gap-2.5 rounded-lg bg-warn-soft px-4 py-3 text-warn">
        <Icon name="warning" className="mt-0.5" />
        <ul className="space-y-1 wrap-anywhere">
          {cautions.map((caution, at) => (
            <li key={at}>{caution}</li>
          ))}
        </ul>
      </div>
    )
  )
}

function Packages({ candidates, removed, migration, createdBy, createdAt, expiresAt }: CandidateReadiness): ReactNode {
  return (
    <Card
      title={migration ? `From ${migration.from}` : 'This upload'}
      note={`Sent by ${createdBy} at ${minute(createdAt)}. Kept until ${day(expiresAt)}.`}
    >
      {candidates.length + removed.length === 0 && !migration && (
        <p className="px-4 py-2.5 text-muted">It holds no package that could be read.</p>
      )}
      <ul className="divide-y divide-line wrap-anywhere">
        {candidates.map(({ name, version, replaces }, at) => (
          <li key={at} className="px-4 py-2.5">
            <span className="font-medium">{name}</span> {version}{' '}
            <span className="text-muted">
              {replaces === null ? 'is new' : `replaces ${replaces || 'the stored one'}`}
            </span>
          </li>
        ))}
        {removed.map(({ name, version }, at) => (
          <li key={at} className="px-4 py-2.5">
            <span className="font-medium">{name}</span> {version} <span className="text-muted">is removed</span>
          </li>
        ))}
      </ul>
    </Card>
  )
}
