import { openStore, type Store } from '@/lib/db/store'
import { EXIT } from './output'

/** Runs a command's work on the database, whether or not a server is using it too. */
export async function withStore<T>(work: (store: Store) => Promise<T>): Promise<T> {
  const store = await openStore()
  const release = (): void => void store.close().finally(() => process.exit(EXIT.error))
  process.once('SIGINT', release).once('SIGTERM', release)
  try {
    return await work(store)
  } finally {
    await store.close()
  }
}

/** As `withStore`, for work that goes on until it is told to stop and then winds itself down. */
export async function untilStopped(work: (store: Store, signal: AbortSignal) => Promise<void>): Promise<void> {
  const stop = new AbortController()
  // `disconnect` reaches a child process whose parent was killed.
  for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, () => stop.abort())
  // A killed `npm start` tells its child nothing, which would keep the port from the next start.
  const parent = process.ppid
  if (process.env.npm_lifecycle_event === 'start')
    setInterval(() => process.ppid === parent || stop.abort(), 200).unref()
  const store = await openStore()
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
