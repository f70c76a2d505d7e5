import { isTensileKernel } from '../facts/cxx-names'
import { contentHash } from '../facts/fact-set'
import type { SetRole } from '../facts'
import { distinct } from '../collections'
import { demangle } from '../demangle'
import type { Prisma, PrismaClient } from './generated/client'
import { LOCKS } from './locks'
import { namesIn } from './packed-sets'
import type { Db } from './store'
import { storable } from './values'
import { write } from './write'

/**
 * Tensile's kernel names run to 700 characters of tuning parameters, and there are hundreds of thousands.
 * Indexing only their start keeps the index small; a longer query is looked up by its own start.
 */
export const INDEXED_LENGTH = 64
const BATCH = 2_000
/** Compressed. Most lists are small, and a transaction for each would cost more than their names. */
const GROUP_BYTES = 200_000

export function pendingLists(
  roles: SetRole[] = ['exports', 'imports', 'kernels'],
  buildHashes?: string[],
): Prisma.NameListWhereInput {
  const build = buildHashes && { hash: { in: buildHashes } }
  return { indexed: false, sets: { some: { uses: { some: { role: { in: roles }, build } } } } }
}

export interface IndexOptions {
  /** Index only these builds' names. */
  buildHashes?: string[]
  signal?: AbortSignal
}

interface Stage {
  roles: SetRole[]
  longestName: number
  only?: Prisma.NameListWhereInput
}

/**
 * The cost of a name grows with its length. The short ones, which people type, are a small part of the symbols' text, and
 * share their lists with templates that take minutes.
 */
export const SHORT_NAMES: Stage = {
  roles: ['exports', 'imports'],
  longestName: 64,
  only: { nameIds: { equals: null } },
}
const STAGES: Stage[] = [
  SHORT_NAMES,
  { roles: ['exports', 'imports'], longestName: Infinity },
  { roles: ['kernels'], longestName: Infinity },
]

/** Adds the names that are not yet searchable. It can be stopped and run again at any point. */
export function updateSearchIndex(db: PrismaClient, options: IndexOptions = {}): Promise<void> {
  return index(db, STAGES, options)
}

export function indexShortNames(db: PrismaClient): Promise<void> {
  return index(db, [SHORT_NAMES], {})
}

async function index(db: PrismaClient, stages: Stage[], { buildHashes, signal }: IndexOptions): Promise<void> {
  for (const { roles, longestName, only } of stages) {
    const where = { ...pendingLists(roles, buildHashes), ...only }
    const pending = await db.nameList.findMany({ where, select: { hash: true } })
    for (const hashes of await grouped(db, pending)) {
      if (signal?.aborted) return
      // Another process may have done these meanwhile, and now hold the lock for a slower stage.
      if ((await db.nameList.count({ where: { ...where, hash: { in: hashes } } })) === 0) continue
      await db.$transaction((transaction) => indexLists(transaction, hashes, longestName))
    }
    if (pending.length === 0) continue
    await db.$executeRaw`SELECT gin_clean_pending_list('"Name_search_idx"'), gin_clean_pending_list('"NameList_nameIds_idx"')`
    // An empty change, so that cached search answers are dropped.
    await write(db, async () => {})
  }
}

async function grouped(db: Db, lists: { hash: string }[]): Promise<string[][]> {
  const rows = await db.$queryRaw<{ hashes: string[] }[]>`
    SELECT array_agg(hash) AS hashes FROM (
      SELECT hash, sum(length(data)) OVER (ORDER BY length(data), hash) / ${GROUP_BYTES}::int AS part
      FROM "NameList" WHERE hash = ANY (${lists.map(({ hash }) => hash)}::text[])) AS sized
    GROUP BY part ORDER BY part`
  return rows.map(({ hashes }) => hashes)
}

/** A list with longer names stays pending, and its short ones can be found meanwhile. */
async function indexLists(transaction: Db, hashes: string[], longestName: number): Promise<void> {
  await transaction.$executeRaw`SELECT pg_advisory_xact_lock(${LOCKS.searchIndex})`
  const rows = await transaction.nameList.findMany({
    where: { hash: { in: hashes }, indexed: false },
    select: { hash: true, data: true },
  })
  const lists = rows.map(({ hash, data }) => {
    const all = namesIn(data)
    const due = all.filter((name) => name.length <= longestName)
    return { hash, indexed: due.length === all.length, names: storable(due) }
  })
  const names = distinct(lists.flatMap((list) => list.names))
  const digests = names.map(contentHash)
  const absent = await transaction.$queryRaw<{ at: number }[]>`
    SELECT at::int - 1 AS at FROM unnest(${digests}::uuid[]) WITH ORDINALITY AS given (digest, at)
    WHERE NOT EXISTS (SELECT FROM "Name" WHERE "Name".digest = given.digest)`
  for (let start = 0; start < absent.length; start += BATCH) {
    await insertNames(
      transaction,
      absent.slice(start, start + BATCH).map(({ at }) => names[at] as string),
    )
  }
  const digestOf = new Map(names.map((name, at) => [name, digests[at]]))
  const updates = lists.map(({ names: own, ...list }) => ({ ...list, digests: own.map((name) => digestOf.get(name)) }))
  await transaction.$executeRaw`
    UPDATE "NameList" SET indexed = given.indexed,
      "nameIds" = ARRAY(SELECT id FROM "Name" WHERE digest = ANY (given.digests))
    FROM json_to_recordset(${JSON.stringify(updates)}::json) AS given (hash text, indexed boolean, digests uuid[])
    WHERE "NameList".hash = given.hash`
}

async function insertNames(transaction: Db, names: string[]): Promise<void> {
  const readable = await demangle(names)
  const rows = names.map((name) => {
    const demangled = readable.get(name) ?? null
    const search = isTensileKernel(name) ? name.slice(0, INDEXED_LENGTH) : `${name}\n${demangled ?? ''}`
    return { digest: contentHash(name), name, demangled, search: search.toLowerCase() }
  })
  await transaction.$executeRaw`
    INSERT INTO "Name" (digest, name, demangled, search)
    SELECT * FROM json_to_recordset(${JSON.stringify(rows)}::json) AS given (digest uuid, name text, demangled text, search text)`
}
