import { distinct } from '../collections'
import { NotFoundError } from '../errors'
import type { Build, SetRole } from '../facts'
import { SourcedAttachments } from '../facts/schema'
import { whyAbsent, type Completeness } from '../release/absence'
import type { ReleaseFacts } from '../release/stack'
import { ALL_ROLES, loadBuilds } from './builds'
import type { StoredSnapshot } from './releases'
import type { Db } from './store'

/** The sets that comparisons and checks read. */
export const JUDGED_ROLES: SetRole[] = ALL_ROLES.filter((role) => role !== 'documents')

type Judged = Pick<StoredSnapshot, 'id' | 'policy'>

/** A snapshot's facts but for its builds, and the rows of those. */
export async function snapshotContents(
  db: Db,
  { id, policy }: Judged,
): Promise<Omit<ReleaseFacts, 'builds'> & { buildIds: number[] }> {
  const row = await db.snapshot.findUnique({
    where: { id },
    select: { complete: true, attachments: true, builds: { where: { shadowed: false }, select: { buildId: true } } },
  })
  if (!row) throw new NotFoundError(`There is no snapshot ${id}`)
  const buildIds = distinct(row.builds.map(({ buildId }) => buildId))
  return { ...SourcedAttachments.parse(row.attachments), buildIds, complete: row.complete, policy }
}

export async function loadFacts(db: Db, snapshot: Judged, roles: SetRole[] = []): Promise<ReleaseFacts> {
  const { buildIds, ...facts } = await snapshotContents(db, snapshot)
  return { ...facts, builds: await loadBuilds(db, buildIds, roles) }
}

/** A test of whether what a snapshot does not hold is absent from its release. */
export async function absenceTestOfSnapshots(db: Db): Promise<(id: number) => boolean> {
  const rows = await db.$queryRaw<(Completeness & { id: number })[]>`
    SELECT id, complete, attachments -> 'narrowedBy' AS "narrowedBy", attachments -> 'unreadable' AS unreadable
    FROM "Snapshot"`
  const ids = new Set(rows.flatMap((row) => (whyAbsent(row) === 'absent' ? row.id : [])))
  return (id) => ids.has(id)
}

/** The build of a package in a release's newest snapshot, with all its sets, for a patch to apply to. */
export async function currentBuild(db: Db, distro: string, release: string, name: string): Promise<Build | null> {
  const entry = await db.snapshotBuild.findFirst({
    where: { shadowed: false, build: { name }, snapshot: { currentOf: { name: release, distro: { name: distro } } } },
  })
  return entry && ((await loadBuilds(db, [entry.buildId], ALL_ROLES))[0] ?? null)
}
