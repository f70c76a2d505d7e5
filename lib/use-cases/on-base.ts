// An overlay's snapshot holds its base's contents beside its own, so whatever reads a snapshot sees it as installed.
import { sortedDistinct } from '../collections'
import { loadBuilds } from '../db/builds'
import type { Db } from '../db/store'
import { isNewer, slotOf } from '../ecosystems/version-order'
import type { Build } from '../facts'
import { depthOf, inherited } from '../facts/inherited'
import { renamed } from '../release/overlay'
import { byBuild, EMPTY_STATE, visibleEntries, type SnapshotEntry, type SnapshotState } from './next-snapshot'

type Item = string | { source: string }

function sourceOf(item: Item): string {
  return typeof item === 'string' ? item : item.source
}

/** Every list of a state is of sources, or of things that name theirs. */
function listsOf(state: SnapshotState): Record<string, Item[]> {
  return Object.fromEntries(Object.entries(state).filter(([, value]) => Array.isArray(value)))
}

function stateOf(lists: Record<string, Item[]>): SnapshotState {
  return { ...EMPTY_STATE, ...Object.fromEntries(Object.entries(lists).filter(([, items]) => items.length > 0)) }
}

/** What a release's own sources have brought. */
export function ownPart(state: SnapshotState): SnapshotState {
  if (!state.overlay) return state
  const lists = listsOf(state)
  for (const [key, items] of Object.entries(lists)) lists[key] = items.filter((item) => depthOf(sourceOf(item)) === 0)
  return { ...stateOf(lists), complete: state.overlay.complete }
}

/** Nothing can be said of an overlay without its base, so that counts as an input that could not be read. */
function missing(name: string): SnapshotState {
  const cause = 'it is not stored: ingest, pull or import it'
  return { ...EMPTY_STATE, unreadable: [{ name, file: `the base ${name}`, cause, source: '' }] }
}

/** As a package manager has it, each package comes from the side with the newer version, and of equals from the overlay. */
export async function onBase(db: Db, own: SnapshotState, name: string, stored?: SnapshotState): Promise<SnapshotState> {
  const base = stored ?? missing(name)
  const under = visibleEntries(base.entries)
  const held = new Map(under.map((entry) => [slotOf(entry), entry]))
  const isOutranked = (entry: SnapshotEntry): boolean => isNewer(held.get(slotOf(entry)) ?? entry, entry)
  const offered = visibleEntries(own.entries)
  const over = offered.filter((entry) => !isOutranked(entry))
  const buildsOf = (entries: SnapshotEntry[]): Promise<Build[]> =>
    loadBuilds(
      db,
      entries.map(({ buildId }) => buildId),
    )
  const renames = renamed(await buildsOf(under), await buildsOf(over)).flat()
  const replaced = new Set([...over, ...renames].map(slotOf))

  const left = listsOf({
    ...base,
    entries: under.filter((entry) => !replaced.has(slotOf(entry))),
    unreadable: base.unreadable.filter((each) => !stored || !over.some((entry) => entry.name === each.name)),
    oversized: base.oversized?.filter((each) => !over.some((entry) => entry.name === each.name)),
    rebuilds: base.rebuilds.filter(
      ({ component, library }) =>
        !over.some((entry) => entry.component === component) && !own.rebuilds.some((each) => each.library === library),
    ),
    exportLists: base.exportLists.filter((list) => !own.exportLists.some((each) => each.name === list.name)),
  })
  const lists = listsOf(own)
  const asInherited = (item: Item): Item =>
    typeof item === 'string' ? inherited(item) : { ...item, source: inherited(item.source) }
  for (const [key, items] of Object.entries(left)) lists[key] = [...(lists[key] ?? []), ...items.map(asInherited)]
  const state = stateOf(lists)
  return {
    ...state,
    entries: state.entries.toSorted(byBuild),
    complete: base.complete,
    overlay: {
      base: name,
      complete: own.complete,
      outranked: sortedDistinct(offered.filter(isOutranked).map((entry) => `${entry.name} ${entry.version}`)),
      counterparts: sortedDistinct(renames.map(({ id }) => id)),
    },
  }
}
