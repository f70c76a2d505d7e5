import { deletingBuilds } from '../db/builds-in-use'
import { listReleases } from '../db/releases'
import { dropSnapshots, expiredRows, retentionJson, snapshotsToDrop, type Action } from '../db/retention'
import { verdictOf } from '../db/selection'
import type { Db, Store } from '../db/store'
import { bytesOnlyOf, deleteBuilds, unusedBuilds } from '../db/unused'
import { write } from '../db/write'
import { prunedInWords } from '../pruning-words'
import { abandonedJobs, completeJobs } from '../queue/jobs'
import { holdOffPulls } from '../queue/pulls'
import { RetentionSetting, type Pruning } from '../resources/retention'
import { prepare } from './assess'
import { upgradeWaivers } from './stored-waivers'

/** The setting that the workers go by. */
export async function storedRetention(db: Db): Promise<RetentionSetting | null> {
  return RetentionSetting.nullable().parse(await retentionJson(db))
}

interface Plan {
  pruning: Pruning
  snapshotIds: number[]
  buildIds: number[]
  jobIds: number[]
}

async function planOf(db: Db, retention: RetentionSetting | null, action: Action, withBuilds: boolean): Promise<Plan> {
  const releases = await snapshotsToDrop(db, retention)
  const snapshotIds = releases.flatMap(({ dropped }) => dropped)
  const buildIds = withBuilds ? await unusedBuilds(db, snapshotIds) : []
  const jobIds = await abandonedJobs(db)
  const pruning = {
    retention,
    releases,
    builds: buildIds.length,
    bytes: await bytesOnlyOf(db, buildIds),
    ...(await expiredRows(db, action, withBuilds ? snapshotIds : null)),
    jobs: jobIds.length,
  }
  return { pruning, snapshotIds, buildIds, jobIds }
}

/** What `prune` would delete now. */
export async function dryRun(store: Store, retention: RetentionSetting | null): Promise<Pruning> {
  // Only an assessment shows which snapshots a verdict rests on.
  if (retention) await prepare(store, (await listReleases(store.db)).map(verdictOf))
  return (await planOf(store.db, retention, 'count', true)).pruning
}

/**
 * Drops the snapshots that the setting does not keep, and whatever else has expired. A pull uses builds that no snapshot
 * holds yet, so while one runs they are `postponed` to the next time.
 */
export async function prune(
  store: Store,
  retention: RetentionSetting | null,
): Promise<Pruning & { postponed: boolean }> {
  const planned = await dryRun(store, retention)
  if (prunedInWords(planned).length === 0) return { ...planned, postponed: false }
  await upgradeWaivers(store)
  return deletingBuilds(store, () =>
    write(store.db, async (transaction) => {
      const isQuiet = await holdOffPulls(transaction)
      const { pruning, snapshotIds, buildIds, jobIds } = await planOf(transaction, retention, 'delete', isQuiet)
      await dropSnapshots(transaction, snapshotIds)
      if (buildIds.length > 0) await deleteBuilds(transaction, buildIds)
      if (jobIds.length > 0) await completeJobs(transaction, jobIds)
      return { ...pruning, postponed: !isQuiet }
    }),
  )
}
