import { groupBy } from '../collections'
import { NotFoundError } from '../errors'
import { contentHash } from '../facts/fact-set'
import type { PackageNames } from '../release/attribution'
import { readSearch, readSearches, SHORTEST_SUBSTRING, spells, unspaced } from '../search-text'
import type { PrismaClient } from './generated/client'
import { namesIn } from './packed-sets'
import { INDEXED_LENGTH, pendingLists, SHORT_NAMES } from './search-index'
import type { Db } from './store'

export interface NameRow {
  id: number
  name: string
  demangled: string | null
}

type Match = NameRow & { length: number }

/** A set of a build that holds a name. */
export interface NameUse extends PackageNames {
  buildId: number
  version: string
  role: 'exports' | 'imports' | 'kernels'
  owner: string
  targets: string[]
}

/** The planner cannot tell how rare a trigram or an ID is, and a scan of either table reads hundreds of megabytes. */
function byIndex<T>(db: PrismaClient, query: (transaction: Db) => Promise<T>): Promise<T> {
  return db.$transaction(async (transaction) => {
    await transaction.$executeRaw`SET LOCAL enable_seqscan = off`
    return query(transaction)
  })
}

/** A pattern for some texts in order, with anything between them. */
function containing(...texts: string[]): string {
  return `%${texts.map((text) => text.replaceAll(/[\\%_]/g, '\\$&')).join('%')}%`
}

/** The parts of some text that no spacing can split. Only these keywords stand beside another word in a C++ type. */
function wordsOf(text: string): string[] {
  return /^\w+$/.test(text) ? [text] : text.split(/\s+|(\W|unsigned|signed|long|const|volatile)/).filter(Boolean)
}

export function findName(db: Db, name: string): Promise<NameRow | null> {
  return db.name.findUnique({
    where: { digest: contentHash(name) },
    select: { id: true, name: true, demangled: true },
  })
}

/** Names that hold the query in either spelling and with any spacing, shortest first, which puts an exact match at the top. */
export async function searchNames(db: PrismaClient, query: string, after: number[], limit: number): Promise<Match[]> {
  const found = new Map<number, Match>()
  for (const { name } of readSearches(query))
    for (const row of await namesHolding(db, name, after, limit)) found.set(row.id, row)
  return [...found.values()].sort((a, b) => a.length - b.length || a.id - b.id).slice(0, limit)
}

/** The name that a text spells in full, mangled or not. */
export async function findSpelled(db: PrismaClient, text: string): Promise<NameRow | null> {
  const { name } = readSearch(text)
  return (await findName(db, name)) ?? (await namesHolding(db, name, [], 10)).find((row) => spells(name, row)) ?? null
}

async function namesHolding(db: PrismaClient, text: string, after: number[], limit: number): Promise<Match[]> {
  if (text.length < SHORTEST_SUBSTRING) {
    const exact = after.length === 0 && (await findName(db, text))
    return exact ? [{ ...exact, length: text.length }] : []
  }
  const start = containing(...wordsOf(text.toLowerCase().slice(0, INDEXED_LENGTH)))
  const whole = containing(unspaced(text))
  const [length = 0, id = 0] = after
  return byIndex(
    db,
    (transaction) => transaction.$queryRaw`
    SELECT id, name, demangled, octet_length(name) AS length FROM "Name"
    WHERE search LIKE ${start} AND (${start === whole.toLowerCase()}
        OR replace(name, ' ', '') ILIKE ${whole} OR replace(demangled, ' ', '') ILIKE ${whole})
      AND (octet_length(name), id) > (${length}::int, ${id}::int)
    ORDER BY length, id LIMIT ${limit}`,
  )
}

export async function usesOfNames(db: PrismaClient, nameIds: number[]): Promise<(NameUse & { nameId: number })[]> {
  if (nameIds.length === 0) return []
  return byIndex(
    db,
    (transaction) => transaction.$queryRaw`
    WITH held AS MATERIALIZED (
      SELECT given.id, list.hash FROM unnest(${nameIds}::int[]) AS given (id),
      LATERAL (SELECT hash FROM "NameList" WHERE "nameIds" @> ARRAY[given.id] OFFSET 0) AS list)
    SELECT held.id AS "nameId", b.id AS "buildId", b.name, b.format, b.source, b.version, use.role, use.owner,
      array_remove(array_agg(DISTINCT use.target), NULL) AS targets
    FROM held JOIN "FactSet" set ON set."namesHash" = held.hash JOIN "SetUse" use ON use."setHash" = set.hash JOIN "Build" b ON b.id = use."buildId"
    WHERE use.role IN ('exports', 'imports', 'kernels') GROUP BY held.id, b.id, use.role, use.owner ORDER BY b.name, use.owner, b.id, use.role`,
  )
}

/** Every use of a list of symbols or kernels, indexed or not, in the order of `usesOfNames`. */
export function usesOfLists(db: Db): Promise<(NameUse & { namesHash: string })[]> {
  return db.$queryRaw`
    SELECT set."namesHash", b.id AS "buildId", b.name, b.format, b.source, b.version, use.role, use.owner,
      array_remove(array_agg(DISTINCT use.target), NULL) AS targets
    FROM "FactSet" set JOIN "SetUse" use ON use."setHash" = set.hash JOIN "Build" b ON b.id = use."buildId"
    WHERE use.role IN ('exports', 'imports', 'kernels')
    GROUP BY set."namesHash", b.id, use.role, use.owner ORDER BY b.name, use.owner, b.id, use.role`
}

const LISTS_AT_ONCE = 100

/** In the order of `hashes`, and unpacked one at a time. */
export async function* namesOfLists(db: Db, hashes: string[]): AsyncGenerator<[hash: string, names: string[]]> {
  for (let start = 0; start < hashes.length; start += LISTS_AT_ONCE) {
    const some = hashes.slice(start, start + LISTS_AT_ONCE)
    const rows = await db.nameList.findMany({ where: { hash: { in: some } }, select: { hash: true, data: true } })
    if (rows.length < some.length) throw new NotFoundError('A package was deleted while its names were being read')
    for (const { hash, data } of rows.sort((a, b) => some.indexOf(a.hash) - some.indexOf(b.hash)))
      yield [hash, namesIn(data)]
  }
}

export async function isIndexing(db: Db): Promise<boolean> {
  return (await db.nameList.findFirst({ where: pendingLists(), select: { hash: true } })) !== null
}

/** The builds whose lists could hold a name without the index showing it, with the roles of those lists. */
export async function buildsAwaitingIndex(db: Db, name: string): Promise<Map<number, NameUse['role'][]>> {
  const uses = await db.$queryRaw<Pick<NameUse, 'buildId' | 'role'>[]>`
    SELECT DISTINCT use."buildId", use.role
    FROM "NameList" list JOIN "FactSet" set ON set."namesHash" = list.hash JOIN "SetUse" use ON use."setHash" = set.hash
    WHERE NOT list.indexed AND use.role IN ('exports', 'imports', 'kernels')
      AND (list."nameIds" IS NULL OR ${name.length > SHORT_NAMES.longestName})`
  return new Map([...groupBy(uses, ({ buildId }) => buildId)].map(([id, own]) => [id, own.map(({ role }) => role)]))
}

/** A symbol that search finds: HIP's best known, or else any. */
export async function anySymbolName(db: Db): Promise<string | undefined> {
  return ((await findName(db, 'hipMalloc')) ?? (await db.name.findFirst({ select: { name: true } })))?.name
}
