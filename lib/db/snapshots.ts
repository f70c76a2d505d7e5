import type { Build, SetRole } from '../facts'
import { SourcedAttachments } from '../facts/schema'
import { stackOf, type ReleaseFacts, type Stack } from '../release/stack'
import { distinct } from '../collections'
import { NotFoundError } from '../errors'
import { ALL_ROLES, loadBuilds } from './builds'
import type { StoredSnapshot } from './releases'
import type { Db } from './store'

/** The sets that comparisons and checks read. */
export const JUDGED_ROLES: SetRole[] = ALL_ROLES.filter((role) => role !== 'documents')

export async function loadFacts(
  db: Db,
  snapshot: Pick<StoredSnapshot, 'id' | 'policy'>,
  roles: SetRole[] = [],
): Promise<ReleaseFacts> {
  const row = await db.snapshot.findUnique({
    where: { id: snapshot.id },
    select: { complete: true, attachments: true, builds: { where: { shadowed: false }, select: { buildId: true } } },
  })
  if (!row) throw new NotFoundError(`There is no snapshot ${snapshot.id}`)
  const builds = await loadBuilds(db, distinct(row.builds.map(({ buildId }) => buildId)), roles)
  return { ...SourcedAttachments.parse(row.attachments), builds, complete: row.complete, policy: snapshot.policy }
}

/** The build of a package in a release's newest snapshot, with all its sets, for a patch to apply to. */
export async function currentBuild(db: Db, distro: string, release: string, name: string): Promise<Build | null> {
  const entry = await db.snapshotBuild.findFirst({
    where: { shadowed: false, build: { name }, snapshot: { currentOf: { name: release, distro: { name: distro } } } },
  })
  return entry && ((await loadBuilds(db, [entry.buildId], ALL_ROLES))[0] ?? null)
}

/** A release without its symbol and kernel lists, which is enough for coverage and dependencies. */
export async function loadStack(db: Db, snapshot: StoredSnapshot, roles: SetRole[] = []): Promise<Stack> {
  return stackOf(await loadFacts(db, snapshot, roles))
}
