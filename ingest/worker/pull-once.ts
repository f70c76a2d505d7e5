import { setTimeout as sleep } from 'node:timers/promises'
import { databaseTime } from '@/lib/db/instance'
import { reserveReleases } from '@/lib/db/release-order'
import type { Store } from '@/lib/db/store'
import { InputError } from '@/lib/errors'
import { jobsOf, type QueuedJob } from '@/lib/queue/jobs'
import { listed } from '@/lib/words'
import { catchUpFor } from '../catch-up'
import type { Config, Webhook } from '../config'
import type { Source } from '../sources/source'
import { pullSource, type Outcome } from './pull'
import { dropUnconfigured, register } from './register'
import { scanTasks } from './scan-jobs'
import { inSessions, type Reporter, type Session } from './session'
import { queueDeliveries, webhookTask, webhookTasks } from './webhooks'

/** Enough for Postgres to restart. A script that waits for the pull needs an answer in the end. */
const PATIENCE_SECONDS = 30

export interface PullOptions extends Reporter {
  config: Config
  /** The sources to pull. None means all. */
  names: string[]
  accept: boolean
  /** Drops the sources that the config does not list, as a worker does when it starts. */
  prune?: boolean
  jobs: number
  signal: AbortSignal
  report(source: Source, outcome: Outcome): void
}

/** Pulls sources in the config's order. Running workers help with the scans, and none is needed. */
export async function pullOnce(store: Store, options: PullOptions): Promise<void> {
  const { config, names, accept, prune, jobs, report, ...sessionOptions } = options
  const known = config.sources.map(({ name }) => name)
  const unknown = names.find((name) => !known.includes(name))
  if (unknown !== undefined) throw new InputError(`There is no source "${unknown}". The config has ${listed(known)}.`)
  const left = config.sources.filter(({ name }) => names.length === 0 || names.includes(name))

  await inSessions(
    store,
    { ...sessionOptions, limits: config.scanner, patience: PATIENCE_SECONDS },
    async (session) => {
      await register(session, config)
      if (prune) await dropUnconfigured(session, config)
      session.serve(scanTasks(session, left), jobs)
      for (const source of [...left]) {
        await reserveReleases(store.db, config.sources)
        const outcome = await pullSource(session, source, accept)
        if (outcome.status === 'done' && outcome.packages > 0)
          await catchUpFor(store, { distro: source.distro, release: source.release })
        report(source, outcome)
        left.shift()
      }
      await deliverOnce(session, config.webhooks)
    },
  )
}

/** A delivery that fails stays in the queue, for a worker or the next `pull`. */
async function deliverOnce(session: Session, hooks: Webhook[]): Promise<void> {
  const { db } = session.store
  for (const hook of hooks) await queueDeliveries(db, hook)
  const now = await databaseTime(db)
  session.serve(webhookTasks(session, hooks), 2)
  const isDue = ({ state, runAt }: QueuedJob): boolean => state !== 'failed' && runAt <= now
  while ((await jobsOf(db, hooks.map(webhookTask))).some(isDue)) await sleep(100, undefined, { signal: session.signal })
}
