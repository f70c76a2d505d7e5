import { listEvents, type Event } from './events'
import type { Database, Db } from './store'

const BATCH = 500

/** A new webhook starts after the events that there are. */
export async function addWebhooks(transaction: Db, names: string[]): Promise<void> {
  const lastEventId = (await transaction.event.aggregate({ _max: { id: true } }))._max.id ?? 0
  await transaction.webhook.createMany({ data: names.map((name) => ({ name, lastEventId })), skipDuplicates: true })
}

export function webhookRows(db: Db): Promise<{ name: string }[]> {
  return db.webhook.findMany()
}

export async function deleteWebhooks(transaction: Db, names: string[]): Promise<void> {
  await transaction.webhook.deleteMany({ where: { name: { in: names } } })
}

/** Handles a webhook's new events in the transaction that moves its cursor, so none is lost or doubled. */
export async function consumeEvents(
  db: Database,
  name: string,
  handle: (transaction: Db, event: Event) => Promise<void>,
): Promise<void> {
  const count = await db.$transaction(async (transaction) => {
    const [cursor] = await transaction.$queryRaw<{ lastEventId: number }[]>`
      SELECT "lastEventId" FROM "Webhook"
      WHERE name = ${name} AND "lastEventId" < (SELECT max(id) FROM "Event") FOR UPDATE`
    if (!cursor) return 0
    const events = await listEvents(transaction, { after: cursor.lastEventId, take: BATCH })
    for (const event of events) await handle(transaction, event)
    await transaction.webhook.update({ where: { name }, data: { lastEventId: events.at(-1)?.id } })
    return events.length
  })
  if (count === BATCH) await consumeEvents(db, name, handle)
}
