import type { StoredRelease } from '../db/releases'
import { verdictOf } from '../db/selection'
import type { Store } from '../db/store'
import { waiverRows, waiverState, type WaiverFilter } from '../db/waivers'
import type { Waiver } from '../resources'
import { findingsFor } from '../use-cases/assess'
import { withExtents } from '../use-cases/stored-waivers'
import { UNSHOWN } from '../verdict/extent'
import { fitOf } from '../verdict/waiver-fit'
import { firstOf } from './findings'

/** Newest first. */
export async function listWaivers(store: Store, release: StoredRelease, filter: WaiverFilter = {}): Promise<Waiver[]> {
  const rows = await withExtents(store, await waiverRows(store.db, release.id, filter))
  const { findings } = await findingsFor(store, verdictOf(release))
  return rows.map(({ extent, releaseId, ...row }) => {
    const { symbols, library = null, seen = [], unshown, ...covers } = extent
    const state = waiverState(row)
    return {
      ...row,
      ...(state === 'active' ? fitOf({ ...row, extent }, findings) : { fit: null, growth: [] }),
      distro: release.distro,
      release: release.name,
      state,
      createdAt: row.createdAt.toISOString(),
      expiresAt: row.expiresAt.toISOString(),
      revokedAt: row.revokedAt?.toISOString() ?? null,
      covers: { ...covers, library, symbolCount: symbols.length, seen: firstOf(seen) },
      caveat: unshown
        ? `It is older than the record of what a waiver saw, and ${UNSHOWN[unshown]}. It covers only what its names prove.`
        : null,
    }
  })
}
