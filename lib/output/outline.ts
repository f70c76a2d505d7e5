// What every format of a report leads with, and in which order it goes on.
import { groupBy } from '../collections'
import type { FixedFinding } from '../verdict/fixed'
import { gateOf, type Gate } from '../verdict/gate'
import type { JudgedFinding, Readiness } from '../verdict/verdict'
import { counted, figure, listed } from '../words'
import type { Printout } from './printout'

export interface Changes {
  new: JudgedFinding[]
  fixed: FixedFinding[]
  carried: JudgedFinding[]
  waived: JudgedFinding[]
}

export interface Outline extends Changes {
  gate: Gate
  /** The answer in a word or a few, such as `Blocked`. */
  answer: string
  /** What was judged, and against what. */
  headline: string
  /** The reasons for the answer, and the cautions. */
  remarks: string[]
  titles: Record<keyof Changes, string>
}

const VERDICT_WORDS = { ready: 'Ready', blocked: 'Blocked', unknown: 'Unknown' }
/** Under `new`, a change can pass although the whole cannot ship. */
const CHANGE_WORDS = {
  pass: { ready: 'Passed', blocked: 'Passed, but still blocked', unknown: 'Passed, but not known to be ready' },
  fail: { ready: 'Failed', blocked: 'Failed', unknown: 'Failed' },
  unknown: { ready: 'Unknown', blocked: 'Unknown, and still blocked', unknown: 'Unknown' },
}

export function changesIn({ findings, fixed }: Pick<Readiness, 'findings' | 'fixed'>): Changes {
  const open = findings.filter(({ waiver }) => !waiver)
  return {
    new: open.filter(({ status }) => status === 'new'),
    fixed,
    carried: open.filter(({ status }) => status === 'carried'),
    waived: findings.filter(({ waiver }) => waiver),
  }
}

/** The pages count new blockers and warnings apart, so a total of several severities shows its parts. */
function bySeverity(findings: JudgedFinding[]): string {
  const parts = [...groupBy(findings, ({ severity }) => severity)].map(([severity, { length }]) =>
    severity === 'info' ? `${figure(length)} for information` : counted(length, severity),
  )
  return parts.length > 1 ? ` (${listed(parts)})` : ''
}

export function outlineOf(printout: Printout): Outline {
  const { verdict, summary, baseline, cautions, partial, failOn = 'any' } = printout
  const gate = gateOf(printout, failOn)
  const changes = changesIn(printout)
  const subject = partial ? `${printout.subject} (partial release)` : printout.subject
  const [brought, fixed, carried] = [changes.new, changes.fixed, changes.carried].map(({ length }) => figure(length))
  const remarks = [
    failOn === 'new' ? `${gate.reason} In all: ${summary}` : summary,
    baseline !== null && `Findings: ${brought} new${bySeverity(changes.new)}, ${fixed} fixed, ${carried} carried over.`,
    baseline === null && failOn === 'new' && 'With no baseline, every finding counts as new.',
    partial && 'Only some packages of the release were judged. An absent one is not checked.',
    ...cautions,
  ]
  return {
    ...changes,
    gate,
    answer: failOn === 'new' ? CHANGE_WORDS[gate.outcome][verdict] : VERDICT_WORDS[verdict],
    headline: baseline === null ? subject : `${subject} against ${baseline}`,
    remarks: remarks.filter((remark) => typeof remark === 'string'),
    titles: { new: baseline === null ? 'Findings' : 'New', fixed: 'Fixed', carried: 'Carried over', waived: 'Waived' },
  }
}
