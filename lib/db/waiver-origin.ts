// Where a waiver of an earlier version was made. It does not say, so the verdict's history has to.
import { detailOf, standingAt } from './entry-detail'
import type { VerdictEntry, Waiver } from './generated/client'
import { findRelease, lookUpSnapshot, type StoredSnapshot } from './releases'
import { snapshotAt } from './snapshot-history'
import type { Db } from './store'
import { waiverHistory } from './waivers'

export interface WaiverOrigin {
  snapshot: StoredSnapshot
  /** Those that it may have been made against, likeliest first. Null where the release's own is gone. */
  baselines: StoredSnapshot[] | null
}

async function snapshotOf(db: Db, id: number | null | undefined): Promise<StoredSnapshot | null> {
  return id ? lookUpSnapshot(db, id) : null
}

/** The entry that logged the waiver. One that changed no count was not logged, and then the entry before it stands. */
async function entryOf(db: Db, { id, releaseId }: Waiver): Promise<VerdictEntry | undefined> {
  const waivers = await waiverHistory(db, releaseId)
  const place = waivers.findIndex((each) => each.id === id)
  const log = await db.verdictEntry.findMany({ where: { releaseId }, orderBy: { id: 'asc' } })
  const first = log.findIndex((entry) => standingAt(entry, waivers).made > place)
  if (first < 0) return log.at(-1)
  return log[first]?.cause === 'waiver' ? log[first] : log[first - 1]
}

/** The release's own baseline at that time, if it had one, or else null for one that is gone. */
async function ownBaseline(
  db: Db,
  { distro, release }: StoredSnapshot,
  entry: VerdictEntry,
  at: Date,
): Promise<StoredSnapshot[] | null> {
  const logged = detailOf(entry)?.baseline
  if (logged === null) return []
  let id: number | null | undefined
  if (logged) {
    id = (await snapshotAt(db, { distro, release: logged.release, createdAt: new Date(logged.createdAt) }))?.id
  } else {
    const { previous: baseline } = await findRelease(db, distro, release)
    if (!baseline) return []
    const where = { releaseId: baseline.releaseId, at: { lte: at } }
    id = (await db.verdictEntry.findFirst({ where, orderBy: { id: 'desc' } }))?.snapshotId
  }
  const snapshot = await snapshotOf(db, id)
  return snapshot && [snapshot]
}

/** The snapshot before, unless retention dropped the one that was. */
async function previousOf(db: Db, snapshot: StoredSnapshot, entry: VerdictEntry): Promise<StoredSnapshot | null> {
  const { releaseId, id } = snapshot
  const where = { releaseId, id: { lt: entry.id }, OR: [{ snapshotId: null }, { snapshotId: { not: id } }] }
  return snapshotOf(db, (await db.verdictEntry.findFirst({ where, orderBy: { id: 'desc' } }))?.snapshotId)
}

/** Null where the snapshot is gone. No other stands in for it or for its baseline, since it could show another break. */
export async function originOf(db: Db, waiver: Waiver): Promise<WaiverOrigin | null> {
  const entry = await entryOf(db, waiver)
  const snapshot = await snapshotOf(db, entry?.snapshotId)
  if (!entry || !snapshot) return null
  const own = await ownBaseline(db, snapshot, entry, waiver.createdAt)
  // The overview of those versions judged against the snapshot before, and offered to waive what it showed.
  const previous = await previousOf(db, snapshot, entry)
  return { snapshot, baselines: own && [...own, ...(previous ? [previous] : [])] }
}
