import { isDeepStrictEqual } from 'node:util'
import type { Readiness } from '../verdict/verdict'
import type { WaiverFit } from '../verdict/waiver-fit'
import { detailOf, EntryDetail, standingAt } from './entry-detail'
import type { VerdictEntry } from './generated/client'
import type { StoredRelease } from './releases'
import { LAST_SHIPPED } from './shipping'
import type { TroubledSource } from './sources'
import type { Db } from './store'
import { asJson, type NewestFirst } from './values'
import { waiverActions } from './waiver-actions'
import { inForceNow, waiverHistory, withInherited } from './waivers'

/** A release's verdict, with the state of its waivers and sources. */
export interface VerdictState {
  current: Pick<Readiness, 'verdict' | 'counts'>
  /** By the ID of each waiver in force. */
  fits: Map<number, WaiverFit>
  troubled: TroubledSource[]
}

export function listEntries(db: Db, releaseId: number, { before, take }: NewestFirst): Promise<VerdictEntry[]> {
  return db.verdictEntry.findMany({ where: { releaseId, id: { lt: before } }, orderBy: { id: 'desc' }, take })
}

/** The distro that most recently logged a ready verdict. */
export async function lastReadyDistro(db: Db): Promise<string | undefined> {
  const entry = await db.verdictEntry.findFirst({
    where: { verdict: 'ready' },
    orderBy: { id: 'desc' },
    select: { release: { select: { distro: { select: { name: true } } } } },
  })
  return entry?.release.distro.name
}

/** Whether a release still has the snapshot, the mark, the waivers and the logged verdict that it was read with. */
export async function isAsRead(db: Db, release: StoredRelease): Promise<boolean> {
  const row = await db.release.findUnique({
    where: { id: release.id },
    include: {
      waivers: { where: inForceNow(), orderBy: { id: 'asc' }, select: { id: true } },
      snapshots: { ...LAST_SHIPPED, select: { id: true } },
    },
  })
  return (
    row?.currentId === release.current.id &&
    row.snapshots[0]?.id === release.shipped?.id &&
    (await withInherited(db, release, row.waivers)).join() === release.waiverIds.join() &&
    JSON.stringify(row.logged) === JSON.stringify(release.logged)
  )
}

/** Stores all of `current` with the release, and adds an entry if it would differ from the last. */
export async function logVerdict(
  transaction: Db,
  release: StoredRelease,
  cause: string,
  { current, fits, troubled }: VerdictState,
): Promise<void> {
  const { id: releaseId, current: snapshot, baseline, shipped } = release
  const { blockers, warnings, waived } = current.counts
  const entry = { releaseId, snapshotId: snapshot.id, verdict: current.verdict, blockers, warnings, waived }
  const [last] = await listEntries(transaction, releaseId, { take: 1 })
  const waivers = await waiverHistory(transaction, releaseId)
  const detail: EntryDetail = {
    ...waiverActions(last ? standingAt(last, waivers) : { made: 0, inForce: [] }, waivers, fits),
    baseline: baseline && { release: baseline.release, createdAt: baseline.createdAt.toISOString() },
    troubled,
    shipped: shipped && { at: shipped.mark.at.toISOString(), by: shipped.mark.by },
  }
  if (
    !last ||
    !isDeepStrictEqual(detail.shipped, detailOf(last)?.shipped ?? null) ||
    detail.actions.length > 0 ||
    Object.entries(entry).some(([field, value]) => last[field as keyof typeof entry] !== value)
  ) {
    await transaction.verdictEntry.create({
      data: { ...entry, cause, detail: asJson(detail), at: cause === 'snapshot' ? snapshot.createdAt : new Date() },
    })
  }
  await transaction.release.update({ where: { id: releaseId }, data: { logged: asJson(current) } })
}
