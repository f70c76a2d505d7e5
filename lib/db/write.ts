import type { Prisma, PrismaClient } from './generated/client'

/** The client, inside a transaction or not. */
export type Db = Prisma.TransactionClient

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

/**
 * Runs a change that readers can see. Writers take turns, so event IDs are committed in order
 * and a cursor never skips one.
 */
export function write<T>(db: PrismaClient, change: (transaction: Db) => Promise<T>): Promise<T> {
  return db.$transaction(async (transaction) => {
    await transaction.instance.update({ where: { id: 1 }, data: { revision: { increment: 1 } } })
    return change(transaction)
  })
}

export async function recordEvents(transaction: Db, ...events: NewEvent[]): Promise<void> {
  await transaction.event.createMany({
    data: events.map((event) => ({ ...storable(event), data: asJson(event.data) })),
  })
}

/** Postgres text holds no NUL and no lone surrogate, and a package's text may. */
export function storable<T>(value: T): T {
  const clean = (_: string, field: unknown): unknown =>
    typeof field === 'string' ? field.replaceAll(/[\0\p{Cs}]/gu, '\ufffd') : field
  return JSON.parse(JSON.stringify(value, clean)) as T
}

export function asJson(value: object): Prisma.InputJsonObject {
  return storable(value) as Prisma.InputJsonObject
}

/** A JSON column as the type that was written to it. */
export function fromJson<T>(value: Prisma.JsonValue): T {
  return value as T
}
