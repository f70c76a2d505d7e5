import { counted } from '../words'
import type { JudgedFinding, Readiness } from './verdict'

export const FAIL_ON = ['any', 'new'] as const
export type FailOn = (typeof FAIL_ON)[number]

export const OUTCOMES = ['pass', 'fail', 'unknown'] as const
type Outcome = (typeof OUTCOMES)[number]

/** Whether a change may go in. The verdict, beside it, says whether the whole can ship. */
export interface Gate {
  failOn: FailOn
  outcome: Outcome
  /** Why, in a sentence. */
  reason: string
}

const OUTCOME_OF_VERDICT = { ready: 'pass', blocked: 'fail', unknown: 'unknown' } as const

export function failsGate({ severity, waiver, status }: JudgedFinding, failOn: FailOn): boolean {
  return severity === 'blocker' && !waiver && (failOn === 'any' || status === 'new')
}

export function gateOf(
  { verdict, summary, findings, changeDoubt }: Pick<Readiness, 'verdict' | 'summary' | 'findings' | 'changeDoubt'>,
  failOn: FailOn,
): Gate {
  if (failOn === 'any') return { failOn, outcome: OUTCOME_OF_VERDICT[verdict], reason: summary }
  const brought = findings.filter((finding) => failsGate(finding, failOn)).length
  if (brought > 0)
    return { failOn, outcome: 'fail', reason: `This change brings or widens ${counted(brought, 'blocker')}.` }
  if (changeDoubt) return { failOn, outcome: 'unknown', reason: `This change could not be judged. ${changeDoubt}` }
  return { failOn, outcome: 'pass', reason: 'This change brings no new blocker.' }
}
