import type { SourcedAttachments } from '../facts'
import type { SourceIndex } from '../facts/source-index'
import type { Snapshot, SnapshotBuild } from './generated/client'
import type { Db } from './store'
import { asJson } from './values'

/** A release's newest snapshot with all its builds, the shadowed ones too. */
export function currentSnapshotRow(
  db: Db,
  distro: string,
  release: string,
): Promise<(Snapshot & { builds: SnapshotBuild[] }) | null> {
  return db.snapshot.findFirst({
    where: { currentOf: { name: release, distro: { name: distro } } },
    include: { builds: { orderBy: { buildId: 'asc' } } },
  })
}

/** Makes it the release's newest, and gives its ID. */
export async function insertSnapshot(
  transaction: Db,
  snapshot: Pick<Snapshot, 'releaseId' | 'createdAt' | 'complete' | 'sample' | 'baseId'>,
  attachments: SourcedAttachments,
  builds: Omit<SnapshotBuild, 'snapshotId'>[],
): Promise<number> {
  const { id } = await transaction.snapshot.create({
    data: { ...snapshot, attachments: asJson(attachments), builds: { createMany: { data: builds } } },
    select: { id: true },
  })
  await transaction.release.update({ where: { id: snapshot.releaseId }, data: { currentId: id } })
  return id
}

/** What was found for the snapshot is found again. */
export async function replaceIndexes(transaction: Db, id: number, indexes: SourceIndex[]): Promise<void> {
  await transaction.$executeRaw`
    UPDATE "Snapshot" SET attachments = jsonb_set(attachments, '{indexes}', ${JSON.stringify(indexes)}::jsonb),
      revision = revision + 1 WHERE id = ${id}`
}

export async function markChecked(transaction: Db, releaseId: number, checkedAt: Date): Promise<void> {
  await transaction.release.update({ where: { id: releaseId }, data: { checkedAt } })
}

export async function currentSnapshotId(db: Db, distro: string, name: string): Promise<number | null> {
  return (await db.release.findFirst({ where: { name, distro: { name: distro } } }))?.currentId ?? null
}
