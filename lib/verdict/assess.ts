import { notCheckedFrom, type NotChecked } from '../checks/not-checked'
import { packageNames } from '../drift/comparison'
import { driftOf, type LibraryDrift } from '../drift/drift'
import { stackOf, type ReleaseFacts, type Stack } from '../release/stack'
import { isCarried } from './carried'
import { doubtsAbout } from './doubts'
import { worstFirst, type Finding } from './findings'
import { fixedFindings, type FixedFinding } from './fixed'
import { driftFindings, findingsBySoname, stateFindings } from './inspections'
import { notCheckedIn } from './not-checked'
import { doubtsUnder, partOf, type Watch } from './watch'

/** Raise this when the same facts would give other findings or drift, so that stored assessments are made again. */
export const RULES_VERSION = 14

/** Everything that follows from a release's facts, its baseline's and their policies. Waivers apply later. */
export interface Assessment {
  findings: Finding[]
  fixed: FixedFinding[]
  notChecked: NotChecked[]

  /** Why the verdict cannot be `ready` even without a blocker, or null. */
  doubt: string | null
  /** The same, leaving out what was unreadable in the baseline and is untouched since. */
  changeDoubt: string | null
}

/** All of an assessment but what was fixed, which takes a third release to prove. Without `watches`, uploads are not followed. */
export function presentFindings(
  after: Stack,
  before: Stack | null,
  watches: Watch[] | null = null,
): Omit<Assessment, 'fixed'> {
  // The baseline goes first, since the release may be a change of it and reuse its results.
  if (before) findingsBySoname(before)
  const state = stateFindings(after).map((finding): Finding =>
    before && isCarried(finding, before, after) ? { ...finding, status: 'carried' } : finding,
  )
  const own = before && { before, names: packageNames({ before, after }) }
  const drift = driftFindings(
    after,
    own,
    watches?.map((watch) => partOf(watch, after)),
  )
  return {
    findings: [...drift, ...state].sort(worstFirst),
    notChecked: notCheckedFrom(notCheckedIn(after, before, watches)),
    ...doubtsAbout(
      after,
      before,
      (watches ?? []).flatMap((watch) => doubtsUnder(watch, after)),
    ),
  }
}

export function assessStack(after: Stack, before: Stack | null, watches: Watch[] | null = null): Assessment {
  const present = presentFindings(after, before, watches)
  return { ...present, fixed: before ? fixedFindings({ before, after }, present.findings) : [] }
}

/** From the facts alone, with nothing that was found for a similar release. */
export function assess(facts: ReleaseFacts, baseline: ReleaseFacts | null): Assessment & { drift: LibraryDrift[] } {
  const after = stackOf(facts)
  const before = baseline && stackOf(baseline)
  return { ...assessStack(after, before), drift: before ? driftOf({ before, after }) : [] }
}
