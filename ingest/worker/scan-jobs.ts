import { setTimeout as sleep } from 'node:timers/promises'
import { withLocks } from '@/lib/db/pulls/named-locks'
import { storedFetchFailure, updatePullState } from '@/lib/db/pulls/state'
import { sourceRows } from '@/lib/db/sources'
import { messageOf, NotFoundError } from '@/lib/errors'
import { SCANNER_VERSION } from '@/lib/facts'
import { addJob, dropJobs, jobsOf } from '@/lib/queue/jobs'
import type { Tasks } from '@/lib/queue/runner'
import type { Item, Source } from '../sources/source'
import { HttpError } from '../sources/transport/http'
import { failureOf, Failure } from './failure'
import { recorded } from './scan-records'
import type { Session } from './session'
import { progressReporter } from './status'

const POLL_MS = 200
/** A job uses up an attempt only when its worker dies, so this ends a pull that no worker lives through. */
const MOST_DEATHS = 5

/** Workers with another scanner version leave these jobs alone. */
function scanTask(source: Source): string {
  return `scan:${source.name}:${SCANNER_VERSION}`
}

/** The tasks that fetch and scan one item. They never throw: the pull that waits sees what is done and what failed. */
export function scanTasks(session: Session, sources: Source[]): Tasks {
  const task = (source: Source) => (item: unknown) =>
    runScanJob(session, source, item as Item).catch((error: unknown) => {
      if (!session.signal.aborted) session.log(`${source.name}: ${messageOf(error)}`)
    })
  return Object.fromEntries(sources.map((source) => [scanTask(source), task(source)]))
}

async function runScanJob(session: Session, source: Source, item: Item): Promise<void> {
  const { db, url } = session.store
  await withLocks(url, session.signal, async (locks) => {
    // Two sources can list one package.
    await locks.take(item.lock ?? item.key)
    if ((await fetchFailure(session, source)) || (await recorded(db, item))) return
    const { signal } = locks
    const [status] = await sourceRows(db, { name: source.name })
    if (!status) throw new NotFoundError(`There is no source "${source.name}"`)
    const progress = progressReporter(session, source, signal, status.rescanning)
    try {
      await session.scanners.run(source, { kind: 'fetch', item }, { signal, progress })
    } catch (error) {
      await locks.confirm()
      await updatePullState(db, source.name, { fetchFailure: failureOf(error) })
    }
  })
}

async function fetchFailure({ store }: Session, { name }: Source): Promise<Failure | null> {
  return Failure.nullable().parse(await storedFetchFailure(store.db, name))
}

/** Has every worker that knows the source scan the items, and waits until all are recorded or one cannot be fetched. */
export async function scanThroughQueue(
  session: Session,
  source: Source,
  items: Item[],
  onProgress: (left: number) => Promise<void>,
): Promise<void> {
  const { db } = session.store
  const task = scanTask(source)
  const jobKey = (item: Item): string => `${task}:${item.key}`
  await updatePullState(db, source.name, { fetchFailure: null })
  for (let pending = items; pending.length > 0; await sleep(POLL_MS, undefined, { signal: session.signal })) {
    const jobs = new Map((await jobsOf(db, [task])).map(({ key, state }) => [key, state]))
    const fatal = pending.find((item) => jobs.get(jobKey(item)) === 'failed')
    const failure = fatal
      ? { cause: `${fatal.file}: a worker died each of the ${MOST_DEATHS} times that it was scanned`, notBefore: 0 }
      : await fetchFailure(session, source)
    if (failure) {
      await dropJobs(db, task)
      throw new HttpError(failure.cause, null, failure.notBefore)
    }
    const left: Item[] = []
    for (const item of pending) {
      const isQueued = jobs.has(jobKey(item))
      if (!isQueued && (await recorded(db, item))) continue
      left.push(item)
      if (!isQueued) await addJob(db, { task, payload: item, key: jobKey(item), mostAttempts: MOST_DEATHS })
    }
    if (left.length < pending.length) await onProgress(left.length)
    if (left.length === 0) return
    pending = left
  }
}
