import { setTimeout as sleep } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { PrismaPg } from '@prisma/adapter-pg'
import type pg from 'pg'
import { once } from '../collections'
import { faultOf, messageOf } from '../errors'
import { dataFolder } from '../paths'
import type { Policy } from '../policy'
import type { Blob } from './blobs'
import { PrismaClient, type Prisma } from './generated/client'
import { migrate } from './migrate'
import { Pool } from './pool'
import { useEmbeddedServer } from './postgres/embedded'

/** Without a delay of its own, the first probe of a server that went silent would come after two hours. */
export const CONNECTION = { keepAlive: true, keepAliveInitialDelayMillis: 20_000, connectionTimeoutMillis: 30_000 }

const CLOSE_MS = 2_000

// V8 would optimise Prisma's WebAssembly after the first query, which takes more CPU than a short command does, and
// delays its exit. With about 50 times the default budget, it still optimises what a server runs often.
setFlagsFromString('--wasm-tiering-budget=100000000')

/** The client, inside a transaction or not. */
export type Db = Prisma.TransactionClient

/** The client outside a transaction, which can start one. */
export type Database = PrismaClient

/** A snapshot to judge against a baseline, each under its own policy. */
export interface AssessmentRequest {
  snapshot: { id: number; revision: number; policy: Policy; architecture?: string | undefined }
  baseline: { id: number; releaseId: number; revision: number; policy: Policy } | null
  /** With what the release's uploads broke, as its verdict has it. Otherwise only the two are compared. */
  withUploads?: boolean
}

/** An assessment as it is stored: its findings, and the drift of its libraries. */
export interface PackedAssessment {
  findings: Blob
  libraries: Blob
}

export interface Store {
  db: Database
  pool: pg.Pool
  url: string
  /** Which Postgres runs the embedded database. An external one has no such answer. */
  describeServer?(): Promise<string>
  /** Has another process work out an assessment and store it. The web server sets this, to stay free itself. */
  assessElsewhere?(request: AssessmentRequest): Promise<PackedAssessment>

  /** Tells the operator what is no part of a result. */
  log(lines: string | string[]): void
  close(): Promise<void>
}

/** Connects to `url`, or else to the embedded server of the data folder, and migrates the database. */
export async function openStore(
  url: string | undefined = process.env.DATABASE_URL,
  log: Store['log'] = console.error,
): Promise<Store> {
  const server = url ? { url, describe: undefined, release: async () => {} } : await useEmbeddedServer(dataFolder())
  const pool = new Pool({
    connectionString: server.url,
    max: 10,
    ...CONNECTION,
    options: '-c TimeZone=UTC',
  })
  const db = new PrismaClient({
    adapter: new PrismaPg(pool),
    transactionOptions: { maxWait: 60_000, timeout: 600_000 },
  })
  const close = once(async (): Promise<void> => {
    // Work that was given up may hold a connection for as long as it likes.
    const waited = new AbortController()
    const patience = sleep(CLOSE_MS, undefined, { signal: waited.signal })
    await Promise.race([db.$disconnect().then(() => pool.end()), patience]).finally(() => waited.abort())
    await server.release()
  })
  try {
    await migrate(pool)
  } catch (error) {
    await close()
    throw faultOf(error).kind ? error : new Error(`Could not open the database: ${messageOf(error)}`, { cause: error })
  }
  return { db, pool, url: server.url, describeServer: server.describe, log, close }
}
