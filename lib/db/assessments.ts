import { contentHash } from '../facts/fact-set'
import { RULES_VERSION } from '../verdict/assess'
import type { Blob } from './blobs'
import { listReleases, type StoredRelease } from './releases'
import { verdictOf } from './selection'
import type { AssessmentRequest, Database, Db, PackedAssessment } from './store'

export function assessmentKey({ snapshot, baseline, withUploads }: AssessmentRequest): string {
  return `${snapshot.id}:${baseline?.id ?? ''}${withUploads ? '+' : ''}${snapshot.architecture ? `/${snapshot.architecture}` : ''}:${contentHash(JSON.stringify([RULES_VERSION, snapshot.policy, baseline?.policy, snapshot.revision, baseline?.revision]))}`
}

/** How many are kept beside those that the releases' current verdicts rest on. Any reader can ask for another. */
export const SPARE_ASSESSMENTS = 200

export async function storeAssessment(
  db: Database,
  request: AssessmentRequest,
  { findings, libraries }: PackedAssessment,
): Promise<void> {
  const { snapshot, baseline } = request
  const data = { key: assessmentKey(request), snapshotId: snapshot.id, baselineId: baseline?.id ?? null, findings }
  await db.$transaction(async (transaction) => {
    // Another process may have stored the same one meanwhile.
    const [row] = await transaction.assessment.createManyAndReturn({ data, skipDuplicates: true, select: { id: true } })
    if (row)
      await transaction.drift.create({ data: { assessmentId: row.id, libraries }, select: { assessmentId: true } })
  })
  await evictOldest(db)
}

/** A release's verdict, and its column in the charts. */
function keysInUse(release: StoredRelease): string[] {
  return [verdictOf(release), { snapshot: release.current, baseline: release.previous }].map(assessmentKey)
}

export async function isAssessed(db: Db, request: AssessmentRequest): Promise<boolean> {
  return (await db.assessment.count({ where: { key: assessmentKey(request) } })) > 0
}

async function evictOldest(db: Database): Promise<void> {
  if ((await db.assessment.count()) <= SPARE_ASSESSMENTS) return
  const needed = (await listReleases(db)).flatMap(keysInUse)
  // A locked row is being deleted already, and waiting for it could deadlock.
  await db.$executeRaw`
    DELETE FROM "Assessment" WHERE id IN (
      SELECT id FROM "Assessment" WHERE key <> ALL (${needed}::text[]) AND id <= (
        SELECT id FROM "Assessment" WHERE key <> ALL (${needed}::text[]) ORDER BY id DESC OFFSET ${SPARE_ASSESSMENTS} LIMIT 1)
      FOR UPDATE SKIP LOCKED)`
}

export async function storedFindings(db: Db, request: AssessmentRequest): Promise<Blob | undefined> {
  const where = { key: assessmentKey(request) }
  return (await db.assessment.findUnique({ where, select: { findings: true } }))?.findings
}

export async function storedDrift(db: Db, request: AssessmentRequest): Promise<Blob | undefined> {
  return (await db.drift.findFirst({ where: { assessment: { key: assessmentKey(request) } } }))?.libraries
}

/**
 * Assessments of earlier snapshots and policies can be made again on demand. Plain ones between two snapshots of the
 * release stay, since its history would otherwise be computed anew after every upload.
 */
export async function dropSupersededAssessments(
  db: Db,
  release: StoredRelease,
  kept: AssessmentRequest[],
): Promise<void> {
  await db.assessment.deleteMany({
    where: {
      snapshot: { releaseId: release.id },
      key: { notIn: [...keysInUse(release), ...kept.map(assessmentKey)] },
      OR: [{ baselineId: null }, { baseline: { releaseId: { not: release.id } } }, { key: { contains: '+' } }],
    },
  })
}
