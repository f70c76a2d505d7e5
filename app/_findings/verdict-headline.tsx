import type { ReactNode } from 'react'
import type { Finding, ReleaseReadiness } from '@/lib/resources'
import { figure } from '@/lib/words'
import { day } from '../_ui/format'
import { Headline } from '../_ui/headline'
import { VERDICT_LOOKS } from '../_ui/looks'

export function verdictSentence(subject: string, verdict: ReleaseReadiness['verdict']): string {
  const predicates = { ready: 'is ready to ship', blocked: 'is blocked', unknown: 'cannot be judged' }
  return `${subject} ${predicates[verdict]}`
}

const PAST_PREDICATES = { ready: 'was ready', blocked: 'was blocked', unknown: 'could not be judged' }

const COMPARED_PREDICATES = { ready: 'shows no blocker', blocked: 'shows blockers', unknown: 'cannot be judged' }

function titleOf(subject: string, { verdict, past, isVerdict, baseline }: ReleaseReadiness): string {
  if (!isVerdict)
    return `${subject} ${COMPARED_PREDICATES[verdict]} ${baseline ? 'against this' : 'without a'} baseline`
  return past ? `${subject} ${PAST_PREDICATES[verdict]} on ${day(past.at)}` : verdictSentence(subject, verdict)
}

interface VerdictHeadlineProps {
  subject: string
  readiness: ReleaseReadiness
  children: ReactNode
}

export function VerdictHeadline({ subject, readiness, children }: VerdictHeadlineProps): ReactNode {
  const { verdict, summary, counts, baseline, findings } = readiness
  const newAmong = (severity: Finding['severity']): string | undefined => {
    const open = findings.filter((finding) => finding.severity === severity && !finding.waiver)
    return baseline && open[0] ? `${figure(open.filter(({ status }) => status === 'new').length)} new` : undefined
  }
  return (
    <Headline
      {...VERDICT_LOOKS[verdict]}
      title={titleOf(subject, readiness)}
      figures={[
        { label: 'Blockers', count: counts.blockers, tone: 'bad', note: newAmong('blocker') },
        { label: 'Warnings', count: counts.warnings, tone: 'warn', note: newAmong('warning') },
        { label: 'Waived', count: counts.waived },
      ]}
    >
      <p>
        {summary} {children}
      </p>
    </Headline>
  )
}
