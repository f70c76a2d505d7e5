import { deleteMovedSources, deleteSources, lookUpSource, upsertSource } from '@/lib/db/pulls/registration'
import { sourceRows } from '@/lib/db/sources'
import type { Db } from '@/lib/db/store'
import { addWebhooks, deleteWebhooks, webhookRows } from '@/lib/db/webhooks'
import { write } from '@/lib/db/write'
import { dropJobs } from '@/lib/queue/jobs'
import { setPolicy } from '@/lib/use-cases/decisions'
import { reassessAfterChange } from '@/lib/use-cases/verdict-log'
import type { Config } from '../config'
import { nextRun, staleTime } from '../sources/schedule'
import type { Source } from '../sources/source'
import type { Session } from './session'

const TASKS_OF = { source: ['pull', 'scan'], webhook: ['webhook'] }

/** Makes the config's policies, sources and webhooks known, and marks them as in use for as long as the session lasts. */
export async function register({ store, locks }: Session, { policies, sources, webhooks }: Config): Promise<void> {
  for (const { name } of sources) await locks.share(`source:${name}`)
  for (const { name } of webhooks) await locks.share(`webhook:${name}`)
  const moved = await write(store.db, async (transaction) => {
    const count = await deleteMovedSources(transaction, sources)
    for (const source of sources) await registerSource(transaction, source)
    await addWebhooks(
      transaction,
      webhooks.map(({ name }) => name),
    )
    return count
  })
  if (moved > 0) await reassessAfterChange(store)
  for (const [distro, policy] of policies) await setPolicy(store, distro, policy)
}

async function registerSource(transaction: Db, source: Source): Promise<void> {
  const { name, type, distro, release, schedule } = source
  const known = await lookUpSource(transaction, name)
  const { lastSuccessAt = null, nextPullAt = null } = known ?? {}
  const isDue = known?.state?.settings !== source.digest && (schedule !== null || lastSuccessAt !== null)
  const scheduled = known?.schedule === schedule ? nextPullAt : schedule ? nextRun(schedule) : null
  const times = {
    schedule,
    nextPullAt: isDue ? new Date() : scheduled,
    staleAt: schedule && lastSuccessAt ? staleTime(schedule, lastSuccessAt) : null,
  }
  await upsertSource(transaction, { name, type, distro, release }, times)
}

/** Drops the sources and webhooks that no running worker's config holds. What they published stays. */
export async function dropUnconfigured({ store, locks }: Session, config: Config): Promise<void> {
  const { db } = store
  const drop = async (
    kind: 'source' | 'webhook',
    rows: { name: string }[],
    kept: { name: string }[],
  ): Promise<string[]> => {
    const names: string[] = []
    for (const { name } of rows) {
      if (!kept.some((each) => each.name === name) && (await locks.isFree(`${kind}:${name}`))) names.push(name)
    }
    for (const name of names) for (const task of TASKS_OF[kind]) await dropJobs(db, `${task}:${name}`)
    return names
  }
  const sources = await drop('source', await sourceRows(db), config.sources)
  const webhooks = await drop('webhook', await webhookRows(db), config.webhooks)
  if (sources.length + webhooks.length === 0) return
  await write(db, async (transaction) => {
    await deleteSources(transaction, sources)
    await deleteWebhooks(transaction, webhooks)
  })
  await reassessAfterChange(store)
}
