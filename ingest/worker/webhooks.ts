import { createHmac } from 'node:crypto'
import { z } from 'zod'
import type { Event } from '@/lib/db/events'
import { isSample } from '@/lib/db/sample'
import type { Database, Db, Store } from '@/lib/db/store'
import { consumeEvents } from '@/lib/db/webhooks'
import { messageOf } from '@/lib/errors'
import { addJob } from '@/lib/queue/jobs'
import { RetryLater, type Tasks } from '@/lib/queue/runner'
import { digestOf } from '@/lib/views/digest'
import type { Webhook } from '../config'
import { HttpError, send } from '../sources/transport/http'
import type { Session } from './session'

const TIMEOUT_SECONDS = 15

export function webhookTask({ name }: Webhook): string {
  return `webhook:${name}`
}

export function queueDeliveries(db: Database, hook: Webhook): Promise<void> {
  return consumeEvents(db, hook.name, async (transaction, event) => {
    if (await isWanted(transaction, hook, event)) await addJob(transaction, { task: webhookTask(hook), payload: event })
  })
}

function snapshotOf({ data }: Event): number {
  return z.object({ snapshotId: z.number().default(0) }).parse(data).snapshotId
}

/** The sample's verdicts are no news. */
async function isWanted(db: Db, { events, distros }: Webhook, event: Event): Promise<boolean> {
  const { type, distro } = event
  if (!events.some((each) => each === type) || (distros && !distros.includes(distro))) return false
  return !(await isSample(db, snapshotOf(event)))
}

/** A delivery that throws is tried again by the queue, with a growing pause. */
export function webhookTasks(session: Session, hooks: Webhook[]): Tasks {
  const task = (hook: Webhook) => (event: unknown) =>
    deliver(session, hook, event as Event).catch((error: unknown) => {
      if (!session.signal.aborted) session.log(messageOf(error))
      const asksForPause = error instanceof HttpError && error.notBefore > Date.now()
      throw asksForPause ? new RetryLater(error.message, new Date(error.notBefore)) : error
    })
  return Object.fromEntries(hooks.map((hook) => [webhookTask(hook), task(hook)]))
}

/** It goes by the event, since a job may have been queued before the hook's format changed. */
async function contentOf(store: Store, { publicUrl }: Webhook, event: Event): Promise<object | null> {
  if (event.type !== 'snapshot.published') return event
  return publicUrl ? digestOf(store, snapshotOf(event), publicUrl) : null
}

async function deliver({ store, signal }: Session, hook: Webhook, event: Event): Promise<void> {
  const { name, url, secret } = hook
  const content = await contentOf(store, hook, event)
  if (!content) return
  const body = JSON.stringify(content)
  const headers = {
    'content-type': 'application/json',
    'x-rocm-health-event': event.type,
    'x-rocm-health-delivery': String(event.id),
    ...(secret && { 'x-rocm-health-signature': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}` }),
  }
  const request = { url: new URL(url), label: `Webhook ${name}`, headers, body, timeout: TIMEOUT_SECONDS, signal }
  await send(request, async () => undefined)
}
