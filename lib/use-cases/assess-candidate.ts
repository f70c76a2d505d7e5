import { z } from 'zod'
import type { Inputs } from '../release/inputs'
import { overlay } from '../release/overlay'
import type { ReleaseFacts } from '../release/stack'
import { isNewer, slotOf } from '../ecosystems/version-order'
import { compareText } from '../collections'
import type { StoredSnapshot } from '../db/releases'
import type { Selection } from '../db/selection'
import { JUDGED_ROLES, loadFacts } from '../db/snapshots'
import type { Store } from '../db/store'
import type { Build } from '../facts'
import { contentHash } from '../facts/fact-set'
import { CandidatePackage } from '../resources/candidates'
import { assess, RULES_VERSION } from '../verdict/assess'
import { withReleaseDrift } from '../verdict/candidate'
import { findingsFor, StoredFindings } from './assess'
import type { WithTypes } from './publish'

/** A candidate's findings before waivers. */
export const CandidateAssessment = StoredFindings.extend({
  packages: z.array(CandidatePackage),
  /** A digest of the rules and the policies that it was judged by. */
  basis: z.string(),
})
export type CandidateAssessment = z.infer<typeof CandidateAssessment>

/** The snapshot that a candidate is put into. `baseline` is the release's own unless `baselineChosen`. */
export interface CandidateSelection extends Selection {
  baselineChosen: boolean
}

export interface AssessedCandidate {
  assessment: CandidateAssessment
  /** The release with the candidate. */
  after: ReleaseFacts
  /** What its findings are new against. */
  before: ReleaseFacts | null
}

export function basisOf(snapshot: StoredSnapshot, baseline: StoredSnapshot | null): string {
  return contentHash(JSON.stringify([RULES_VERSION, snapshot.policy, baseline?.policy]))
}

function packageOf(build: Build, stored: Build[]): z.infer<typeof CandidatePackage> {
  const { name, version } = build
  const old = stored.find((each) => slotOf(each) === slotOf(build))
  const downgrade = Boolean(version && old?.version && isNewer(old, build))
  return { name, version, replaces: old?.version ?? null, downgrade }
}

/** Reads stored builds and stores none, since a candidate's facts are only its sender's word. */
export async function assessCandidate(
  store: Store,
  { snapshot, baseline, baselineChosen }: CandidateSelection,
  candidate: Inputs,
  withTypes: WithTypes,
): Promise<AssessedCandidate> {
  const stored = await loadFacts(store.db, snapshot, JUDGED_ROLES)
  const earlier = baseline && (await loadFacts(store.db, baseline, JUDGED_ROLES))
  const overlaid = overlay(stored, candidate)
  const after = { ...overlaid, builds: await withTypes(overlaid.builds, overlaid.policy) }
  const before = baselineChosen ? earlier : stored
  const { drift, ...change } = assess(after, before)
  const findings =
    earlier && !baselineChosen
      ? withReleaseDrift(change, assess(after, earlier), await findingsFor(store, { snapshot, baseline }))
      : change
  const packages = candidate.builds
    .map((build) => packageOf(build, stored.builds))
    .sort((a, b) => compareText(a.name, b.name))
  return { assessment: { ...findings, packages, basis: basisOf(snapshot, baseline) }, after, before }
}
