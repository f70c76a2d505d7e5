import type { StoredRelease } from '../db/releases'
import { attachmentsOf } from '../db/snapshot-contents'
import type { Db } from '../db/store'
import type { Rebuild } from '../resources'
import { snapshotJson } from './releases'

/** The rebuild results that the newest snapshots of releases hold. */
export async function rebuildsOf(db: Db, releases: StoredRelease[]): Promise<Rebuild[]> {
  const held = await attachmentsOf(
    db,
    releases.map(({ current }) => current.id),
  )
  return releases.flatMap(({ current }) =>
    (held.get(current.id)?.rebuilds ?? []).map(({ source, ...rebuild }) => ({
      ...rebuild,
      snapshot: snapshotJson(current),
    })),
  )
}
