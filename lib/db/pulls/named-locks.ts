import pg from 'pg'
import { unlessAborted } from '../../abort'
import { CONNECTION } from '../store'

/** The server then notices within a minute that a machine is gone, and drops its locks. */
const KEEPALIVES = 'SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3'

/** Advisory locks by name. They last as long as their connection, so a killed process holds none. */
export interface Locks {
  /** Aborts when the work is told to stop, or when the locks are lost. */
  signal: AbortSignal
  /** Waits until no other connection holds it. */
  take(name: string): Promise<void>
  share(name: string): Promise<void>
  /** Whether no other connection holds it. */
  isFree(name: string): Promise<boolean>
  /** Throws if the locks are lost. */
  confirm(): Promise<void>
}

export async function withLocks<T>(url: string, stop: AbortSignal, work: (locks: Locks) => Promise<T>): Promise<T> {
  stop.throwIfAborted()
  const ended = new AbortController()
  const passOn = (): void => ended.abort(stop.reason)
  stop.addEventListener('abort', passOn)
  const client = new pg.Client({ connectionString: url, ...CONNECTION })
  client.on('error', () => ended.abort(new Error('The connection to the database was lost')))
  let previous: Promise<unknown> = Promise.resolve()
  /** A connection runs one query at a time. */
  const ask = async (sql: string, ...values: string[]): Promise<unknown> => {
    const answer = previous.then(() => client.query<{ answer: unknown }>(sql, values))
    previous = answer.catch(() => undefined)
    return (await unlessAborted(ended.signal, answer)).rows?.[0]?.answer
  }
  const call = (lockFunction: string, name: string): Promise<unknown> =>
    ask(`SELECT ${lockFunction}(hashtextextended($1, 0)) AS answer`, name)
  try {
    await unlessAborted(ended.signal, client.connect())
    await ask(KEEPALIVES)
    return await work({
      signal: ended.signal,
      take: async (name) => void (await call('pg_advisory_lock', name)),
      share: async (name) => void (await call('pg_advisory_lock_shared', name)),
      isFree: async (name) => Boolean(await call('pg_try_advisory_xact_lock', name)),
      confirm: async () => void (await ask('SELECT')),
    })
  } finally {
    stop.removeEventListener('abort', passOn)
    ended.abort()
    await client.end()
  }
}
