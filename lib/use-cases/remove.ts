import { deletingBuilds } from '../db/builds-in-use'
import { findDistro } from '../db/distros'
import { recordEvents } from '../db/events'
import type { Prisma } from '../db/generated/client'
import { releaseOrders } from '../db/release-order'
import { findRelease } from '../db/releases'
import type { Db, Store } from '../db/store'
import { deleteBuilds } from '../db/unused'
import { write } from '../db/write'
import { reassessAfterChange } from './verdict-log'

/** Each of these gives the names of the releases that it removed. */
export async function removeRelease(store: Store, distro: string, name: string): Promise<string[]> {
  return removeSnapshots(store, { releaseId: (await findRelease(store.db, distro, name)).id })
}

export async function removeDistro(store: Store, name: string): Promise<string[]> {
  await findDistro(store.db, name)
  return removeSnapshots(store, { release: { distro: { name } } }, name)
}

/** A release that has had real data since keeps that. */
export function removeSample(store: Store): Promise<string[]> {
  return removeSnapshots(store, { sample: true })
}

async function removeSnapshots(
  store: Store,
  where: Prisma.SnapshotWhereInput,
  wholeDistro?: string,
): Promise<string[]> {
  const remove = async (transaction: Db): Promise<string[]> => {
    const builds = await transaction.snapshotBuild.findMany({
      where: { snapshot: where },
      distinct: 'buildId',
      select: { build: { select: { hash: true } } },
    })
    const orders = await releaseOrders(transaction)
    await transaction.verdictEntry.deleteMany({ where: { snapshot: where } })
    await transaction.snapshot.deleteMany({ where })
    const emptied = await transaction.release.findMany({
      where: { snapshots: { none: {} } },
      include: { distro: true },
      orderBy: { id: 'asc' },
    })
    await transaction.release.deleteMany({ where: { snapshots: { none: {} } } })
    const unused = [{ policyText: null }, ...(wholeDistro === undefined ? [] : [{ name: wholeDistro }])]
    await transaction.distro.deleteMany({ where: { releases: { none: {} }, OR: unused } })
    await deleteUnused(
      transaction,
      builds.map(({ build }) => build.hash),
    )
    const events = emptied.map(({ distro, name }) => ({
      distro: distro.name,
      release: name,
      message: `${distro.name} ${name} was removed.`,
      data: { order: orders.get(distro.id) },
    }))
    await recordEvents(transaction, ...events.map((event) => ({ ...event, type: 'release.removed' as const })))
    return events.map(({ distro, release }) => `${distro}/${release}`)
  }
  const removed = await deletingBuilds(store, () => write(store.db, remove))
  await reassessAfterChange(store)
  return removed
}

/** Only the given builds are looked at, since a pull under way has stored others that no snapshot holds yet. */
async function deleteUnused(transaction: Db, hashes: string[]): Promise<void> {
  const where = { hash: { in: hashes }, snapshots: { none: {} } }
  const unused = await transaction.build.findMany({ where, select: { id: true } })
  await deleteBuilds(
    transaction,
    unused.map(({ id }) => id),
  )
}
