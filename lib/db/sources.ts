import { NotFoundError } from '../errors'
import type { PrismaClient } from './generated/client'
import type { Db } from './store'

export interface Job {
  id: number
  task: string
  source: string | null
  state: 'waiting' | 'running' | 'retrying' | 'failed'
  attempts: number
  runAt: Date
  error: string | null
}

/** Each source has tasks of its own, so that a worker is handed only what its config file lets it fetch. */
export function pullTask(source: string): string {
  return `pull:${source}`
}

/** The queue's tables are made by the first worker, which also takes up the sources that are marked as queued. */
async function hasQueue(db: Db): Promise<boolean> {
  const [row] = await db.$queryRaw<
    { found: boolean }[]
  >`SELECT to_regclass('graphile_worker.jobs') IS NOT NULL AS found`
  return Boolean(row?.found)
}

/** Queues a pull, unless one is waiting already. `accept` lets it publish the index that is held back. */
export async function requestPull(db: PrismaClient, name: string, options: { accept?: boolean } = {}): Promise<void> {
  await db.$transaction(async (transaction) => {
    // The row's lock puts requests in order, so that only the first adds a job.
    const found = await transaction.$executeRaw`
      UPDATE "Source" SET status = CASE status WHEN 'pulling' THEN status ELSE 'queued' END WHERE name = ${name}`
    if (found === 0) throw new NotFoundError(`There is no source "${name}"`)
    if (options.accept) {
      await transaction.pullState.updateMany({ where: { name, heldPackages: { not: null } }, data: { accepted: true } })
    }
    if (!(await hasQueue(transaction))) return
    const task = pullTask(name)
    await transaction.$executeRaw`
      SELECT graphile_worker.add_job(${task}::text, queue_name => ${task}::text) WHERE NOT EXISTS (
        SELECT FROM graphile_worker.jobs
        WHERE task_identifier = ${task} AND locked_at IS NULL AND attempts < max_attempts)`
  })
}

/** The jobs that are not done, oldest first. */
export async function listJobs(db: Db, { after = 0, limit }: { after?: number; limit: number }): Promise<Job[]> {
  if (!(await hasQueue(db))) return []
  return db.$queryRaw<Job[]>`
    SELECT id::float8, split_part(task_identifier, ':', 1) AS task,
      CASE WHEN task_identifier NOT LIKE 'webhook:%' THEN split_part(task_identifier, ':', 2) END AS source,
      CASE WHEN locked_at IS NOT NULL THEN 'running' WHEN attempts >= max_attempts THEN 'failed'
        WHEN attempts > 0 THEN 'retrying' ELSE 'waiting' END AS state,
      attempts::int, run_at AS "runAt", last_error AS error
    FROM graphile_worker.jobs WHERE id > ${after}::bigint ORDER BY jobs.id LIMIT ${limit}`
}
