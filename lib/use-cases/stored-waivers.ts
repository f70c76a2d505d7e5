// Reads stored waivers. One of an earlier version holds names only, and is given what it saw when it is first read.
// That takes an assessment, which a migration in SQL cannot make, and this way serves imported ones as well.
import type { Store } from '../db/store'
import { originOf } from '../db/waiver-origin'
import { storeExtent, waiversById, waiversOfNamesOnly, type Waiver } from '../db/waivers'
import { sonameStem } from '../rocm/components'
import { Extent, LISTS } from '../verdict/extent'
import type { Finding } from '../verdict/findings'
import type { ActiveWaiver } from '../verdict/verdict'
import { findingsFor } from './assess'

/** The first version recorded neither the soname nor, among the items, its siblings. */
function listsTheSame(extent: Extent, finding: Finding): boolean {
  const isFirstVersion = extent.library === undefined
  if (!isFirstVersion && extent.library !== finding.library) return false
  const isRecorded = (value: string): boolean =>
    !isFirstVersion || !finding.library || sonameStem(value) !== sonameStem(finding.library)
  const names = (side: Extent): string => JSON.stringify(LISTS.map((list) => side[list].filter(isRecorded).sort()))
  return names(extent) === names(finding)
}

async function upgraded(store: Store, waiver: Waiver, extent: Extent): Promise<Extent> {
  const origin = await originOf(store.db, waiver)
  if (!origin) return { ...extent, seen: [], unshown: 'snapshot-gone' }
  const { snapshot, baselines } = origin
  let { library } = extent
  // A fault of the release itself shows without a baseline too.
  for (const baseline of baselines?.length ? baselines : [null]) {
    const finding = (await findingsFor(store, { snapshot, baseline })).findings.find(
      ({ id }) => id === waiver.findingId,
    )
    if (finding && listsTheSame(extent, finding)) return { ...Extent.parse(finding), severity: extent.severity }
    library ??= finding?.library
  }
  return { ...extent, library, seen: [], unshown: baselines ? 'other-finding' : 'baseline-gone' }
}

async function extentOf(store: Store, waiver: Waiver): Promise<Extent> {
  const stored = Extent.parse(waiver.extent)
  if (stored.seen) return stored
  const extent = await upgraded(store, waiver, stored)
  await storeExtent(store.db, waiver.id, extent)
  return extent
}

type Read<T> = Omit<T, 'extent'> & { extent: Extent }

/** In turn, since each may need an assessment. */
export async function withExtents<T extends Waiver>(store: Store, rows: T[]): Promise<Read<T>[]> {
  const waivers: Read<T>[] = []
  for (const row of rows) waivers.push({ ...row, extent: await extentOf(store, row) })
  return waivers
}

export async function waiversOf(
  store: Store,
  { id, waiverIds }: { id: number; waiverIds: number[] },
): Promise<ActiveWaiver[]> {
  const waivers = await withExtents(store, await waiversById(store.db, waiverIds))
  return waivers.map((waiver) => ({
    ...waiver,
    expiresAt: waiver.expiresAt.toISOString(),
    ...(waiver.releaseId !== id && { base: waiver.release.name }),
  }))
}

/** All at once, as before snapshots are deleted, which may be all that shows what a waiver saw. */
export async function upgradeWaivers(store: Store): Promise<void> {
  await withExtents(store, await waiversOfNamesOnly(store.db))
}
