// Reads the headers and DWARF that stored releases had to leave, once the tool or the text that they wanted is there.
import { sortedDistinct } from '@/lib/collections'
import { storedBuild } from '@/lib/db/builds'
import { keepingBuilds } from '@/lib/db/builds-in-use'
import { loadDwarfCopy } from '@/lib/db/dwarf-copies'
import { markChecked } from '@/lib/db/publishing'
import { findRelease, type StoredRelease } from '@/lib/db/releases'
import { updateSearchIndex } from '@/lib/db/search-index'
import { select, type ReleaseQuery } from '@/lib/db/selection'
import { loadStack } from '@/lib/db/stacks'
import type { Db, Store } from '@/lib/db/store'
import { emptyContents, type Build } from '@/lib/facts'
import { abidwFault } from '@/lib/facts/wants'
import { typedStack, type WithTypes } from '@/lib/release/headers/typed-stack'
import { unreadTypesIn } from '@/lib/release/headers/unread-types'
import { MANUAL } from '@/lib/use-cases/next-snapshot'
import { publish } from '@/lib/use-cases/publish'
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

/** Gives a release a new snapshot if less of it would be unread there, and says whether some is left. */
export async function catchUp(store: Store, release: StoredRelease, progress: Progress = () => {}): Promise<boolean> {
  const { db } = store
  if (unreadTypesIn(await loadStack(db, release.current)).length === 0) return false
  return keepingBuilds(store, async () => {
    const withTypes = patientReader(db, progress)
    const stack = await loadStack(db, release.current, ['headers'])
    const left = unreadTypesIn(await typedStack(stack.facts, withTypes, stack))
    // A tool that runs out of time does so at another header each time, which is no news.
    const wants = (unread: typeof left): string =>
      sortedDistinct(unread.map((each) => JSON.stringify([each.facts, each.package, each.cause]))).join()
    if (wants(left) === wants(unreadTypesIn(stack))) return true
    await publish(store, {
      distro: release.distro,
      release: release.name,
      source: MANUAL,
      contents: emptyContents(),
      complete: false,
      withTypes,
      // No source has confirmed the packages, so they are as fresh as they were.
      alongside: (transaction) => markChecked(transaction, release.id, release.checkedAt),
    })
    await updateSearchIndex(db, { buildHashes: stack.builds.map(({ id }) => id) })
    return left.length > 0
  })
}

/** What comes before a command judges a release. The baseline goes first, so that no verdict rests on half a reading. */
export async function catchUpFor(store: Store, query: ReleaseQuery, progress?: Progress): Promise<void> {
  const { release, baseline } = await select(store.db, query)
  const others = new Map([release.baseline, baseline].flatMap((each) => (each ? [[each.releaseId, each]] : [])))
  others.delete(release.id)
  for (const other of others.values())
    await catchUp(store, await findRelease(store.db, other.distro, other.release), progress)
  await catchUp(store, release, progress)
}
