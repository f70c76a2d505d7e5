import { z } from 'zod'
import { compareText } from '../collections'
import type { StoredSnapshot } from '../db/releases'
import type { Selection } from '../db/selection'
import { JUDGED_ROLES } from '../db/snapshots'
import { loadStack } from '../db/stacks'
import type { Store } from '../db/store'
import { isNewer, slotOf } from '../ecosystems/version-order'
import type { Build } from '../facts'
import { contentHash } from '../facts/fact-set'
import type { WithTypes } from '../release/headers/typed-stack'
import type { Inputs } from '../release/inputs'
import { CandidatePackage } from '../resources/candidates'
import { RULES_VERSION } from '../verdict/assess'
import { judgeChange, type JudgedChange } from '../verdict/change'
import { StoredFindings } from './assess'
import { earlier, watchesOf } from './open-drift'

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

export interface AssessedCandidate extends JudgedChange {
  assessment: CandidateAssessment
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
  { snapshot, baseline, baselineChosen, isVerdict }: CandidateSelection,
  candidate: Inputs,
  withTypes: WithTypes,
): Promise<AssessedCandidate> {
  const release = await loadStack(store.db, snapshot, JUDGED_ROLES)
  const before = baseline && (await loadStack(store.db, baseline, JUDGED_ROLES))
  const uploads =
    baselineChosen && !isVerdict
      ? undefined
      : {
          watches: await watchesOf(store.db, { snapshot, baseline }),
          current: await earlier(store.db, snapshot.id, release),
        }
  const base = { release, baseline: before, uploads, isBaselineChosen: baselineChosen }
  const judged = await judgeChange(base, candidate, withTypes)
  // An import renumbers snapshots, so a candidate names none.
  const findings = judged.assessment.findings.map((finding) => ({ ...finding, since: null }))
  const packages = candidate.builds
    .map((build) => packageOf(build, release.facts.builds))
    .sort((a, b) => compareText(a.name, b.name))
  return { ...judged, assessment: { ...judged.assessment, findings, packages, basis: basisOf(snapshot, baseline) } }
}
