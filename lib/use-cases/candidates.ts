import { randomBytes } from 'node:crypto'
import { z } from 'zod'
import { fromBlob, toBlob, type Blob } from '../db/blobs'
import { candidateRow, insertCandidate, storedTypeChanges, type Candidate } from '../db/candidates'
import { findSnapshot, type StoredRelease } from '../db/releases'
import type { Db, Store } from '../db/store'
import { InputError } from '../errors'
import { LibraryTypeChanges } from '../resources/candidates'
import { ReleaseReadiness } from '../resources/findings'
import { CandidateAssessment, type CandidateSelection } from './assess-candidate'

/** The web process decodes a candidate on each read. */
const LARGEST_RESULT_MIB = 64

export const CandidateReport = CandidateAssessment.extend({ rocmVersions: ReleaseReadiness.shape.rocmVersions })
export type CandidateReport = z.infer<typeof CandidateReport>
export const CandidateTypeChanges = z.array(LibraryTypeChanges)

export interface Sender {
  createdBy: string
  expiresAt: Date
}

export interface StoredCandidate extends Pick<Candidate, 'id' | 'key' | 'createdAt' | 'createdBy' | 'expiresAt'> {
  selection: CandidateSelection
  report: CandidateReport
}

export function packed(result: object): Promise<Blob> {
  const text = JSON.stringify(result)
  if (text.length > LARGEST_RESULT_MIB * 2 ** 20)
    throw new InputError(`The candidate's result exceeds the limit of ${LARGEST_RESULT_MIB} MiB. Send fewer packages.`)
  return toBlob(text)
}

/** Gives the candidate's key. */
export async function storeCandidate(
  { db }: Store,
  { release, snapshot, baseline, baselineChosen }: CandidateSelection,
  report: CandidateReport,
  typeChanges: LibraryTypeChanges[],
  sender: Sender,
): Promise<string> {
  const data = {
    ...sender,
    key: randomBytes(10).toString('hex'),
    releaseId: release.id,
    snapshotId: snapshot.id,
    baselineId: baseline?.id,
    baselineChosen,
    assessment: await packed(report),
    typeChanges: await packed(typeChanges),
  }
  await insertCandidate(db, data)
  return data.key
}

export async function findCandidate(db: Db, release: StoredRelease, key: string): Promise<StoredCandidate> {
  const { snapshotId, baselineId, baselineChosen, assessment, ...rest } = await candidateRow(db, release, key)
  const report = CandidateReport.parse(JSON.parse(fromBlob(assessment)))
  const { architecture } = report
  const snapshot = { ...(await findSnapshot(db, snapshotId)), architecture }
  const baseline = baselineId === null ? null : { ...(await findSnapshot(db, baselineId)), architecture }
  return { ...rest, selection: { release, snapshot, baseline, baselineChosen }, report }
}

export async function typeChangesOfCandidate(
  db: Db,
  release: StoredRelease,
  key: string,
): Promise<LibraryTypeChanges[]> {
  return CandidateTypeChanges.parse(JSON.parse(fromBlob(await storedTypeChanges(db, release, key))))
}
