import { detailOf } from '../db/entry-detail'
import { snapshotSummaries, type SnapshotFilter } from '../db/snapshot-history'
import type { Db } from '../db/store'
import type { NewestFirst } from '../db/values'
import { listEntries } from '../db/verdict-log'
import type { Snapshot, VerdictEntry } from '../resources'

export async function listSnapshots(db: Db, releaseIds: number[], filter: SnapshotFilter): Promise<Snapshot[]> {
  const rows = await snapshotSummaries(db, releaseIds, filter)
  return rows.map((row) => ({ ...row, createdAt: row.createdAt.toISOString() }))
}

export async function listVerdicts(db: Db, releaseId: number, part: NewestFirst): Promise<VerdictEntry[]> {
  const rows = await listEntries(db, releaseId, part)
  return rows.map(
    ({ detail, releaseId, ...row }) =>
      ({
        ...row,
        at: row.at.toISOString(),
        actions: detailOf({ detail })?.actions ?? [],
        shipped: detailOf({ detail })?.shipped ?? null,
      }) as VerdictEntry,
  )
}
