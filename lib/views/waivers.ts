import type { StoredRelease } from '../db/releases'
import type { Store } from '../db/store'
import { waiverRows, waiverState, type WaiverFilter } from '../db/waivers'
import type { Waiver } from '../resources'
import { findingsFor } from '../use-cases/assess'
import { Extent } from '../verdict/extent'
import { fitOf } from '../verdict/waiver-fit'

/** Newest first. */
export async function listWaivers(store: Store, release: StoredRelease, filter: WaiverFilter = {}): Promise<Waiver[]> {
  const rows = await waiverRows(store.db, release.id, filter)
  const { findings } = await findingsFor(store, { snapshot: release.current, baseline: release.baseline })
  return rows.map(({ extent: stored, releaseId, ...row }) => {
    const extent = Extent.parse(stored)
    const { symbols, library = null, ...covers } = extent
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
      covers: { ...covers, library, symbolCount: symbols.length },
    }
  })
}
