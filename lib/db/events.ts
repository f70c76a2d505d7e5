import type { Db } from './store'
import { asJson, storable } from './values'

export const EVENT_TYPES = [
  'snapshot.published',
  'verdict.changed',
  'blocker.appeared',
  'warning.appeared',
  'waiver.created',
  'waiver.revoked',
  'policy.changed',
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
