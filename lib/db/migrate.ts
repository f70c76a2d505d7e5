import { hash, randomUUID } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import type pg from 'pg'
import { InputError } from '../errors'
import { packagePath } from '../paths'
import { LOCKS } from './locks'
import { OLDEST_POSTGRES } from './postgres/programs'
import { scrubUrlNames } from './scrub-url-names'

/** Prisma's own table, so that `prisma migrate` can take over where its engine can be downloaded. */
const HISTORY_TABLE = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz, migration_name varchar(255) NOT NULL,
  logs text, rolled_back_at timestamptz, started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0)`

/** What a migration does after its SQL, in the same transaction. */
const STEPS: Record<string, (client: pg.ClientBase) => Promise<void>> = { '20261227090100_url_names': scrubUrlNames }

/** Applies what is new in `prisma/migrations`, each file in a transaction of its own. */
export async function migrate(pool: pg.Pool): Promise<void> {
  const client = await pool.connect()
  try {
    const {
      rows: [server],
    } = await client.query<{ server_version: string }>('SHOW server_version')
    if (parseInt(server?.server_version ?? '') < OLDEST_POSTGRES) {
      throw new InputError(
        `Postgres ${OLDEST_POSTGRES} or later is needed, and the server is ${server?.server_version}`,
      )
    }
    await client.query('SELECT pg_advisory_lock($1)', [LOCKS.migrations])
    await client.query(HISTORY_TABLE)
    const history = await client.query<{ name: string }>(
      'SELECT migration_name AS name FROM _prisma_migrations WHERE finished_at IS NOT NULL',
    )
    const applied = history.rows.map(({ name }) => name)
    const known = readdirSync(packagePath('prisma', 'migrations'))
      .filter((name) => /^\d/.test(name))
      .sort()
    const unknown = applied.find((name) => !known.includes(name))
    if (unknown)
      throw new InputError(`The database was migrated by a newer rocm-health (${unknown}). Upgrade this one.`)
    for (const name of known.filter((each) => !applied.includes(each))) {
      const sql = readFileSync(packagePath('prisma', 'migrations', name, 'migration.sql'), 'utf8')
      await client.query('BEGIN')
      await client.query(sql)
      await STEPS[name]?.(client)
      await client.query(
        'INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count) VALUES ($1, $2, $3, now(), 1)',
        [randomUUID(), hash('sha256', sql), name],
      )
      await client.query('COMMIT')
    }
  } finally {
    // Closing the connection drops the lock, and rolls back a migration that failed.
    client.release(true)
  }
}
