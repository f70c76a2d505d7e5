import { Extent } from '../verdict/extent'
import type { Finding } from '../verdict/findings'
import { stampOf } from '../verdict/stamp'
import { layersIn, listOverlays } from './bases'
import type { Prisma, Waiver } from './generated/client'
import { publicationTime } from './reader'
import type { Db } from './store'
import { asJson, storable, type NewestFirst } from './values'

export type { Waiver }

export const WAIVER_STATES = ['active', 'expired', 'revoked'] as const

export function waiverState(waiver: Pick<Waiver, 'revokedAt' | 'expiresAt'>): (typeof WAIVER_STATES)[number] {
  return waiver.revokedAt ? 'revoked' : waiver.expiresAt <= new Date() ? 'expired' : 'active'
}

export function inForceNow(): Prisma.WaiverWhereInput {
  return { revokedAt: null, expiresAt: { gt: publicationTime() ?? new Date() } }
}

/** All that the releases under an overlay ever had. It holds their packages, so what they accept, it accepts. */
export async function waiversOfBases(
  db: Db,
  { distro, name, base }: { distro: string; name: string; base: string | null },
): Promise<Omit<Waiver, 'extent'>[]> {
  if (base === null) return []
  const bases = layersIn(await listOverlays(db, distro), distro, name).slice(1)
  const release = { distro: { name: distro }, name: { in: bases } }
  return db.waiver.findMany({ where: { release }, orderBy: { id: 'asc' }, omit: { extent: true } })
}

/** The IDs of a release's own waivers in force, and then those of its bases'. */
export async function withInherited(
  db: Db,
  release: Parameters<typeof waiversOfBases>[1],
  own: { id: number }[],
): Promise<number[]> {
  const inherited = (await waiversOfBases(db, release)).filter((each) => waiverState(each) === 'active')
  return [...own, ...inherited].map(({ id }) => id)
}

/** A waiver with the names of its distro and release. */
export async function lookUpWaiver(db: Db, id: number): Promise<(Waiver & { distro: string; release: string }) | null> {
  const row = await db.waiver.findUnique({ where: { id }, include: { release: { include: { distro: true } } } })
  return row && { ...row, distro: row.release.distro.name, release: row.release.name }
}

export interface WaiverFilter extends Partial<NewestFirst> {
  ids?: number[]
  findingId?: string
}

/** Newest first. */
export function waiverRows(
  db: Db,
  releaseId: number,
  { ids, findingId, before, take }: WaiverFilter,
): Promise<Waiver[]> {
  return db.waiver.findMany({
    where: { releaseId, findingId, id: { in: ids, lt: before } },
    orderBy: { id: 'desc' },
    take,
  })
}

/** All that a release ever had, oldest first. */
export function waiverHistory(db: Db, releaseId: number): Promise<Omit<Waiver, 'extent'>[]> {
  return db.waiver.findMany({ where: { releaseId }, orderBy: { id: 'asc' }, omit: { extent: true } })
}

/** Newest first. */
export async function waiversById(db: Db, ids: number[]): Promise<(Waiver & { release: { name: string } })[]> {
  const include = { release: { select: { name: true } } }
  return ids.length > 0 ? db.waiver.findMany({ where: { id: { in: ids } }, orderBy: { id: 'desc' }, include }) : []
}

export function waiversOfNamesOnly(db: Db): Promise<Waiver[]> {
  return db.$queryRaw<Waiver[]>`SELECT * FROM "Waiver" WHERE extent -> 'seen' IS NULL ORDER BY id`
}

/** No reader has seen the waiver without it, so this is no change that raises the revision. */
export async function storeExtent(db: Db, id: number, extent: Extent): Promise<void> {
  await db.waiver.updateMany({ where: { id }, data: { extent: asJson(extent) } })
}

export interface WaiverTerms {
  reason: string
  author: string
  bugUrl?: string | undefined
  expiresAt: Date
  /** The name of the token that makes it. */
  createdBy: string
}

/** A finding that is already waived on the same terms and to the same extent gets no second waiver. */
export async function addWaivers(
  transaction: Db,
  releaseId: number,
  findings: Finding[],
  { expiresAt, bugUrl, ...text }: WaiverTerms,
): Promise<{ repeated: Waiver[]; added: Waiver[] }> {
  const shared = { ...storable({ ...text, bugUrl: bugUrl ?? null }), expiresAt, releaseId }
  const alike = await transaction.waiver.findMany({ where: { ...shared, revokedAt: null } })
  const repeatOf = (finding: Finding): Waiver | undefined =>
    alike.find((row) => row.findingId === finding.id && stampOf(Extent.parse(row.extent)) === stampOf(finding))
  const added = await transaction.waiver.createManyAndReturn({
    data: findings
      .filter((finding) => !repeatOf(finding))
      .map((finding) => ({ ...shared, findingId: finding.id, extent: asJson(Extent.parse(finding)) })),
  })
  return { repeated: findings.flatMap((finding) => repeatOf(finding) ?? []), added }
}

export async function markRevoked(
  transaction: Db,
  ids: number[],
  revokedBy: string,
  revokeReason: string | null,
): Promise<void> {
  const data = { revokedAt: new Date(), ...storable({ revokedBy, revokeReason }) }
  await transaction.waiver.updateMany({ where: { id: { in: ids } }, data })
}
