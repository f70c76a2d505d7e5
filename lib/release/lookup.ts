import { compareText } from '../collections'
import type { Build } from '../facts'
import { isSameList, keyed, type Scope } from '../memo'

type Placed = Pick<Build, 'name' | 'architecture'>

export function inReleaseOrder(a: Placed, b: Placed): number {
  return compareText(a.name, b.name) || compareText(a.architecture, b.architecture)
}

interface Rows<B, Key, Item> {
  items: Map<B, readonly Item[]>
  /** Shared with the releases that it was changed from, and overridden by `patch`. */
  rows: Map<Key, Item[]>
  patch: Map<Key, Item[]>
  changed: Set<Key>
}

const NONE: never[] = []

/**
 * A lookup among what the packages of a release hold, in the release's order. A changed release indexes only the
 * packages whose items differ, so `itemsOf` must give the same objects for a package that is as it was.
 */
export function lookup<S extends Scope & { builds: Placed[] }, Item extends { build: Placed }, Key>(
  itemsOf: (stack: S, build: S['builds'][number]) => readonly Item[],
  keysOf: (item: Item) => Iterable<Key>,
): (stack: S, key: Key) => readonly Item[] {
  type Table = Rows<Placed, Key, Item>
  const rowOf = ({ patch, rows }: Table, key: Key): Item[] => patch.get(key) ?? rows.get(key) ?? NONE

  function indexed(lists: Iterable<readonly Item[]>): Map<Key, Item[]> {
    const rows = new Map<Key, Item[]>()
    for (const items of lists) {
      for (const item of items) {
        for (const key of keysOf(item)) {
          const row = rows.get(key)
          if (!row) rows.set(key, [item])
          else if (row.at(-1) !== item) row.push(item)
        }
      }
    }
    return rows
  }

  const tableOf = keyed((stack: S, before: Table | null): Table => {
    const items = new Map(stack.builds.map((build) => [build, itemsOf(stack, build)]))
    if (!before) return { items, rows: indexed(items.values()), patch: new Map(), changed: new Set() }
    const onlyIn = (one: Table['items'], other: Table['items']): (readonly Item[])[] => {
      const lists: (readonly Item[])[] = []
      one.forEach((own, build) => isSameList(own, other.get(build)) || lists.push(own))
      return lists
    }
    const gone = onlyIn(before.items, items)
    const added = indexed(onlyIn(items, before.items))
    const changed = new Set([...indexed(gone).keys(), ...added.keys()])
    if (before.patch.size > before.rows.size / 4)
      return { items, rows: indexed(items.values()), patch: new Map(), changed }
    const patch = new Map(before.patch)
    const dropped = new Set(gone.flat())
    for (const key of changed) {
      const row = [...rowOf(before, key).filter((item) => !dropped.has(item)), ...(added.get(key) ?? [])]
      patch.set(
        key,
        row.sort((a, b) => inReleaseOrder(a.build, b.build)),
      )
    }
    return { items, rows: before.rows, patch, changed }
  })

  return (stack, key) => rowOf(tableOf(stack, key), key)
}
