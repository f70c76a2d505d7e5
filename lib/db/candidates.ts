import { NotFoundError } from '../errors'
import type { Blob } from './blobs'
import type { Candidate, Prisma } from './generated/client'
import type { StoredRelease } from './releases'
import type { Database, Db } from './store'
import type { NewestFirst } from './values'
import { write } from './write'

export type { Candidate }

/** However busy its gate, a release keeps only its newest so many. */
const CANDIDATES_A_RELEASE = 1_000

export async function insertCandidate(db: Database, data: Prisma.CandidateCreateManyInput): Promise<void> {
  await write(db, async (transaction) => {
    await transaction.candidate.create({ data, select: { id: true } })
    await transaction.$executeRaw`
      DELETE FROM "Candidate" WHERE id IN (
        SELECT id FROM "Candidate" WHERE "releaseId" = ${data.releaseId} ORDER BY id DESC OFFSET ${CANDIDATES_A_RELEASE})`
  })
}

/** An expired candidate is gone at once, whenever its row is deleted. */
function unexpiredOf(release: StoredRelease): Prisma.CandidateWhereInput {
  return { releaseId: release.id, expiresAt: { gt: new Date() } }
}

function absent({ distro, name }: StoredRelease, key: string): never {
  throw new NotFoundError(`${distro} ${name} has no candidate "${key}". It may have expired: send it again.`)
}

export async function candidateRow(
  db: Db,
  release: StoredRelease,
  key: string,
): Promise<Omit<Candidate, 'typeChanges'>> {
  const row = await db.candidate.findFirst({ where: { ...unexpiredOf(release), key }, omit: { typeChanges: true } })
  return row ?? absent(release, key)
}

export async function storedTypeChanges(db: Db, release: StoredRelease, key: string): Promise<Blob> {
  const row = await db.candidate.findFirst({ where: { ...unexpiredOf(release), key }, select: { typeChanges: true } })
  return row?.typeChanges ?? absent(release, key)
}

export function candidateKeys(
  db: Db,
  release: StoredRelease,
  { before, take }: NewestFirst,
): Promise<Pick<Candidate, 'id' | 'key'>[]> {
  const where = { ...unexpiredOf(release), id: { lt: before } }
  return db.candidate.findMany({ where, select: { id: true, key: true }, orderBy: { id: 'desc' }, take })
}
