import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { unlessAborted } from '@/lib/abort'
import type { Store } from '@/lib/db/store'
import { InputError, messageOf } from '@/lib/errors'
import { freeJobsOfTheDead, prepareQueue, runTasks, type Runner, type Tasks } from '@/lib/queue/runner'
import type { ScanLimits } from '../config'
import { withLocks, type Locks } from '@/lib/db/pulls/named-locks'
import { Scanners } from './scanner'

const RECONNECT_MS = 1_000
const FREE_JOBS_EVERY_MS = 5_000
const SHUTDOWN_MS = 1_500

export interface Reporter {
  log(message: string): void
  progress?(message: string): void
}

/** One unbroken stretch of work on the database. Its signal aborts when the stretch ends. */
export interface Session extends Reporter {
  store: Store
  locks: Locks
  scanners: Scanners
  signal: AbortSignal
  /** Takes jobs of these tasks from the queue, `concurrency` at a time. */
  serve(tasks: Tasks, concurrency: number): void
  /** Runs a chore now, and again after each pause. A failure is logged, and does not end it. */
  repeat(pauseMs: number, chore: () => Promise<unknown>): void
}

interface SessionOptions extends Reporter {
  signal: AbortSignal
  /** For how many seconds a lost database is waited for. */
  patience: number
  limits: ScanLimits
}

/** Runs `work` until it is done or stopped, from the start again whenever the database was lost. */
export async function inSessions(
  store: Store,
  { signal, patience, limits, ...reporter }: SessionOptions,
  work: (session: Session) => Promise<void>,
): Promise<void> {
  for (let lostAt: number | null = null; !signal.aborted; await sleep(RECONNECT_MS)) {
    let isOwnFault = false
    try {
      return await withLocks(store.url, signal, (locks) => {
        if (lostAt !== null) reporter.log('The database is back.')
        lostAt = null
        return runSession(store, locks, limits, reporter, work).catch(async (error: unknown) => {
          // With the connection intact, the fault is the work's own and would only come again.
          await locks.confirm()
          isOwnFault = true
          throw error
        })
      })
    } catch (error) {
      if (isOwnFault) throw error
      if (signal.aborted) return
      const cause = messageOf(error) || 'no answer'
      if (lostAt === null) reporter.log(`Waiting for the database: ${cause}`)
      lostAt ??= Date.now()
      if (Date.now() - lostAt > patience * 1000) {
        throw new InputError(`The database was lost, and did not come back within ${patience} seconds: ${cause}`)
      }
    }
  }
}

async function runSession(
  store: Store,
  locks: Locks,
  limits: ScanLimits,
  reporter: Reporter,
  work: (session: Session) => Promise<void>,
): Promise<void> {
  const { signal } = locks
  setMaxListeners(0, signal)
  const runners: Runner[] = []
  const session: Session = {
    ...reporter,
    store,
    locks,
    scanners: new Scanners(store, limits, signal),
    signal,
    serve(tasks, concurrency) {
      if (Object.keys(tasks).length === 0 || signal.aborted) return
      runners.push(runTasks(store, tasks, { concurrency, lock: locks.take }))
    },
    repeat: (pauseMs, chore) => void repeat(session, pauseMs, chore),
  }
  try {
    await unlessAborted(signal, prepareQueue(store))
    session.repeat(FREE_JOBS_EVERY_MS, () => freeJobsOfTheDead(store))
    await unlessAborted(signal, work(session))
  } finally {
    await Promise.race([
      Promise.allSettled(runners.map((runner) => runner.stop())),
      sleep(SHUTDOWN_MS, undefined, { ref: false }),
    ])
  }
}

async function repeat({ signal, log }: Session, pauseMs: number, chore: () => Promise<unknown>): Promise<void> {
  for (let reported = ''; !signal.aborted; await sleep(pauseMs, undefined, { ref: false })) {
    const fault = await chore().then(() => '', messageOf)
    if (fault && fault !== reported && !signal.aborted) log(fault)
    reported = fault
  }
}
