import { isDeepStrictEqual } from 'node:util'
import { isAbreast, layersIn, listOverlays } from '../db/bases'
import { storeBuild } from '../db/builds'
import { keepingBuilds } from '../db/builds-in-use'
import { markChecked } from '../db/publishing'
import { checkBase, checkName } from '../db/releases'
import type { Db, Store } from '../db/store'
import { storable } from '../db/values'
import { followUp } from '../db/write'
import { NotFoundError } from '../errors'
import type { Contents } from '../facts'
import { inherited } from '../facts/inherited'
import type { Oversized } from '../facts/schema'
import type { WithTypes } from '../release/headers/typed-stack'
import { advance, entriesOf, type Published } from './advance'
import { applyChange, type Change } from './next-snapshot'
import { reassess, reassessAfterChange } from './verdict-log'

export interface Publication {
  distro: string
  release: string
  /** Each source owns its builds: a complete publication drops only its own absent ones. */
  source: string
  contents: Contents
  complete: boolean
  /** Makes it an overlay on this release, or with `NO_BASE` none. By default it stays as it is. */
  base?: string | undefined
  narrowed?: boolean
  oversized?: Oversized[] | undefined
  index?: Change['index']
  drop?: string[]
  reread?: string[] | undefined
  withTypes?: WithTypes
  /** When the contents were current, if that is not now, as for a commit of a git history. */
  at?: Date
  /** Runs inside the snapshot's transaction, so that a source's own record of it cannot be lost. */
  alongside?(transaction: Db): Promise<void>
}

/** Makes the release's next snapshot in one transaction, and then logs the verdicts that it changes. */
export async function publish(store: Store, publication: Publication): Promise<Published> {
  const { distro, source, complete, drop = [] } = publication
  checkName('distro', distro)
  checkName('release', publication.release)
  if (publication.base !== undefined) checkBase(publication.base)
  const { builds, unreadable, rebuilds, exportLists } = publication.contents
  const buildIds: number[] = []
  for (const build of builds) buildIds.push(await storeBuild(store.db, build))
  const change = {
    ...storable({ unreadable, rebuilds, exportLists }),
    builds: await entriesOf(store.db, buildIds),
    source,
    complete,
    drop,
    narrowed: publication.narrowed,
    oversized: publication.oversized,
    index: publication.index,
    reread: publication.reread ?? [],
  }

  const published = await advance(store, {
    ...publication,
    hasBuilds: builds.length > 0,
    next(own) {
      const next = applyChange(own, change)
      if (drop.length > 0 && isDeepStrictEqual(next, own))
        throw new NotFoundError(`${distro} ${publication.release} holds nothing named "${drop.join('", "')}"`)
      return next
    },
    async alongside(transaction, releaseId) {
      await markChecked(transaction, releaseId, new Date())
      await publication.alongside?.(transaction)
    },
  })
  await afterChange(store, distro, publication.withTypes)
  return published
}

/** Gives each overlay whose base has moved, come or gone a snapshot on what is there now. It is safe to repeat. */
export async function followBases(store: Store, distro?: string, withTypes?: WithTypes): Promise<void> {
  const overlays = await listOverlays(store.db, distro)
  const depth = (each: (typeof overlays)[number]): number => layersIn(overlays, each.distro, each.release).length
  let hasFollowed = false
  for (const overlay of overlays.toSorted((a, b) => depth(a) - depth(b))) {
    if (await isAbreast(store.db, overlay)) continue
    const step = { ...overlay, base: undefined, source: inherited(overlay.base), withTypes, hasBuilds: false }
    if ((await keepingBuilds(store, () => advance(store, step))).changed) hasFollowed = true
  }
  if (hasFollowed) await reassess(store, distro)
}

/** What follows any change of a release's snapshots. The change stands whether or not this succeeds. */
export async function afterChange(store: Store, distro?: string, withTypes?: WithTypes): Promise<void> {
  await reassessAfterChange(store, distro)
  await followUp(store, 'judging its overlays', () => followBases(store, distro, withTypes))
}
