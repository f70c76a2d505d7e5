import { SEVERITIES } from '../policy/severity'
import { sortedTargets } from '../rocm/targets'
import { notCheckedFrom } from '../checks/not-checked'
import { distinct } from '../collections'
import { counted } from '../words'
import type { Assessment } from './assess'
import { covers, worstFirst, type Finding } from './findings'
import { asFixed } from './fixed'
import { failsGate } from './gate'
import type { Readiness, Verdict } from './verdict'

type Findings = Omit<Assessment, 'drift'>

function isWorse(a: Finding, b: Finding): boolean {
  return SEVERITIES.indexOf(a.severity) < SEVERITIES.indexOf(b.severity)
}

/** One finding that lists both, so that its waiver still holds once the upload is part of the release. */
function widened(brought: Finding, whole: Finding): Finding {
  const both = (field: 'targets' | 'symbols' | 'types' | 'items' | 'applications' | 'details'): string[] =>
    distinct([...brought[field], ...whole[field]])
  return {
    ...brought,
    severity: isWorse(whole, brought) ? whole.severity : brought.severity,
    targets: sortedTargets(both('targets')),
    symbols: both('symbols'),
    types: both('types'),
    items: both('items'),
    applications: both('applications'),
    details: [`Against the release before, with what the release had already: ${whole.message}`, ...both('details')],
  }
}

/** Drift also vanishes when the upload hides what showed it, as a report in the place of a binary does. */
function checksAsMuch(after: Findings, before: Findings): boolean {
  const skipped = ({ notChecked }: Findings): string[] =>
    notChecked.flatMap(({ what, items }) => [what, ...items.map((item) => `${what} ${item}`)])
  const known = new Set(skipped(before))
  return skipped(after).every((each) => known.has(each))
}

/** What a library had lost is not back when the whole library goes. */
function isAboutDeleted({ library, architecture }: Finding, { drift }: Assessment): boolean {
  return drift.some(
    (each) => each.status === 'removed' && each.architecture === architecture && each.before?.library === library,
  )
}

/**
 * Against the release as it is, an upload shows its own faults and none of the release's drift, which blocks all the
 * same. `after` and `before` are the release against its own baseline, with the upload and without it.
 */
export function withReleaseDrift(change: Findings, after: Assessment, before: Findings): Findings {
  const findings = new Map(change.findings.map((finding) => [finding.id, finding]))
  const earlier = new Map(before.findings.map((finding) => [finding.id, finding]))
  for (const whole of after.findings) {
    const { id } = whole
    const brought = findings.get(id)
    const old = earlier.get(id)
    if (brought && covers(brought, whole)) continue
    const isOld = old !== undefined && covers(old, whole)
    if (brought && !(isOld && isWorse(whole, brought))) findings.set(id, widened(brought, whole))
    else {
      findings.set(id, { ...whole, status: isOld ? 'carried' : 'new' })
      // A lesser fault of the upload must neither hide behind the release's blocker nor make that one look new.
      if (brought) findings.set(`${id}:upload`, { ...brought, id: `${id}:upload` })
    }
  }
  const isMended = (old: Finding): boolean =>
    old.severity !== 'info' &&
    !findings.has(old.id) &&
    !change.fixed.some(({ id }) => id === old.id) &&
    !isAboutDeleted(old, after)
  const mended = checksAsMuch(after, before) ? before.findings.filter(isMended) : []
  return {
    findings: [...findings.values()].sort(worstFirst),
    fixed: [...change.fixed, ...mended.map(asFixed)],
    notChecked: notCheckedFrom([...change.notChecked, ...after.notChecked]),
    doubt: change.doubt ?? after.doubt,
    changeDoubt: change.changeDoubt,
  }
}

export interface Standing {
  /** The release's own verdict now. */
  verdict: Verdict
  /** Whether the candidate was judged on today's release, against the baseline that this verdict has. */
  isComparable: boolean
}

function fateOfRelease(verdict: Verdict, standing: Standing): string {
  if (verdict === 'unknown') return 'the release cannot be judged'
  if (!standing.isComparable)
    return `the release as it stands ${standing.verdict === 'unknown' ? 'cannot be judged' : `is ${standing.verdict}`}`
  if (verdict === 'blocked') return `the release ${standing.verdict === 'blocked' ? 'is still' : 'would be'} blocked`
  if (standing.verdict === 'blocked') return 'it would unblock the release'
  return `the release ${standing.verdict === 'ready' ? 'stays' : 'would be'} ready`
}

/** What the upload brings, and then what becomes of the release. */
export function candidateHeadline({ verdict, findings, counts, changeDoubt }: Readiness, standing: Standing): string {
  const blockers = findings.filter((finding) => failsGate(finding, 'new')).length
  if (blockers > 0) return `Brings ${counted(blockers, 'new blocker')}`
  if (changeDoubt) return 'This upload cannot be judged'
  const waived = findings.filter(({ status, waiver }) => status === 'new' && waiver).length
  const brought = [
    counts.new > 0 && counted(counts.new, 'new warning'),
    waived > 0 && counted(waived, 'waived finding'),
  ]
  return `Brings ${brought.filter(Boolean).join(' and ') || 'nothing new'}; ${fateOfRelease(verdict, standing)}`
}
