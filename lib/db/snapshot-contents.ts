import { ascendingDistinct, distinct, groupBy, once, oncePerText } from '../collections'
import { SourcedAttachments } from '../facts/schema'
import type { Snapshot } from './generated/client'
import type { Db } from './store'

export async function packageCounts(db: Db, snapshotIds: number[]): Promise<Map<number, number>> {
  const groups = await db.snapshotBuild.groupBy({
    by: 'snapshotId',
    where: { snapshotId: { in: snapshotIds }, shadowed: false },
    _count: true,
  })
  return new Map(groups.map(({ snapshotId, _count }) => [snapshotId, _count]))
}

/** The architectures of some snapshots' packages, without `all`. */
export async function architectureLookup(db: Db, snapshotIds: number[]): Promise<(id: number) => string[]> {
  const rows = await db.$queryRaw<{ snapshotId: number; architecture: string }[]>`
    SELECT DISTINCT "snapshotId", architecture FROM "SnapshotBuild" JOIN "Build" b ON b.id = "buildId"
    WHERE "snapshotId" = ANY (${snapshotIds}::int[]) AND architecture <> 'all' ORDER BY architecture`
  const bySnapshot = groupBy(rows, ({ snapshotId }) => snapshotId)
  return (id) => bySnapshot.get(id)?.map(({ architecture }) => architecture) ?? []
}

export async function attachmentsOf(db: Db, snapshotIds: number[]): Promise<Map<number, SourcedAttachments>> {
  const rows = await db.snapshot.findMany({
    where: { id: { in: snapshotIds } },
    select: { id: true, attachments: true },
  })
  return new Map(rows.map(({ id, attachments }) => [id, SourcedAttachments.parse(attachments)]))
}

export type SnapshotWithBuilds = Omit<Snapshot, 'attachments'> & { buildIds: number[] }

/**
 * Gives every snapshot, oldest first, with those of its builds that have one of these names or IDs. It reads each
 * build's places once, and so is for one piece of work.
 */
export function snapshotFinder(db: Db): (names: string[], ids: number[]) => Promise<SnapshotWithBuilds[]> {
  const snapshots = once(async () => db.snapshot.findMany({ omit: { attachments: true }, orderBy: { id: 'asc' } }))
  const named = oncePerText(async (names) =>
    db.build.findMany({ where: { name: { in: JSON.parse(names) as string[] } }, select: { id: true } }),
  )
  const places = new Map<number, { snapshotId: number; buildId: number }[]>()
  return async (names, ids) => {
    // These come first, so that none is newer than what is read of its builds.
    const all = await snapshots()
    const wanted = ascendingDistinct([...ids, ...(await named(JSON.stringify(names))).map(({ id }) => id)])
    const absent = wanted.filter((id) => !places.has(id))
    if (absent.length > 0) {
      const where = { shadowed: false, buildId: { in: absent } }
      const rows = await db.snapshotBuild.findMany({ where, select: { snapshotId: true, buildId: true } })
      const byBuild = groupBy(rows, ({ buildId }) => buildId)
      for (const id of absent) places.set(id, byBuild.get(id) ?? [])
    }
    const held = groupBy(
      wanted.flatMap((id) => places.get(id) ?? []),
      ({ snapshotId }) => snapshotId,
    )
    return all.map((each) => ({ ...each, buildIds: held.get(each.id)?.map(({ buildId }) => buildId) ?? [] }))
  }
}

export interface BuildPlace {
  buildId: number
  distro: string
  release: string
}

/**
 * For each list of builds, its first `most` places in the releases' newest snapshots: by distro, and newest first. The
 * releases are visited in that order until there are enough, so a longer history costs nothing for a build that is current.
 */
export async function currentPlaces(db: Db, lists: number[][], most: number): Promise<BuildPlace[][]> {
  // The names of one library lie in the same builds, so many lists are equal.
  const keys = lists.map((buildIds) => `{${ascendingDistinct(buildIds)}}`)
  const places = await db.$queryRaw<(BuildPlace & { key: string })[]>`
    SELECT key, "buildId", distro, release FROM unnest(${distinct(keys).filter((key) => key !== '{}')}::text[]) AS key, LATERAL (
      SELECT "buildId", distro, release, position FROM (
        SELECT d.name AS distro, r.name AS release, r.position, r."currentId" FROM "Release" r JOIN "Distro" d ON d.id = r."distroId"
        ORDER BY d.name, r.position DESC OFFSET 0) AS r, LATERAL (
        SELECT "buildId" FROM "SnapshotBuild"
        WHERE "snapshotId" = r."currentId" AND "buildId" = ANY (key::int[]) AND NOT shadowed ORDER BY "buildId" OFFSET 0) AS held
      ORDER BY distro, position DESC LIMIT ${most}) AS place
    ORDER BY distro, position DESC, "buildId"`
  const byKey = groupBy(places, ({ key }) => key)
  return keys.map((key) => byKey.get(key) ?? [])
}
