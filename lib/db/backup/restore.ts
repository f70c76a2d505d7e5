import { z } from 'zod'
import { InputError } from '../../errors'
import { ensureDistro } from '../distros'
import { markChecked } from '../publishing'
import { ensureRelease, placeRelease } from '../release-order'
import type { Db } from '../store'
import { asJson, storable } from '../values'
import type { DistroBackup, LogEntry, ReleaseBackup } from './read'

export async function refuseExisting(db: Db, distro: string, release: string): Promise<void> {
  if (await db.release.findFirst({ where: { name: release, distro: { name: distro }, currentId: { not: null } } })) {
    throw new InputError(
      `${distro} ${release} is already stored. Remove it first: rocm-health remove --distro ${distro} --release ${release}`,
    )
  }
}

export async function restoreDistro(transaction: Db, { name, policy, policyText }: DistroBackup): Promise<void> {
  await ensureDistro(transaction, name)
  if (!policy) return
  const data = { policyText: storable(policyText), policy: asJson(policy) }
  await transaction.distro.updateMany({ where: { name, policyText: null }, data })
}

/** The order that a distro had when this release was last removed from it. */
async function orderAtRemoval(db: Db, distro: string, release: string): Promise<string[]> {
  const event = await db.event.findFirst({
    where: { distro, release, type: 'release.removed' },
    orderBy: { id: 'desc' },
  })
  return z.object({ order: z.array(z.string()) }).safeParse(event?.data).data?.order ?? []
}

/**
 * Makes a release in the place that it had, so that its successor keeps its baseline. That is the place from which it
 * was removed here, or else the one in `exported`, the order of the distro that it was exported from.
 */
export async function restoreRelease(
  transaction: Db,
  distro: string,
  { name, checkedAt, waivers }: ReleaseBackup,
  exported: string[],
): Promise<number> {
  await refuseExisting(transaction, distro, name)
  const orders = [await orderAtRemoval(transaction, distro, name), exported]
  const release = await ensureRelease(transaction, distro, name)
  await placeRelease(transaction, release, (others) => {
    const places = orders.flatMap((order) => {
      const at = order.indexOf(name)
      const next = order.slice(at + 1).find((each) => others.includes(each))
      const previous = order.slice(0, at).findLast((each) => others.includes(each))
      if (at < 0) return []
      if (next !== undefined) return others.indexOf(next)
      return previous === undefined ? [] : others.indexOf(previous) + 1
    })
    return places[0] ?? others.length
  })
  await markChecked(transaction, release.id, checkedAt)
  await transaction.waiver.createMany({
    data: waivers.map((waiver) => ({ ...waiver, releaseId: release.id, extent: asJson(waiver.extent) })),
  })
  return release.id
}

export async function restoreLog(
  transaction: Db,
  releaseId: number,
  snapshotId: number | null,
  entries: LogEntry[],
): Promise<void> {
  await transaction.verdictEntry.createMany({
    data: entries.map(({ detail, ...entry }) => ({
      ...entry,
      detail: detail ? asJson(detail) : undefined,
      releaseId,
      snapshotId,
    })),
  })
}
