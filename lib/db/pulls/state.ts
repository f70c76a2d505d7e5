import { Prisma, type PullState, type Source } from '../generated/client'
import type { Db } from '../store'
import { asJson, storable } from '../values'

export type { PullState }

type JsonField = 'indexes' | 'edition' | 'heldEdition' | 'fetchFailure'
export type StateChange = Partial<Omit<PullState, JsonField> & Record<JsonField, object | null>>
export type StatusChange = Partial<Source>

function stateData({
  indexes,
  edition,
  heldEdition,
  fetchFailure,
  ...rest
}: StateChange): Prisma.PullStateUpdateManyMutationInput {
  const json = (value: object | null | undefined): Prisma.InputJsonObject | typeof Prisma.DbNull | undefined =>
    value === null ? Prisma.DbNull : value && asJson(value)
  return {
    ...rest,
    indexes: indexes ? asJson(indexes) : undefined,
    edition: json(edition),
    heldEdition: json(heldEdition),
    fetchFailure: json(fetchFailure),
  }
}

export function findPullState(db: Db, name: string): Promise<PullState> {
  return db.pullState.findUniqueOrThrow({ where: { name } })
}

/** It is polled, so it leaves the cached indexes unread. */
export async function storedFetchFailure(db: Db, name: string): Promise<unknown> {
  return (await db.pullState.findUnique({ where: { name }, select: { fetchFailure: true } }))?.fetchFailure ?? null
}

export async function updatePullState(db: Db, name: string, change: StateChange): Promise<void> {
  await db.pullState.update({ where: { name }, data: stateData(change), select: { name: true } })
}

export async function updateStatus(db: Db, name: string, data: StatusChange): Promise<void> {
  await db.source.update({ where: { name }, data })
}

/** A late report changes nothing once the pull has ended. */
export async function storeProgress(db: Db, name: string, message: string): Promise<void> {
  await db.source.updateMany({ where: { name, status: 'pulling' }, data: { progress: storable(message) } })
}

export async function markDuePullsQueued(db: Db, names: string[]): Promise<void> {
  await db.source.updateMany({
    where: { name: { in: names }, nextPullAt: { lte: new Date() }, status: { notIn: ['queued', 'pulling'] } },
    data: { status: 'queued' },
  })
}
