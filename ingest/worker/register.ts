import { setPolicy } from '@/lib/use-cases/decisions'
import type { PrismaClient } from '@/lib/db/generated/client'
import { ensureRelease } from '@/lib/db/release-order'
import type { Db } from '@/lib/db/store'
import { reassessAfterChange } from '@/lib/use-cases/verdict-log'
import { write } from '@/lib/db/write'
import { dropJobs } from '@/lib/queue/jobs'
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
    // What is remembered of a source holds for one release only.
    const elsewhere = sources.map(({ name, type, distro, release }) => ({ name, NOT: { type, distro, release } }))
    const { count } = await transaction.source.deleteMany({ where: { OR: elsewhere } })
    for (const source of sources) await registerSource(transaction, source)
    const lastEventId = (await transaction.event.aggregate({ _max: { id: true } }))._max.id ?? 0
    await transaction.webhook.createMany({
      data: webhooks.map(({ name }) => ({ name, lastEventId })),
      skipDuplicates: true,
    })
    return count
  })
  if (moved > 0) await reassessAfterChange(store)
  for (const [distro, policy] of policies) await setPolicy(store, distro, policy)
}

async function registerSource(transaction: Db, source: Source): Promise<void> {
  const { name, type, distro, release, schedule } = source
  const known = await transaction.source.findUnique({ where: { name }, include: { state: true } })
  const { lastSuccessAt = null, nextPullAt = null } = known ?? {}
  const isDue = known?.state?.settings !== source.digest && (schedule !== null || lastSuccessAt !== null)
  const times = {
    schedule,
    nextPullAt: isDue ? new Date() : known?.schedule === schedule ? nextPullAt : schedule && nextRun(schedule),
    staleAt: schedule && lastSuccessAt && staleTime(schedule, lastSuccessAt),
  }
  await transaction.source.upsert({ where: { name }, create: { name, type, distro, release, ...times }, update: times })
  await transaction.pullState.createMany({ data: { name, settings: '' }, skipDuplicates: true })
}

/** Releases are ordered by their first ingest, and pulls end in any order, so each gets its place beforehand. */
export async function reserveReleases(db: PrismaClient, sources: Source[]): Promise<void> {
  const known = await db.release.findMany({ select: { name: true, distro: { select: { name: true } } } })
  const absent = sources.filter(
    ({ distro, release }) => !known.some((row) => row.name === release && row.distro.name === distro),
  )
  if (absent.length === 0) return
  await write(db, async (transaction) => {
    for (const { distro, release } of absent) await ensureRelease(transaction, distro, release)
  })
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
  const sources = await drop('source', await db.source.findMany(), config.sources)
  const webhooks = await drop('webhook', await db.webhook.findMany(), config.webhooks)
  if (sources.length + webhooks.length === 0) return
  await write(db, async (transaction) => {
    await transaction.source.deleteMany({ where: { name: { in: sources } } })
    await transaction.webhook.deleteMany({ where: { name: { in: webhooks } } })
  })
  await reassessAfterChange(store)
}
