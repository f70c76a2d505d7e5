import { forArchitecture } from '@/lib/release/architecture'
import { keepingBuilds } from '@/lib/db/builds-in-use'
import { select, type ReleaseQuery } from '@/lib/db/selection'
import { currentBuild, JUDGED_ROLES } from '@/lib/db/snapshots'
import type { Store } from '@/lib/db/store'
import { onePerPackage, type Inputs } from '@/lib/release/inputs'
import type { CandidateResult } from '@/lib/resources'
import { Migrations } from '@/lib/resources/migrations'
import { assessCandidate, type AssessedCandidate, type CandidateSelection } from '@/lib/use-cases/assess-candidate'
import { storeCandidate, type Sender } from '@/lib/use-cases/candidates'
import { checkProposal, type Proposal } from '@/lib/use-cases/proposal'
import { candidateResult, changedTypes, reportOf } from '@/lib/views/candidates'
import { migrationsOf, type MigrationsQuery } from '@/lib/views/migrations'
import { catchUpFor } from './catch-up'
import { knownBuild } from './known-build'
import type { ScanOptions } from './scan'
import { storedTypeReader } from './stored-types'

/** Reads the inputs, given the means to look up stored builds. */
export type Scan = (lookups: ScanOptions) => Promise<Inputs>

async function selectFor(store: Store, query: ReleaseQuery): Promise<CandidateSelection> {
  const selection = await select(store.db, query)
  // The release as it is already is the default, and naming it must not drop the release's own drift.
  const baselineChosen = Boolean(query.baseline) && selection.baseline?.id !== selection.snapshot.id
  const baseline = baselineChosen ? selection.baseline : selection.release.baseline
  return { ...selection, baseline: baseline && { ...baseline, architecture: query.architecture }, baselineChosen }
}

function assessing<T>(
  store: Store,
  query: ReleaseQuery & Proposal,
  scan: Scan,
  use: (selection: CandidateSelection, assessed: AssessedCandidate) => Promise<T>,
): Promise<T> {
  return keepingBuilds(store, async () => {
    checkProposal(query)
    await catchUpFor(store, query)
    const selection = await selectFor(store, query)
    const contents = await scan({
      baseBuild: (name) => currentBuild(store.db, query.distro, query.release, name),
      knownBuild: (hash) => knownBuild(store.db, hash, JUDGED_ROLES),
    })
    const inputs = onePerPackage(forArchitecture(contents, query.architecture))
    return use(selection, await assessCandidate(store, selection, inputs, storedTypeReader(store.db), query))
  })
}

/** Judges a release as if it held the inputs too, and what the query proposes were done. Nothing is stored. */
export function tryCandidate(store: Store, query: ReleaseQuery & Proposal, scan: Scan): Promise<CandidateResult> {
  return assessing(store, query, scan, (selection, assessed) => candidateResult(store, selection, reportOf(assessed)))
}

/** The same, and keeps the result. It gives the key under which it is kept. */
export function submitCandidate(
  store: Store,
  query: ReleaseQuery & Proposal,
  scan: Scan,
  sender: Sender,
): Promise<string> {
  return assessing(store, query, scan, (selection, assessed) =>
    storeCandidate(store, selection, reportOf(assessed), changedTypes(assessed), sender),
  )
}

export function listMigrations(store: Store, query: MigrationsQuery): Promise<Migrations> {
  return keepingBuilds(store, () => migrationsOf(store, query, storedTypeReader(store.db)))
}
