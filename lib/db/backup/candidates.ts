import type { Candidate } from '../generated/client'
import type { ReleaseScope } from '../releases'
import { snapshotAt, type SnapshotPlace } from '../snapshot-history'
import type { Db } from '../store'
import { storable } from '../values'

export interface PackedCandidate extends Omit<Candidate, 'id' | 'releaseId' | 'snapshotId' | 'baselineId'> {
  snapshot: SnapshotPlace
  baseline: SnapshotPlace | null
}

const PLACE = { select: { createdAt: true, release: { select: { name: true, distro: { select: { name: true } } } } } }

function placeOf(row: { createdAt: Date; release: { name: string; distro: { name: string } } }): SnapshotPlace {
  return { distro: row.release.distro.name, release: row.release.name, createdAt: row.createdAt }
}

/** Those that have not expired, one at a time, since each can be large. */
export async function* packedCandidates(db: Db, { distro, release }: ReleaseScope): AsyncGenerator<PackedCandidate> {
  const where = { release: { name: release, distro: { name: distro } }, expiresAt: { gt: new Date() } }
  for (const { id } of await db.candidate.findMany({ where, select: { id: true }, orderBy: { id: 'asc' } })) {
    const row = await db.candidate.findUnique({
      where: { id },
      omit: { id: true, releaseId: true, snapshotId: true, baselineId: true },
      include: { snapshot: PLACE, baseline: PLACE },
    })
    if (row) yield { ...row, snapshot: placeOf(row.snapshot), baseline: row.baseline && placeOf(row.baseline) }
  }
}

export async function restoreCandidates(transaction: Db, candidates: PackedCandidate[]): Promise<void> {
  for (const { snapshot, baseline, ...rest } of candidates) {
    const on = await snapshotAt(transaction, snapshot)
    // One that came while the export ran can rest on a snapshot that is newer than the file.
    if (!on) continue
    const against = baseline && (await snapshotAt(transaction, baseline))
    const links = { releaseId: on.releaseId, snapshotId: on.id, baselineId: against?.id }
    const data = { ...rest, ...links, createdBy: storable(rest.createdBy) }
    await transaction.candidate.createMany({ data, skipDuplicates: true })
  }
}
