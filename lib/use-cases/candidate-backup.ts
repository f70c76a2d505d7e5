import { fromBlob } from '../db/blobs'
import type { Candidate } from '../db/generated/client'
import type { ReleaseScope } from '../db/releases'
import { snapshotAt, type SnapshotPlace } from '../db/snapshot-history'
import type { Db } from '../db/store'
import { storable } from '../db/values'
import type { LibraryTypeChanges } from '../resources'
import { CandidateReport, CandidateTypeChanges, packed } from './candidates'

export interface PackedCandidate extends Omit<Candidate, 'id' | 'releaseId' | 'snapshotId' | 'baselineId'> {
  snapshot: SnapshotPlace
  baseline: SnapshotPlace | null
}

export interface CandidateBackup extends Omit<PackedCandidate, 'assessment' | 'typeChanges'> {
  report: CandidateReport
  typeChanges: LibraryTypeChanges[]
}

const PLACE = { select: { createdAt: true, release: { select: { name: true, distro: { select: { name: true } } } } } }

function placeOf({
  createdAt,
  release,
}: {
  createdAt: Date
  release: { name: string; distro: { name: string } }
}): SnapshotPlace {
  return { distro: release.distro.name, release: release.name, createdAt }
}

/** Those that have not expired, one at a time, since each can be large. */
export async function* candidateBackups(db: Db, { distro, release }: ReleaseScope): AsyncGenerator<CandidateBackup> {
  const where = { release: { name: release, distro: { name: distro } }, expiresAt: { gt: new Date() } }
  for (const { id } of await db.candidate.findMany({ where, select: { id: true }, orderBy: { id: 'asc' } })) {
    const row = await db.candidate.findUnique({
      where: { id },
      omit: { id: true, releaseId: true, snapshotId: true, baselineId: true },
      include: { snapshot: PLACE, baseline: PLACE },
    })
    if (!row) continue
    const { assessment, typeChanges, snapshot, baseline, ...rest } = row
    yield {
      ...rest,
      snapshot: placeOf(snapshot),
      baseline: baseline && placeOf(baseline),
      report: CandidateReport.parse(JSON.parse(fromBlob(assessment))),
      typeChanges: CandidateTypeChanges.parse(JSON.parse(fromBlob(typeChanges))),
    }
  }
}

export async function packCandidate({ report, typeChanges, ...rest }: CandidateBackup): Promise<PackedCandidate> {
  return { ...rest, assessment: await packed(report), typeChanges: await packed(typeChanges) }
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
