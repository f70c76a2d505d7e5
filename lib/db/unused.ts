import { UNTYPED_KEYS } from './builds'
import { Prisma } from './generated/client'
import { LOCKS } from './locks'
import type { Db } from './store'

/** Deletes builds, and then every set, list of names and search name that no build uses. */
export async function deleteBuilds(transaction: Db, ids: number[]): Promise<void> {
  await transaction.$executeRaw`SELECT pg_advisory_xact_lock(${LOCKS.sets}), pg_advisory_xact_lock(${LOCKS.searchIndex})`
  await transaction.$executeRaw`DELETE FROM "Build" WHERE id = ANY (${ids}::int[])`
  await transaction.factSet.deleteMany({ where: { uses: { none: {} } } })
  await transaction.nameList.deleteMany({ where: { sets: { none: {} } } })
  await transaction.$executeRaw`
    DELETE FROM "Name" WHERE id IN (SELECT id FROM "Name" EXCEPT SELECT unnest("nameIds") FROM "NameList")`
}

/** A scan record since then is one that some source's last good pull listed, or that a later try has left to resume from. */
const STILL_LISTED_SINCE = Prisma.sql`coalesce(
  (SELECT min(greatest("lastSuccessAt", now() - interval '90 days')) FROM "Source"), 'infinity')`

function heldBuilds(droppedSnapshots: number[]): Prisma.Sql {
  return Prisma.sql`SELECT id, hash FROM "Build" b WHERE EXISTS (
    SELECT FROM "SnapshotBuild" WHERE "buildId" = b.id AND "snapshotId" <> ALL (${droppedSnapshots}::int[]))`
}

/**
 * The builds that nothing needs once these snapshots are gone. One that a source still lists would only be downloaded
 * again, and a package's row without types is what its rows with types are made from.
 */
export async function unusedBuilds(db: Db, droppedSnapshots: number[]): Promise<number[]> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    WITH held AS (${heldBuilds(droppedSnapshots)}),
      listed AS (SELECT unnest("buildHashes") AS hash FROM "ScanRecord" WHERE "recordedAt" >= ${STILL_LISTED_SINCE}),
      needed AS (SELECT hash FROM held UNION SELECT hash FROM listed)
    SELECT id FROM "Build" b
    WHERE NOT EXISTS (SELECT FROM held WHERE held.id = b.id)
      AND NOT ("apiKey" = ANY (${UNTYPED_KEYS}::text[]) AND EXISTS (SELECT FROM needed WHERE needed.hash = b.hash))
      AND ("storedAt" < now() - interval '1 hour' OR EXISTS (
        SELECT FROM "Build" same JOIN "SnapshotBuild" ON "buildId" = same.id WHERE same.hash = b.hash
          AND "snapshotId" = ANY (${droppedSnapshots}::int[])))`
  return rows.map(({ id }) => id)
}

/** The records of files that no source lists any more, and whose builds no snapshot holds. */
export function unusedScanRecords(droppedSnapshots: number[]): Prisma.Sql {
  return Prisma.sql`"ScanRecord" r WHERE "recordedAt" < ${STILL_LISTED_SINCE} AND NOT EXISTS (
    SELECT FROM (${heldBuilds(droppedSnapshots)}) AS held WHERE held.hash = ANY (r."buildHashes"))`
}

/** What the facts that only these builds use take in the database, without indexes. */
export async function bytesOnlyOf(db: Db, buildIds: number[]): Promise<number> {
  if (buildIds.length === 0) return 0
  const [row] = await db.$queryRaw<{ bytes: number }[]>`
    WITH sets AS (SELECT "setHash" AS hash FROM "SetUse" GROUP BY 1 HAVING bool_and("buildId" = ANY (${buildIds}::int[]))),
      lists AS (SELECT "namesHash" AS hash FROM "FactSet" GROUP BY 1 HAVING bool_and(hash IN (SELECT hash FROM sets)))
    SELECT sum(size)::float8 AS bytes FROM (
      SELECT pg_column_size(facts) AS size FROM "Build" WHERE id = ANY (${buildIds}::int[])
      UNION ALL SELECT pg_column_size(columns) FROM "FactSet" JOIN sets USING (hash)
      UNION ALL SELECT pg_column_size(data) FROM "HeaderTexts" JOIN sets ON sets.hash = "setHash"
      UNION ALL SELECT pg_column_size(data) + coalesce(pg_column_size("nameIds"), 0) FROM "NameList" JOIN lists USING (hash)
    ) AS parts`
  return row?.bytes ?? 0
}
