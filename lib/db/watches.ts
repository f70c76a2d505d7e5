import { z } from 'zod'
import type { StoredSnapshot } from './releases'
import type { Db } from './store'
import { asJson } from './values'

const StoredWatches = z.array(
  z.object({ snapshotId: z.int(), wasReady: z.boolean(), component: z.string(), blockers: z.array(z.string()) }),
)
export type StoredWatch = z.infer<typeof StoredWatches>[number]

/** The newest of some snapshots whose watches are stored under a key. */
export async function latestWatches(
  db: Db,
  snapshotIds: number[],
  key: string,
): Promise<{ snapshotId: number; watches: StoredWatch[] } | null> {
  const [row] = await db.$queryRaw<{ snapshotId: number; watches: unknown }[]>`
    SELECT "snapshotId", watches FROM "OpenDrift" JOIN "Snapshot" s ON s.id = "snapshotId"
    WHERE s.id = ANY (${snapshotIds}::int[]) AND key = ${key} || ':' || s.revision ORDER BY s.id DESC LIMIT 1`
  return row ? { snapshotId: row.snapshotId, watches: StoredWatches.parse(row.watches) } : null
}

export async function storeWatches(
  db: Db,
  { id, revision }: Revised,
  key: string,
  watches: StoredWatch[],
): Promise<void> {
  const data = { snapshotId: id, key: `${key}:${revision}`, watches: asJson(watches) }
  await db.openDrift.createMany({ data, skipDuplicates: true })
}

/** The snapshots in which a blocker stood: from `first` to `last`, against `since`, and gone or accepted in `next`. */
export interface Break {
  releaseId: number
  since: number
  first: number
  last: number
  next: number | null
}

export function breaksIn(db: Db): Promise<Break[]> {
  return db.$queryRaw<Break[]>`
    SELECT *, (SELECT min(id) FROM "Snapshot" WHERE "releaseId" = b."releaseId" AND id > b.last) AS next FROM (
      SELECT "releaseId", (watch ->> 'snapshotId')::int AS since, min(s.id) AS first, max(s.id) AS last
      FROM "OpenDrift" JOIN "Snapshot" s ON s.id = "snapshotId", jsonb_array_elements(watches) watch
      WHERE jsonb_array_length(watch -> 'blockers') > 0
      GROUP BY "releaseId", since, watch ->> 'component') b`
}

export type Revised = Pick<StoredSnapshot, 'id' | 'revision'>

/** A release's snapshots up to this one, oldest first. The sample is not a past of real data, and has none itself. */
export function lineOf(db: Db, snapshotId: number): Promise<Revised[]> {
  return db.$queryRaw<Revised[]>`
    SELECT id, revision FROM "Snapshot" WHERE id <= ${snapshotId} AND NOT sample
      AND "releaseId" = (SELECT "releaseId" FROM "Snapshot" WHERE id = ${snapshotId} AND NOT sample)
    ORDER BY id`
}

/** The newest snapshot of a release, up to this one, whose verdict was `ready` at some time. */
export async function lastReady(db: Db, snapshotId: number): Promise<Revised | null> {
  const [row] = await db.$queryRaw<Revised[]>`
    SELECT s.id, s.revision FROM "Snapshot" s JOIN "VerdictEntry" ON "snapshotId" = s.id AND verdict = 'ready'
    WHERE s.id <= ${snapshotId} AND s."releaseId" = (SELECT "releaseId" FROM "Snapshot" WHERE id = ${snapshotId})
    ORDER BY s.id DESC LIMIT 1`
  return row ?? null
}
