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
import { type Change, combined, type Move } from '../release/moves'
import { CandidatePackage, Proposed } from '../resources/candidates'
import { RULES_VERSION } from '../verdict/assess'
import { judgeChange, type Base, type JudgedChange } from '../verdict/change'
import { judge } from '../verdict/verdict'
import { StoredFindings } from './assess'
import { earlier, watchesOf } from './open-drift'
import {
  askedOf,
  companionsOf,
  isMigration,
  newBlockers,
  offerOf,
  removalOf,
  type JudgeWith,
  type Proposal,
} from './proposal'
import { waiversOf } from './stored-waivers'

/** A candidate's findings before waivers. */
export const CandidateAssessment = StoredFindings.extend({
  packages: z.array(CandidatePackage),
  removed: Proposed.shape.removed.default([]),
  migration: Proposed.shape.migration.default(null),
  /** Where it was judged for one alone. */
  architecture: z.string().optional(),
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

/** What a change goes into. */
export async function baseFor(
  store: Store,
  { snapshot, baseline, baselineChosen, isVerdict }: CandidateSelection,
): Promise<Base> {
  const release = await loadStack(store.db, snapshot, JUDGED_ROLES)
  const before = baseline && (await loadStack(store.db, baseline, JUDGED_ROLES))
  const uploads =
    baselineChosen && !isVerdict
      ? undefined
      : {
          watches: await watchesOf(store.db, { snapshot, baseline }),
          current: await earlier(store.db, snapshot.id, release),
        }
  return { release, baseline: before, uploads, isBaselineChosen: baselineChosen }
}

/** Reads stored builds and stores none, since a candidate's facts are only its sender's word. */
export async function assessCandidate(
  store: Store,
  selection: CandidateSelection,
  candidate: Inputs,
  withTypes: WithTypes,
  { from, source = [], without = [] }: Proposal = {},
): Promise<AssessedCandidate> {
  const { snapshot, baseline } = selection
  const base = await baseFor(store, selection)
  const stored = base.release.facts.builds
  const offer = from === undefined ? null : await offerOf(store.db, from, snapshot)
  const asked = offer ? askedOf(offer, source) : []
  const changeWith = (more: Move[]): Change => {
    const added = combined([...more, ...asked, candidate])
    return combined([added, removalOf(without, [...stored, ...added.builds], snapshot)])
  }
  const change = changeWith([])
  const judged = await judgeChange(base, change, withTypes)

  let migration: CandidateAssessment['migration'] = null
  if (offer) {
    const waivers = await waiversOf(store, selection.release)
    const judgeWith: JudgeWith = async (more, reader) =>
      judge((await judgeChange(base, changeWith(more), reader)).assessment, waivers)
    const others = offer.moves.filter((move) => isMigration(move) && !asked.includes(move))
    const fails = newBlockers(judge(judged.assessment, waivers)).length > 0
    migration = {
      from: `${offer.from.distro}/${offer.from.release}`,
      sources: asked.map((move) => move.source),
      companions: fails ? await companionsOf(others, judgeWith, withTypes) : null,
    }
  }

  const byName = (a: { name: string }, b: { name: string }): number => compareText(a.name, b.name)
  const isGone = (old: Build): boolean =>
    Boolean(change.leaving?.includes(old)) && !change.builds.some((build) => slotOf(build) === slotOf(old))
  const assessment = {
    ...judged.assessment,
    // An import renumbers snapshots, so a candidate names none.
    findings: judged.assessment.findings.map((finding) => ({ ...finding, since: null })),
    packages: change.builds.map((build) => packageOf(build, stored)).sort(byName),
    removed: stored
      .filter(isGone)
      .map(({ name, version }) => ({ name, version }))
      .sort(byName),
    migration,
    architecture: snapshot.architecture,
    basis: basisOf(snapshot, baseline),
  }
  return { ...judged, assessment }
}
