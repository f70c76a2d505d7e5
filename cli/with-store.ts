import { openStore, type Store } from '@/lib/db/store'
import { writesOf } from '@/lib/db/write'
import { accountFor } from './failure'
import { log } from '@/lib/output/terminal'

/**
 * Runs a command's work on the database, whether or not a server is using it too. A signal ends it at once before
 * its commit. After that, it only skips the follow-up work, so that the command still says what it has stored.
 */
export async function withStore<T>(work: (store: Store) => Promise<T>): Promise<T> {
  const store = await openStore(undefined, log)
  const writes = writesOf(store.db)
  accountFor(writes)
  try {
    return await new Promise((resolve, reject) => {
      const stop = (): void => {
        writes.stop.abort(new Error('the command was stopped'))
        if (writes.state === 'none') reject(new Error('Stopped. Nothing stored has changed.'))
      }
      process.once('SIGINT', stop).once('SIGTERM', stop)
      work(store).then(resolve, reject)
    })
  } finally {
    await store.close()
    if (writes.stop.signal.aborted) leaveAbandonedWork()
  }
}

/** As `withStore`, for work that goes on until it is told to stop and then winds itself down. */
export async function untilStopped(work: (store: Store, signal: AbortSignal) => Promise<void>): Promise<void> {
  const stop = new AbortController()
  // `disconnect` reaches a child process whose parent was killed, unless that was while the child was loading.
  for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, () => stop.abort())
  if (process.send && !process.connected) return
  // A killed `npm start` tells its child nothing, which would keep the port from the next start.
  const parent = process.ppid
  if (process.env.npm_lifecycle_event === 'start')
    setInterval(() => process.ppid === parent || stop.abort(), 200).unref()
  const store = await openStore(undefined, log)
  try {
    await work(store, stop.signal)
  } finally {
    await store.close()
    if (process.connected) process.disconnect()
  }
}

/** A scan that was given up cannot be interrupted at every point, and must not keep the process alive. */
export function leaveAbandonedWork(): void {
  setTimeout(() => process.exit(), 200).unref()
}
