// Reads the headers and DWARF that stored releases had to leave, once the tool or the text that they wanted is there.
import { distinct, sortedDistinct } from '@/lib/collections'
import { loadBuilds, storeBuild, storedBuild } from '@/lib/db/builds'
import { keepingBuilds } from '@/lib/db/builds-in-use'
import { loadDwarfCopy } from '@/lib/db/dwarf-copies'
import { findRelease, type StoredRelease } from '@/lib/db/releases'
import { buildsWithFailures, snapshotsHolding, swapBuilds } from '@/lib/db/rereading'
import { updateSearchIndex } from '@/lib/db/search-index'
import { select, type ReleaseQuery } from '@/lib/db/selection'
import { snapshotContents } from '@/lib/db/snapshots'
import { loadStack } from '@/lib/db/stacks'
import type { Db, Store } from '@/lib/db/store'
import { write } from '@/lib/db/write'
import type { Build } from '@/lib/facts'
import { abidwFault, isWanting } from '@/lib/facts/wants'
import { typedStack, type WithTypes } from '@/lib/release/headers/typed-stack'
import { unreadTypesIn } from '@/lib/release/headers/unread-types'
import { stackOf, type Stack } from '@/lib/release/stack'
import { followBases } from '@/lib/use-cases/publish'
import { reassessAfterChange } from '@/lib/use-cases/verdict-log'
import { readCopies } from './dwarf/debug-files'
import { storedTypeReader } from './stored-types'

type Progress = (message: string) => void

/** The same package may have been read for another release. */
async function dwarfOf(db: Db, build: Build, progress: Progress): Promise<Build['debug']> {
  const stored = await storedBuild(db, { hash: build.id, scanner: build.scanner })
  if (stored && !abidwFault(stored)) return stored.debug
  return readCopies(build.debug, (path) => loadDwarfCopy(db, build, path), progress)
}

/** A reader of headers that also reads the DWARF that waits. */
function patientReader(db: Db, progress: Progress): WithTypes {
  const withTypes = storedTypeReader(db, progress)
  const readings = new Map<string, Build['debug']>()
  return async (stack) => {
    const builds: Build[] = []
    for (const build of await withTypes(stack)) {
      if (abidwFault(build) && !readings.has(build.id)) readings.set(build.id, await dwarfOf(db, build, progress))
      const debug = readings.get(build.id)
      builds.push(debug ? { ...build, debug } : build)
    }
    return builds
  }
}

/** Nothing waits in these, or before them. That cannot change, and every candidate asks. */
const allRead = new WeakSet<Stack>()

/** The snapshots of a release that hold a build which waits, and the newest if its headers have not been tried. */
async function waitingSnapshots(db: Db, { id, current }: StoredRelease): Promise<number[]> {
  const newest = await loadStack(db, current)
  if (allRead.has(newest)) return []
  const ids = await buildsWithFailures(db, id)
  const builds = await loadBuilds(db, ids)
  const waits = (build?: Build): unknown => build && (abidwFault(build) || (build.api && isWanting(build.api)))
  const held = await snapshotsHolding(
    db,
    id,
    ids.filter((_, at) => waits(builds[at])),
  )
  const waiting = distinct([...held, ...(unreadTypesIn(newest).length > 0 ? [current.id] : [])])
  if (waiting.length === 0) allRead.add(newest)
  return waiting
}

/** A tool that runs out of time does so at another header each time, which is no news. */
function wantsOf(stack: Stack): string {
  return sortedDistinct(unreadTypesIn(stack).map((each) => JSON.stringify(each))).join()
}

/** Reads what waits in each snapshot of a release, which keeps its ID, and says whether some is left. */
export function catchUp(store: Store, release: StoredRelease, progress: Progress = () => {}): Promise<boolean> {
  const { db } = store
  return keepingBuilds(store, async () => {
    const withTypes = patientReader(db, progress)
    const readings: { id: number; swaps: [number, number][] }[] = []
    let isLeft = false
    for (const id of await waitingSnapshots(db, release)) {
      const { buildIds, factsWith } = await snapshotContents(db, { id, policy: release.current.policy })
      const builds = await loadBuilds(db, buildIds, ['headers'])
      const stack = stackOf({ ...factsWith(builds), builds })
      const typed = await typedStack(stack.facts, withTypes, stack)
      isLeft ||= wantsOf(typed) !== ''
      if (wantsOf(typed) === wantsOf(stack)) continue
      const swaps: [number, number][] = []
      for (const [at, build] of typed.facts.builds.entries())
        if (build !== builds[at]) swaps.push([buildIds[at] as number, await storeBuild(db, build)])
      readings.push({ id, swaps })
    }
    if (readings.length === 0) return isLeft
    await write(db, async (transaction) => {
      for (const { id, swaps } of readings) await swapBuilds(transaction, { id, releaseId: release.id }, swaps)
    })
    await reassessAfterChange(store, release.distro)
    await updateSearchIndex(db)
    return isLeft
  })
}

/** For overlays that were left behind, as by a crash just after their base moved. */
export function keepUpWithBases(store: Store, distro?: string, progress?: Progress): Promise<void> {
  return followBases(store, distro, storedTypeReader(store.db, progress))
}

/** What comes before a command judges a release. The baseline goes first, so that no verdict rests on half a reading. */
export async function catchUpFor(store: Store, query: ReleaseQuery, progress?: Progress): Promise<void> {
  await keepUpWithBases(store, query.distro, progress)
  const { release, baseline } = await select(store.db, query)
  const others = new Map([release.baseline, baseline].flatMap((each) => (each ? [[each.releaseId, each]] : [])))
  others.delete(release.id)
  for (const other of others.values())
    await catchUp(store, await findRelease(store.db, other.distro, other.release), progress)
  await catchUp(store, release, progress)
}
