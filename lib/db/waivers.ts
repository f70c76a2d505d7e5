import { groupBy } from '../collections'
import type { Extent } from '../verdict/findings'
import type { ActiveWaiver } from '../verdict/verdict'
import type { Waiver } from './generated/client'
import { fromJson, type Db } from './write'

export const WAIVER_STATES = ['active', 'expired', 'revoked'] as const

export function waiverState(waiver: Waiver): (typeof WAIVER_STATES)[number] {
  return waiver.revokedAt ? 'revoked' : waiver.expiresAt <= new Date() ? 'expired' : 'active'
}

/** The waivers in force, by release. */
export async function activeWaivers(db: Db, releaseIds: number[]): Promise<Map<number, ActiveWaiver[]>> {
  const rows = await db.waiver.findMany({
    where: { releaseId: { in: releaseIds }, revokedAt: null, expiresAt: { gt: new Date() } },
    orderBy: { id: 'desc' },
  })
  const waivers = rows.map((row) => ({
    ...row,
    extent: fromJson<Extent>(row.extent),
    expiresAt: row.expiresAt.toISOString(),
  }))
  return groupBy(waivers, ({ releaseId }) => releaseId)
}
