import type { Event } from './generated/client'
import type { Db } from './store'
import { asJson, storable } from './values'

export type { Event }

export const EVENT_TYPES = [
  'snapshot.published',
  'verdict.changed',
  'blocker.appeared',
  'warning.appeared',
  'waiver.created',
  'waiver.revoked',
  'policy.changed',
  'release.shipped',
  'release.unshipped',
  'release.removed',
] as const

export interface NewEvent {
  type: (typeof EVENT_TYPES)[number]
  distro: string
  release: string | null
  message: string
  data: object
}

export async function recordEvents(transaction: Db, ...events: NewEvent[]): Promise<void> {
  await transaction.event.createMany({
    data: events.map((event) => ({ ...storable(event), data: asJson(event.data) })),
  })
}

interface EventFilter {
  distro?: string
  release?: string
  types?: string[]
  after?: number
  take: number
}

export function listEvents(
  db: Db,
  { distro, release, types, after, take }: EventFilter,
  order: 'asc' | 'desc' = 'asc',
): Promise<Event[]> {
  return db.event.findMany({
    where: { distro, release, type: { in: types }, id: { gt: after } },
    orderBy: { id: order },
    take,
  })
}
