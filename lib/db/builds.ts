import { LRUCache } from 'lru-cache'
import { z } from 'zod'
import { compareText, distinct, oncePer } from '../collections'
import { InputError } from '../errors'
import { SCANNER_VERSION, type Api, type Build, type SetRole, type StoredBuild } from '../facts'
import { contentHash } from '../facts/fact-set'
import { SET_ITEMS } from '../facts/schema'
import { toStored } from '../facts/stored'
import { AnyStoredBuild } from '../facts/upgrade'
import { abidwFault } from '../facts/wants'
import { dropDwarfCopies, storeDwarfCopies } from './dwarf-copies'
import type { Prisma, PrismaClient } from './generated/client'
import { lacksHeaderTexts, storeHeaderTexts } from './header-texts'
import { LOCKS } from './locks'
import { API_ROLES, setPacker, setsOf, withBlobs, type SetBlobs } from './packed-sets'
import type { Db } from './store'
import { asJson, storable } from './values'

export const ALL_ROLES: SetRole[] = z.object(SET_ITEMS).keyof().options

/** Names are indexed, and an entry of a Postgres index holds 2,704 bytes. */
const LONGEST_NAME = 500

/** Ends the key of a build whose DWARF was left unread, so that the same package can be stored again with its types. */
export const WITHOUT_ABIDW = ' without abidw'
const ENDINGS = { read: '', failed: ` failed${WITHOUT_ABIDW}`, absent: WITHOUT_ABIDW }
/** The keys of rows without types from headers. */
export const UNTYPED_KEYS = Object.values(ENDINGS)

/** What tells the rows of one package and scanner apart. */
export function apiKeyOf(build: Build): string {
  return (build.api?.key ?? '') + ENDINGS[abidwFault(build) ?? 'read']
}

const STATED = 'stated-'

/**
 * Builds are shared among all distros by their IDs. One from a scan export goes by the hash of its own facts, so that it
 * can neither stand in for a package nor fetch another distro's.
 */
export function underOwnId({ isStated, ...build }: Build): Build {
  return isStated ? { ...build, id: STATED + contentHash(JSON.stringify(toStored(build))) } : build
}

/** Stores a build unless it is known, and gives its row's ID. No reader sees it until a snapshot holds it. */
export async function storeBuild(db: PrismaClient, build: Build): Promise<number> {
  const id = await storeFacts(db, build)
  await storeHeaderTexts(db, build)
  if (abidwFault(build)) await storeDwarfCopies(db, id, build)
  else if (build.debug.length > 0) await dropDwarfCopies(db, build)
  return id
}

async function storeFacts(db: PrismaClient, build: Build): Promise<number> {
  if (build.name.length > LONGEST_NAME)
    throw new InputError(`The name "${build.name.slice(0, 40)}…" exceeds the limit of ${LONGEST_NAME} characters`)
  const apiKey = apiKeyOf(build)
  const where = { hash_scanner_apiKey: { hash: build.id, scanner: build.scanner, apiKey } }
  const known = await db.build.findUnique({ where, select: { id: true } })
  if (known) return known.id

  const uses = setsOf(build)
  const held = await db.factSet.findMany({
    where: { hash: { in: uses.map(({ set }) => set.hash) } },
    select: { hash: true },
  })
  const heldHashes = new Set(held.map(({ hash }) => hash))
  const pack = setPacker(build)
  const blobs = new Map<string, SetBlobs>()
  // Rows go in by hash, so that two workers with sets in common cannot deadlock.
  for (const { set } of uses.toSorted((a, b) => compareText(a.set.hash, b.set.hash))) {
    if (!blobs.has(set.hash) && !heldHashes.has(set.hash)) blobs.set(set.hash, await pack(set))
  }
  const lists = new Map([...blobs.values()].map(({ namesHash, names }) => [namesHash, names]))
  const facts = storable(toStored(build))
  const { id: hash, scanner, name, version, architecture, format, manifest } = facts

  return db.$transaction(async (transaction) => {
    await transaction.$executeRaw`SELECT pg_advisory_xact_lock_shared(${LOCKS.sets})`
    const row = {
      hash,
      scanner,
      apiKey,
      name,
      version,
      architecture,
      format,
      source: manifest.source,
      facts: asJson(facts),
    }
    const { count } = await transaction.build.createMany({ data: row, skipDuplicates: true })
    const { id: buildId } = await transaction.build.findUniqueOrThrow({ where, select: { id: true } })
    if (count === 0) return buildId
    await transaction.$executeRaw`
      INSERT INTO "NameList" (hash, data) SELECT * FROM unnest(${[...lists.keys()]}::text[], ${[...lists.values()]}::bytea[])
      ORDER BY 1 ON CONFLICT DO NOTHING`
    // Prisma's own bulk insert spends more time on these rows than Postgres does.
    const sets = [...blobs.values()]
    await transaction.$executeRaw`
      INSERT INTO "FactSet" (hash, "namesHash", columns) SELECT * FROM unnest(${[...blobs.keys()]}::text[],
        ${sets.map(({ namesHash }) => namesHash)}::text[], ${sets.map(({ columns }) => columns)}::bytea[])
      ORDER BY 1 ON CONFLICT DO NOTHING`
    const places = storable(uses.map(({ set, ...place }) => ({ hash: set.hash, ...place })))
    await transaction.$executeRaw`
      INSERT INTO "SetUse" ("buildId", "setHash", role, owner, target)
      SELECT ${buildId}, * FROM json_to_recordset(${JSON.stringify(places)}::json) AS use (hash text, role text, owner text, target text)`
    return buildId
  })
}

/** A build's row never changes and its ID is never reused. */
const cachedFacts = oncePer<Db, LRUCache<number, StoredBuild>>(() => new LRUCache({ max: 5_000 }))

/** Builds in the order of `ids`. Only the sets of `roles` can be read; the others give their hash and count. */
export async function loadBuilds(db: Db, ids: number[], roles: SetRole[] = []): Promise<Build[]> {
  const cache = cachedFacts(db)
  const facts = new Map(ids.map((id) => [id, cache.get(id)]))
  const absent = ids.filter((id) => !facts.get(id))
  const rows = absent.length > 0 ? await db.build.findMany({ where: { id: { in: absent } } }) : []
  for (const row of rows) {
    const build = AnyStoredBuild.parse(row.facts)
    facts.set(row.id, build)
    cache.set(row.id, build)
  }
  const blobs = new Map<string, SetBlobs>()
  const builds = ids.flatMap((id) => facts.get(id) ?? []).map((stored) => withBlobs(stored, blobs))
  const wanted = roles.length > 0 ? builds.flatMap(setsOf).filter(({ role }) => roles.includes(role)) : []
  for (const [hash, loaded] of await loadBlobs(db, distinct(wanted.map(({ set }) => set.hash)))) blobs.set(hash, loaded)
  return builds
}

async function loadBlobs(db: Db, hashes: string[]): Promise<Map<string, SetBlobs>> {
  if (hashes.length === 0) return new Map()
  const sets = await db.factSet.findMany({ where: { hash: { in: hashes } } })
  const lists = await db.nameList.findMany({
    where: { hash: { in: distinct(sets.map((set) => set.namesHash)) } },
    select: { hash: true, data: true },
  })
  const names = new Map(lists.map(({ hash, data }) => [hash, data]))
  return new Map(
    sets.flatMap(({ hash, namesHash, columns }) => {
      const data = names.get(namesHash)
      return data ? [[hash, { namesHash, names: data, columns }]] : []
    }),
  )
}

async function firstBuild(db: Db, where: Prisma.BuildWhereInput, roles: SetRole[]): Promise<Build | null> {
  const row = await db.build.findFirst({ where, orderBy: { id: 'asc' }, select: { id: true } })
  return row && ((await loadBuilds(db, [row.id], roles))[0] ?? null)
}

/** The build that a scanner version read from content with this hash. Its sets can be read only with `roles`. */
export async function storedBuild(
  db: Db,
  scanned: Pick<Build, 'scanner'> & { hash: string },
  roles: SetRole[] = [],
): Promise<Build | null> {
  const first = await firstBuild(db, scanned, roles)
  if (!first || !abidwFault(first)) return first
  return (
    (await firstBuild(db, { ...scanned, NOT: { apiKey: { endsWith: WITHOUT_ABIDW } } }, roles)) ??
    (await firstBuild(db, { ...scanned, apiKey: { endsWith: ENDINGS.failed } }, roles)) ??
    first
  )
}

/** This scanner version's build, where scanning the content again would add nothing. */
export async function knownBuild(db: Db, hash: string, roles: SetRole[] = []): Promise<Build | null> {
  const build = await storedBuild(db, { hash, scanner: SCANNER_VERSION }, roles)
  return build && !(await lacksHeaderTexts(db, build)) ? build : null
}

export async function storedApi(db: Db, apiKey: string): Promise<Api | null> {
  const keys = UNTYPED_KEYS.map((ending) => apiKey + ending)
  const readHere = { apiKey: { in: keys }, NOT: { hash: { startsWith: STATED } } }
  return (await firstBuild(db, readHere, [...API_ROLES]))?.api ?? null
}
