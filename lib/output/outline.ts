// What every format of a report leads with, and in which order it goes on.
import { groupBy } from '../collections'
import { SEVERITIES } from '../policy/severity'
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

/** A filter that keeps no more findings than this has all of them listed, also in brief. */
const MOST_BRIEF = 20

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

/** What a filtered or brief report lists, and a note on the rest. */
export function chosenFrom(
  all: Outline,
  { filter, isBrief, notChecked }: Printout,
): { changes: Changes; note: string[] } {
  const kinds = ['new', 'carried', 'waived'] as const
  const matching = kinds.flatMap((kind) => all[kind]).filter((finding) => filter?.keeps(finding) ?? true)
  // An upload answers for what it brings.
  const isOwn = ({ status }: JudgedFinding): boolean => all.gate.failOn === 'any' || status === 'new'
  const own = matching.filter(isOwn)
  const worst = SEVERITIES.find((severity) => own.some((each) => each.severity === severity && !each.waiver))
  const isNews = ({ severity, status }: JudgedFinding): boolean =>
    severity === worst || (severity === 'warning' && status === 'new')
  const kept =
    isBrief && (!filter || matching.length > MOST_BRIEF) ? own.filter((each) => each.waiver || isNews(each)) : matching
  const among = (findings: JudgedFinding[]): JudgedFinding[] => findings.filter((each) => kept.includes(each))
  const fixed = filter ? [] : all.fixed.filter(({ severity }) => !isBrief || severity === 'blocker')
  const omitted = [
    matching.length > kept.length && counted(matching.length - kept.length, 'lesser or older finding'),
    'the evidence',
    notChecked.length > 0 && `${counted(notChecked.length, 'note')} on what was not checked`,
  ].filter((part) => part !== false)
  const total = kinds.flatMap((kind) => all[kind]).length
  return {
    changes: { new: among(all.new), carried: among(all.carried), waived: among(all.waived), fixed },
    note: [
      ...(filter ? [`Filtered by ${filter.words}: ${figure(matching.length)} of ${counted(total, 'finding')}.`] : []),
      ...(isBrief ? [`Left out: ${listed(omitted)}.`] : []),
    ],
  }
}
