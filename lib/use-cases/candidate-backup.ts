import { packedCandidates, type PackedCandidate } from '../db/backup/candidates'
import { fromBlob } from '../db/blobs'
import type { ReleaseScope } from '../db/releases'
import type { Db } from '../db/store'
import type { LibraryTypeChanges } from '../resources'
import { CandidateReport, CandidateTypeChanges, packed } from './candidates'

export interface CandidateBackup extends Omit<PackedCandidate, 'assessment' | 'typeChanges'> {
  report: CandidateReport
  typeChanges: LibraryTypeChanges[]
}

export async function* candidateBackups(db: Db, scope: ReleaseScope): AsyncGenerator<CandidateBackup> {
  for await (const { assessment, typeChanges, ...rest } of packedCandidates(db, scope)) {
    yield {
      ...rest,
      report: CandidateReport.parse(JSON.parse(fromBlob(assessment))),
      typeChanges: CandidateTypeChanges.parse(JSON.parse(fromBlob(typeChanges))),
    }
  }
}

export async function packCandidate({ report, typeChanges, ...rest }: CandidateBackup): Promise<PackedCandidate> {
  return { ...rest, assessment: await packed(report), typeChanges: await packed(typeChanges) }
}
