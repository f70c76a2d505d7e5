import { closure, groupBy } from '../collections'
import { PERIODS } from '../pruning-words'
import { Prisma } from './generated/client'
import type { Db } from './store'
import { unusedScanRecords } from './unused'
import { breaksIn, type Break } from './watches'

type Retention = { days: number; older: keyof typeof PERIODS }

export async function retentionJson(db: Db): Promise<unknown> {
  return (await db.instance.findFirst())?.retention ?? null
}

export async function storeRetention(db: Db, retention: Retention | null): Promise<void> {
  await db.instance.updateMany({ data: { retention: retention ?? Prisma.DbNull } })
}

interface Row {
  id: number
  releaseId: number
  baseId: number | null
  distro: string
  release: string
  kept: boolean
}

/**
 * A new policy or an import follows the uploads again, through the snapshots that are left. A broken one without those
 * around its break would pass for sound, and its revert for a break. An overlay's snapshot is judged against its base's.
 */
function withWhatTheyRestOn(rows: Row[], breaks: Break[]): Set<number> {
  const byId = new Map(rows.map((row) => [row.id, row]))
  const breaksOf = groupBy(breaks, ({ releaseId }) => releaseId)
  return closure(
    rows.flatMap(({ id, kept }) => (kept ? id : [])),
    (id) => {
      const { releaseId = 0, baseId } = byId.get(id) ?? {}
      const open = breaksOf.get(releaseId)?.filter(({ first, last }) => first <= id && id <= last) ?? []
      return [
        ...open.flatMap(({ since, first, last, next }) => [since, first, next ?? last]),
        ...(baseId ? [baseId] : []),
      ]
    },
  )
}

/**
 * The snapshots that a setting drops. A release always keeps its newest, which is also the next release's baseline,
 * the one before for `@previous`, its last ready one for `latest-ready`, and those that its verdict or a candidate rests on.
 */
export async function snapshotsToDrop(
  db: Db,
  retention: Retention | null,
): Promise<{ distro: string; release: string; kept: number; dropped: number[] }[]> {
  if (!retention) return []
  const period = PERIODS[retention.older]
  const rows = await db.$queryRaw<Row[]>`
    WITH judged AS (
      SELECT id, "releaseId", "baseId", "createdAt", "shippedAt",
        (SELECT verdict FROM "VerdictEntry" WHERE "snapshotId" = s.id ORDER BY id DESC LIMIT 1) = 'ready' AS ready
      FROM "Snapshot" s)
    SELECT s.id, s."releaseId", s."baseId", d.name AS distro, r.name AS release,
      (s."createdAt" > now() - make_interval(days => ${retention.days}::int)
        OR s.id = r."currentId"
        OR row_number() OVER (PARTITION BY s."releaseId" ORDER BY s.id DESC) <= 2
        OR s.id = max(s.id) FILTER (WHERE ready) OVER (PARTITION BY s."releaseId")
        OR "shippedAt" IS NOT NULL AND count("shippedAt") OVER (PARTITION BY s."releaseId" ORDER BY s.id DESC) <= 2
        OR EXISTS (SELECT FROM "OpenDrift" WHERE "snapshotId" = r."currentId"
          AND watches @> jsonb_build_array(jsonb_build_object('snapshotId', s.id)))
        OR ${period}::text IS NOT NULL
          AND s.id = max(s.id) OVER (PARTITION BY s."releaseId", date_trunc(${period}::text, s."createdAt"))
        OR EXISTS (SELECT FROM "Candidate" WHERE "expiresAt" > now() AND ("snapshotId" = s.id OR "baselineId" = s.id))
      ) IS TRUE AS kept
    FROM judged s JOIN "Release" r ON r.id = s."releaseId" JOIN "Distro" d ON d.id = r."distroId"
    ORDER BY d.name, r.position, s.id`
  const needed = withWhatTheyRestOn(rows, await breaksIn(db))
  return [...groupBy(rows, ({ releaseId }) => releaseId).values()].flatMap((own) => {
    const [{ distro, release }] = own
    const dropped = own.map(({ id }) => id).filter((id) => !needed.has(id))
    return dropped.length > 0 ? { distro, release, kept: own.length - dropped.length, dropped } : []
  })
}

export async function dropSnapshots(transaction: Db, ids: number[]): Promise<void> {
  await transaction.$executeRaw`DELETE FROM "Snapshot" WHERE id = ANY (${ids}::int[])`
}

export const KEPT_EVENTS = 100_000

/** Each is a table with the condition under which its rows go. */
const EXPIRED = {
  candidates: Prisma.sql`"Candidate" WHERE "expiresAt" <= now()`,
  // For a while, a refusal can still say that the token expired.
  tokens: Prisma.sql`"Token" WHERE least("revokedAt", "expiresAt") < now() - interval '90 days'`,
  // A webhook may not have read an event yet, and an import finds a release's place in the event of its removal.
  events: Prisma.sql`"Event" WHERE id <= (SELECT id FROM "Event" ORDER BY id DESC OFFSET ${KEPT_EVENTS} LIMIT 1)
    AND id <= ALL (SELECT "lastEventId" FROM "Webhook")
    AND id NOT IN (SELECT max(id) FROM "Event" WHERE type = 'release.removed' GROUP BY distro, release)`,
}

export type Action = 'count' | 'delete'

/** One condition both counts and deletes, so that a dry run cannot disagree. Without `droppedSnapshots`, scan records stay. */
export async function expiredRows(
  db: Db,
  action: Action,
  droppedSnapshots: number[] | null,
): Promise<Record<keyof typeof EXPIRED | 'scanRecords', number>> {
  const apply = async (rows: Prisma.Sql): Promise<number> =>
    action === 'delete'
      ? db.$executeRaw`DELETE FROM ${rows}`
      : ((await db.$queryRaw<{ count: number }[]>`SELECT count(*)::int FROM ${rows}`)[0]?.count ?? 0)
  return {
    scanRecords: droppedSnapshots ? await apply(unusedScanRecords(droppedSnapshots)) : 0,
    candidates: await apply(EXPIRED.candidates),
    tokens: await apply(EXPIRED.tokens),
    events: await apply(EXPIRED.events),
  }
}
