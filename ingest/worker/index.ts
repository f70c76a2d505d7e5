import { once } from 'node:events'
import { unlessAborted } from '@/lib/abort'
import { reserveReleases } from '@/lib/db/release-order'
import { updateSearchIndex } from '@/lib/db/search-index'
import { newestSnapshotId } from '@/lib/db/snapshot-history'
import type { Store } from '@/lib/db/store'
import { messageOf } from '@/lib/errors'
import { pullTask } from '@/lib/queue/pulls'
import type { Tasks } from '@/lib/queue/runner'
import { reassess } from '@/lib/use-cases/verdict-log'
import { DEFAULT_SCAN_LIMITS, type Config } from '../config'
import type { Source } from '../sources/source'
import { describeOutcome, pullSource } from './pull'
import { dropUnconfigured, register } from './register'
import { scanTasks } from './scan-jobs'
import { schedulePulls } from './scheduler'
import { inSessions, type Reporter, type Session } from './session'
import { keepCatchingUp, keepTidy } from './upkeep'
import { queueDeliveries, webhookTasks } from './webhooks'

/** A pull spends most of its time waiting for scans. */
const PULLS_AT_ONCE = 3
const REASSESS_EVERY_MS = 60_000
const LOOK_FOR_NEWS_EVERY_MS = 1_000

export interface WorkerOptions extends Reporter {
  /** Without one, the worker only does upkeep. */
  config: Config | null
  /** How many packages are downloaded and scanned at once. */
  jobs: number
  signal: AbortSignal
}

/** Works until `signal` aborts. */
export function runWorker(store: Store, { config, jobs, signal, log }: WorkerOptions): Promise<void> {
  const limits = config?.scanner ?? DEFAULT_SCAN_LIMITS
  return inSessions(store, { signal, log, limits, patience: Infinity }, async (session) => {
    if (config) await serveConfig(session, config, jobs)
    session.repeat(REASSESS_EVERY_MS, () => reassess(store))
    keepCatchingUp(session)
    keepSearchIndex(session)
    keepTidy(session, config?.retention ?? null)
    await once(session.signal, 'abort')
  })
}

async function serveConfig(session: Session, config: Config, jobs: number): Promise<void> {
  const { sources, webhooks } = config
  await register(session, config)
  await dropUnconfigured(session, config)
  session.serve(pullTasks(session, sources), PULLS_AT_ONCE)
  session.serve(scanTasks(session, sources), jobs)
  session.serve(webhookTasks(session, webhooks), 2)
  schedulePulls(session, sources)
  for (const hook of webhooks) session.repeat(LOOK_FOR_NEWS_EVERY_MS, () => queueDeliveries(session.store.db, hook))
}

/** A pull that is cut off stays marked as under way, and the next worker to see that queues it again. */
function pullTasks(session: Session, sources: Source[]): Tasks {
  const task = (source: Source) => async (): Promise<void> => {
    try {
      await reserveReleases(session.store.db, sources)
      const outcome = await unlessAborted(session.signal, pullSource(session, source))
      session.log(`${source.name}: ${describeOutcome(outcome)}`)
    } catch (error) {
      if (!session.signal.aborted) session.log(`${source.name}: ${messageOf(error)}`)
    }
  }
  return Object.fromEntries(sources.map((source) => [pullTask(source.name), task(source)]))
}

/** It goes by the newest snapshot, since uploads and `ingest` publish from other processes. */
function keepSearchIndex({ store: { db }, signal, repeat }: Session): void {
  let indexedUpTo: number | null | undefined
  repeat(LOOK_FOR_NEWS_EVERY_MS, async () => {
    const newest = await newestSnapshotId(db)
    if (newest !== indexedUpTo) await updateSearchIndex(db, { signal })
    indexedUpTo = newest
  })
}
