import { z } from '@hono/zod-openapi'
import { findDistro } from '../db/distros'
import { releasePlaces, releasesAt, type StoredRelease } from '../db/releases'
import { select, type Selection, type ReleaseQuery } from '../db/selection'
import type { Db } from '../db/store'
import type { NewestFirst } from '../db/values'
import type { Page } from '../resources'
import { ParameterError } from './problem'

const LARGEST_PAGE = 500

export const pageParameters = {
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .default(50)
    .transform((limit) => Math.min(limit, LARGEST_PAGE))
    .describe(`Items a page; more than ${LARGEST_PAGE} is cut to that`),
  cursor: z.string().max(2_000).optional().describe("The previous page's `nextCursor`"),
}

export interface PageQuery {
  limit: number
  cursor?: string | undefined
}

const Numbers = z.array(z.int32().nonnegative())

export function cursorOf(position: unknown[]): string {
  return Buffer.from(JSON.stringify(position)).toString('base64url')
}

function decode<T>(cursor: string, schema: z.ZodType<T>): T {
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()))
  } catch {
    throw new ParameterError('cursor', 'not a cursor that this list gave')
  }
}

/** The numbers of a cursor, or none on the first page. */
export function cursorNumbers({ cursor }: Pick<PageQuery, 'cursor'>, count: number): number[] {
  return cursor === undefined ? [] : decode(cursor, Numbers.length(count))
}

/** A page from a query that asked for one row more than the limit. */
export function pageOfRows<T>(rows: T[], { limit }: PageQuery, positionOf: (row: T) => unknown[]): Page<T> {
  const items = rows.slice(0, limit)
  return { items, nextCursor: rows.length > limit ? cursorOf(positionOf(items.at(-1) as T)) : null }
}

/** A page of a list that can change. The cursor names the last item given, so items that come or go shift nothing. */
export function pageByKey<T>(all: T[], query: PageQuery, keyOf: (item: T) => string): Page<T> {
  const [key, index = -1] =
    query.cursor === undefined ? [] : decode(query.cursor, z.tuple([z.string(), z.int32().nonnegative()]))
  const found = all.findIndex((item) => keyOf(item) === key)
  const start = found >= 0 ? found + 1 : Math.max(0, index)
  return pageOfRows(all.slice(start, start + query.limit + 1), query, (item) => [keyOf(item), all.indexOf(item)])
}

/** A page of a list that belongs to immutable snapshots. The cursor holds their IDs, and a place in the unfiltered list. */
export function pageOfSnapshots<T>(
  all: T[],
  query: PageQuery,
  pinned: ({ id: number } | null)[],
  isWanted: (item: T) => boolean = () => true,
): Page<T> & { total: number } {
  const after = cursorNumbers(query, 3)[2] ?? -1
  const rows: { item: T; index: number }[] = []
  let total = 0
  all.forEach((item, index) => {
    if (!isWanted(item)) return
    total++
    if (index > after && rows.length <= query.limit) rows.push({ item, index })
  })
  const { items, nextCursor } = pageOfRows(rows, query, ({ index }) => [pinned[0]?.id, pinned[1]?.id ?? 0, index])
  return { items: items.map(({ item }) => item), nextCursor, total }
}

/** The snapshots of the first page, even if an ingest has published others since. */
export async function selectPinned(db: Db, query: ReleaseQuery & Pick<PageQuery, 'cursor'>): Promise<Selection> {
  const [snapshot, baseline] = cursorNumbers(query, 3)
  if (snapshot === undefined) return select(db, query)
  const pinned = await select(db, { ...query, snapshot, baseline: baseline ? `@${baseline}` : '@none' })
  return query.baseline ? pinned : { ...pinned, withUploads: (await select(db, { ...query, snapshot })).withUploads }
}

export async function pageOfReleases(
  db: Db,
  query: PageQuery & { distro: string; order: 'asc' | 'desc' },
): Promise<Page<StoredRelease>> {
  const distro = await findDistro(db, query.distro)
  const places = await releasePlaces(db, distro)
  const page = pageByKey(query.order === 'desc' ? places.reverse() : places, query, ({ id }) => String(id))
  return { ...page, items: await releasesAt(db, distro, page.items) }
}

/** A page of rows that `list` gives by falling ID. */
export async function pageNewestFirst<T extends { id: number }>(
  query: PageQuery,
  list: (part: NewestFirst) => Promise<T[]>,
): Promise<Page<T>> {
  return pageOfRows(await list({ before: cursorNumbers(query, 1)[0], take: query.limit + 1 }), query, ({ id }) => [id])
}
