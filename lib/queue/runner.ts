import { Logger, runMigrations, runTaskList, type Job, type Task } from 'graphile-worker'
import { once } from '../collections'
import type { Store } from '../db/store'

/** Each gets a job's payload, by the name of its task. A job that throws is tried again after a growing pause. */
export type Tasks = Record<string, (payload: unknown) => Promise<void>>

/** A failure after which the job's pause begins only at `notBefore`. */
export class RetryLater extends Error {
  constructor(
    message: string,
    readonly notBefore: Date,
  ) {
    super(message)
  }
}

export interface Runner {
  /** Takes no more jobs, and waits for those under way. */
  stop(): Promise<void>
}

interface RunnerOptions {
  concurrency: number
  /** Takes the advisory lock of this name for as long as the process is there to work. */
  lock(name: string): Promise<void>
}

/** Tasks report their own failures, in their own words. */
const logger = new Logger(() => () => undefined)

/** Makes the queue's tables, or brings them up to date. */
export function prepareQueue({ pool }: Store): Promise<void> {
  return runMigrations({ pgPool: pool, logger })
}

export function runTasks(store: Store, tasks: Tasks, { concurrency, lock }: RunnerOptions): Runner {
  // The queue prints a stack past its logger if a poll fails while it stops. The lost connection is reported anyway.
  console.trace = () => undefined
  const claim = once((): Promise<null> => lock(pool.id).then(() => null))
  const pool = runTaskList(
    {
      concurrency,
      logger,
      noHandleSignals: true,
      pollInterval: 500,
      // This is awaited before each job is taken, so none is taken until the pool can be seen to be alive.
      forbiddenFlags: () => Promise.resolve().then(claim),
      // Unless results are batched, one that cannot be written ends the process.
      preset: { worker: { completeJobBatchDelay: 0, failJobBatchDelay: 0 } },
    },
    Object.fromEntries(Object.entries(tasks).map(([name, run]) => [name, taskOf(store, run)])),
    store.pool,
  )
  return { stop: async () => void (await pool.gracefulShutdown()) }
}

function taskOf(store: Store, run: Tasks[string]): Task {
  return (payload, { job }) =>
    run(payload).catch((error: unknown) => {
      if (error instanceof RetryLater && job.attempts < job.max_attempts) return putOff(store, job, error)
      throw error
    })
}

/** The queue lets no one move a job that is running, so a copy takes over its attempts, its error and its pause. */
async function putOff({ db }: Store, job: Job, { message, notBefore }: RetryLater): Promise<void> {
  const runAt = new Date(notBefore.getTime() + Math.exp(Math.min(job.attempts, 10)) * 1000)
  await db.$transaction(async (transaction) => {
    const [copy] = await transaction.$queryRaw<{ id: bigint }[]>`
      SELECT id FROM graphile_worker.add_job(${job.task_identifier}::text, ${JSON.stringify(job.payload)}::json,
        max_attempts => ${job.max_attempts}::int)`
    await transaction.$executeRaw`
      SELECT graphile_worker.permanently_fail_jobs(ARRAY[${copy?.id}::bigint], ${message}::text)`
    await transaction.$executeRaw`
      SELECT graphile_worker.reschedule_jobs(ARRAY[${copy?.id}::bigint], run_at => ${runAt}::timestamptz,
        attempts => ${job.attempts}::int)`
  })
}

/** Frees the jobs of runners whose lock is gone. The queue would keep them for four hours. */
export async function freeJobsOfTheDead({ pool }: Store): Promise<void> {
  await pool.query(`
    SELECT graphile_worker.force_unlock_workers(array_agg(locked_by))
    FROM (SELECT DISTINCT locked_by FROM graphile_worker.jobs WHERE locked_by IS NOT NULL OFFSET 0) AS pools
    WHERE pg_try_advisory_xact_lock(hashtextextended(locked_by, 0))`)
}
