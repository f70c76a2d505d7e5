import { recordEvents } from './events'
import { releaseOrders } from './release-order'
import type { Db } from './store'
import { deleteBuilds } from './unused'

export type Removal = { releaseId: number } | { distro: string } | { sample: true }

/** Deletes snapshots and all that only they needed, and gives the names of the releases that went with them. */
export async function deleteSnapshots(transaction: Db, removal: Removal): Promise<string[]> {
  const where = 'distro' in removal ? { release: { distro: { name: removal.distro } } } : removal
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
  const unused = [{ policyText: null }, ...('distro' in removal ? [{ name: removal.distro }] : [])]
  await transaction.distro.deleteMany({ where: { releases: { none: {} }, OR: unused } })
  // Only these builds are looked at, since a pull under way has stored others that no snapshot holds yet.
  const orphans = await transaction.build.findMany({
    where: { hash: { in: builds.map(({ build }) => build.hash) }, snapshots: { none: {} } },
    select: { id: true },
  })
  await deleteBuilds(
    transaction,
    orphans.map(({ id }) => id),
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
