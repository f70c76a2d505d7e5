import type { Db } from './store'

/** The builds in a release's history of which some headers or DWARF gave a failure. */
export async function buildsWithFailures(db: Db, releaseId: number): Promise<number[]> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT id FROM "Build"
    WHERE id IN (SELECT "buildId" FROM "SnapshotBuild" JOIN "Snapshot" s ON s.id = "snapshotId" WHERE "releaseId" = ${releaseId})
      AND (facts @? '$.api.failures[*]' OR facts @? '$.debug[*].failure ? (@ != null)')`
  return rows.map(({ id }) => id)
}

/** Oldest first. */
export async function snapshotsHolding(db: Db, releaseId: number, buildIds: number[]): Promise<number[]> {
  const where = { releaseId, builds: { some: { shadowed: false, buildId: { in: buildIds } } } }
  return (await db.snapshot.findMany({ where, orderBy: { id: 'asc' }, select: { id: true } })).map(({ id }) => id)
}

/** Gives a snapshot other rows of the same packages. What was found for it and for those after it no longer holds. */
export async function swapBuilds(
  transaction: Db,
  { id, releaseId }: { id: number; releaseId: number },
  swaps: [from: number, to: number][],
): Promise<void> {
  for (const [from, to] of swaps)
    await transaction.snapshotBuild.updateMany({ where: { snapshotId: id, buildId: from }, data: { buildId: to } })
  await transaction.snapshot.updateMany({ where: { releaseId, id: { gte: id } }, data: { revision: { increment: 1 } } })
}
