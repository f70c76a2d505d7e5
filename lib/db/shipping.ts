import type { Db } from './store'
import { storable } from './values'

/** Who marked a snapshot as shipped, and when. */
export interface ShipMark {
  at: Date
  by: string
}

export function markOf({
  shippedAt,
  shippedBy,
}: {
  shippedAt: Date | null
  shippedBy: string | null
}): ShipMark | null {
  return shippedAt && { at: shippedAt, by: shippedBy ?? '' }
}

/** Selects the snapshot whose mark counts, among a release's. */
export const LAST_SHIPPED = { where: { shippedAt: { not: null } }, orderBy: { id: 'desc' }, take: 1 } as const

/** Sets or clears a snapshot's mark. Later snapshots lose theirs, since the newest mark is the one that counts. */
export async function setShipMark(
  transaction: Db,
  snapshot: { id: number; releaseId: number },
  mark: ShipMark | null,
): Promise<void> {
  const { id, releaseId } = snapshot
  const none = { shippedAt: null, shippedBy: null }
  await transaction.snapshot.updateMany({ where: { releaseId, id: { gte: id }, shippedAt: { not: null } }, data: none })
  if (mark)
    await transaction.snapshot.update({
      where: { id },
      data: { shippedAt: mark.at, shippedBy: storable(mark.by) },
      select: { id: true },
    })
}
