import type { CandidateReadiness, Finding, ReleaseReadiness, SnapshotRef } from '@/lib/resources'
import type { Scope } from '../_api/paths'

/** What a finding came from. A candidate's facts are not kept, so its findings link to no comparison. */
export interface Judged {
  scope: Scope
  snapshot: SnapshotRef
  baseline: SnapshotRef | null

  /** All of them, whichever are shown. */
  findings?: Finding[]
  past?: ReleaseReadiness['past']
  candidate?: CandidateReadiness
}

/** The state that a finding's drift is a change from. */
export function originOf({ since }: Finding, { snapshot, baseline }: Judged): SnapshotRef | null {
  return since === null ? baseline : { ...snapshot, id: since }
}
