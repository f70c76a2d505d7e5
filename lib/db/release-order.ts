import { z } from 'zod'
import { groupBy } from '../collections'
import type { Release } from './generated/client'
import type { Db } from './store'

const OLDEST_FIRST = [{ position: 'asc' as const }, { id: 'asc' as const }]

/** The names of each distro's releases, oldest first, by the distro's ID. */
export async function releaseOrders(db: Db): Promise<Map<number, string[]>> {
  const releases = await db.release.findMany({ orderBy: OLDEST_FIRST, select: { distroId: true, name: true } })
  const byDistro = [...groupBy(releases, ({ distroId }) => distroId)]
  return new Map(byDistro.map(([distroId, own]) => [distroId, own.map(({ name }) => name)]))
}

/** A new release goes after all others of its distro. */
export async function ensureRelease(transaction: Db, distroName: string, name: string): Promise<Release> {
  const { id: distroId } = await transaction.distro.upsert({
    where: { name: distroName },
    create: { name: distroName },
    update: {},
  })
  const known = await transaction.release.findUnique({ where: { distroId_name: { distroId, name } } })
  if (known) return known
  const { _max } = await transaction.release.aggregate({ where: { distroId }, _max: { position: true } })
  return transaction.release.create({
    data: { distroId, name, position: (_max.position ?? 0) + 1, checkedAt: new Date() },
  })
}

/** Puts a release at the index that `indexAmong` picks among the other releases of its distro. */
export async function placeRelease(
  transaction: Db,
  { id, distroId }: Pick<Release, 'id' | 'distroId'>,
  indexAmong: (others: string[]) => number,
): Promise<void> {
  const others = await transaction.release.findMany({ where: { distroId, id: { not: id } }, orderBy: OLDEST_FIRST })
  const ids = others.map((other) => other.id).toSpliced(indexAmong(others.map(({ name }) => name)), 0, id)
  await transaction.$executeRaw`
    UPDATE "Release" SET position = array_position(${ids}::int[], id) WHERE "distroId" = ${distroId}`
}

/** The order that a distro had when this release was last removed from it. */
async function orderAtRemoval(db: Db, distro: string, release: string): Promise<string[]> {
  const event = await db.event.findFirst({
    where: { distro, release, type: 'release.removed' },
    orderBy: { id: 'desc' },
  })
  return z.object({ order: z.array(z.string()) }).safeParse(event?.data).data?.order ?? []
}

/**
 * Makes a release in the place that it had, so that its successor keeps its baseline. That is the place from which it
 * was removed here, or else the one in `exported`, the order of the distro that it was exported from.
 */
export async function restoreRelease(
  transaction: Db,
  distro: string,
  name: string,
  exported: string[],
): Promise<Release> {
  const orders = [await orderAtRemoval(transaction, distro, name), exported]
  const release = await ensureRelease(transaction, distro, name)
  await placeRelease(transaction, release, (others) => {
    const places = orders.flatMap((order) => {
      const at = order.indexOf(name)
      const next = order.slice(at + 1).find((each) => others.includes(each))
      const previous = order.slice(0, at).findLast((each) => others.includes(each))
      if (at < 0) return []
      if (next !== undefined) return others.indexOf(next)
      return previous === undefined ? [] : others.indexOf(previous) + 1
    })
    return places[0] ?? others.length
  })
  return release
}
