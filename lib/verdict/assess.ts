import { compare } from '../drift/comparison'
import { driftOf, type LibraryDrift } from '../drift/drift'
import { stackOf, type ReleaseFacts, type Stack } from '../release/stack'
import { CHECKS } from '../checks'
import { notCheckedFrom, type NotChecked } from '../checks/not-checked'
import type { Build, Unreadable } from '../facts'
import { listed } from '../words'
import { ownFindings, withoutUntouched } from './borrowed'
import { isCarried, stateFindings } from './carried'
import { findingsOf, worstFirst, type Finding } from './findings'
import { asFixed, provenChanges, type FixedFinding } from './fixed'
import { notCheckedIn } from './not-checked'

/** Raise this when the same facts would give other findings or drift, so that stored assessments are made again. */
export const RULES_VERSION = 7

/** Everything that follows from a release's facts, its baseline's and their policies. Waivers apply later. */
export interface Assessment {
  findings: Finding[]
  fixed: FixedFinding[]
  notChecked: NotChecked[]
  drift: LibraryDrift[]
  /** Why the verdict cannot be `ready` even without a blocker, or null. */
  doubt: string | null
  /** The same, leaving out what was unreadable in the baseline and is untouched since. */
  changeDoubt: string | null
}

/** Each of `others` accounts for one entry, so a second failure under the same name is left. */
function difference(unreadable: Unreadable[], others: Unreadable[]): Unreadable[] {
  const key = ({ name, file, cause }: Unreadable): string => JSON.stringify([name, file, cause])
  const left = others.map(key)
  return unreadable.filter((each) => {
    const at = left.indexOf(key(each))
    if (at >= 0) left.splice(at, 1)
    return at < 0
  })
}

function doubtsAbout(stack: Stack, baseline: Stack | undefined): Pick<Assessment, 'doubt' | 'changeDoubt'> {
  const files = (unreadable: Unreadable[]): string => listed(unreadable.map(({ file }) => file))
  const doubtGiven = (unread: Unreadable[], unreadBefore: Unreadable[]): string | null => {
    if (unread.length > 0) return `Could not read ${files(unread)}.`
    if (unreadBefore.length > 0) return `Could not read ${files(unreadBefore)} in the baseline.`
    if (stack.builds.length === 0) return 'There is no package to judge.'
    const hasCode = [stack, baseline].some((each) => each && each.libraries.length + each.programs.length > 0)
    return hasCode ? null : 'There is no library, program or GPU code to judge.'
  }
  const now = stack.unreadable
  const before = baseline?.unreadable ?? []
  return { doubt: doubtGiven(now, before), changeDoubt: doubtGiven(difference(now, before), difference(before, now)) }
}

function without(findings: Finding[], others: Finding[]): Finding[] {
  const ids = new Set(others.map(({ id }) => id))
  return findings.filter(({ id }) => !ids.has(id))
}

export function assess(facts: ReleaseFacts, baseline: ReleaseFacts | null, counterparts: Build[] = []): Assessment {
  const stack = stackOf(facts)
  const whole = baseline && compare(stackOf(baseline), stack, counterparts)
  const comparison = whole && facts.borrowed ? withoutUntouched(whole) : whole
  const own = baseline && whole && facts.borrowed && ownFindings(stack, whole.before, baseline)
  const earlier = comparison ? stateFindings(comparison.before) : []
  const state = stateFindings(stack)
  const present = (own?.findings ?? state).map((finding): Finding =>
    comparison && isCarried(finding, comparison.before, stack) ? { ...finding, status: 'carried' } : finding,
  )
  const drifted = CHECKS.flatMap((check) =>
    comparison && 'compare' in check ? findingsOf(check, check.compare(comparison), stack) : [],
  )
  const gone = without(earlier, state).filter(({ check }) => stack.policy.severity[check] !== 'off')
  const fixed =
    baseline && comparison && gone.length > 0
      ? without(gone, stateFindings(stackOf(provenChanges(baseline, facts, comparison, counterparts)), gone))
      : []
  return {
    findings: [...drifted, ...present].sort(worstFirst),
    fixed: fixed.sort(worstFirst).map(asFixed),
    notChecked: notCheckedFrom([...notCheckedIn(stack, comparison), ...(own?.leftOut ?? [])]),
    drift: comparison ? driftOf(comparison) : [],
    ...doubtsAbout(stack, comparison?.before),
  }
}
