import type { Db } from './store'

export async function wasSampleOffered(db: Db): Promise<boolean> {
  return (await db.instance.count({ where: { sampleOffered: false } })) === 0
}

export async function markSampleOffered(db: Db): Promise<void> {
  await db.instance.updateMany({ data: { sampleOffered: true } })
}

export async function fullestSnapshotId(db: Db): Promise<number | undefined> {
  return (await db.snapshot.findFirst({ orderBy: { builds: { _count: 'desc' } }, select: { id: true } }))?.id
}

/** Of a snapshot by its ID, or of a release's newest. */
export async function isSample(db: Db, snapshot: number | { distro: string; release: string }): Promise<boolean> {
  const where =
    typeof snapshot === 'number'
      ? { id: snapshot }
      : { currentOf: { name: snapshot.release, distro: { name: snapshot.distro } } }
  return (await db.snapshot.count({ where: { ...where, sample: true } })) > 0
}
