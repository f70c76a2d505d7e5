import { compareText } from '../collections'
import type { Build } from '../facts'
import { isSameList, keyed, type Scope } from '../memo'
import { perRun } from './runs'

type Placed = Pick<Build, 'name' | 'architecture'>

export function inReleaseOrder(a: Placed, b: Placed): number {
  return compareText(a.name, b.name) || compareText(a.architecture, b.architecture)
}

interface Rows<B, Key, Item> {
  runs: Set<[B, readonly Item[]][]>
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

  const itemsInRuns = perRun((stack: S, builds) =>
    builds.map((build): [Placed, readonly Item[]] => [build, itemsOf(stack, build)]),
  )

  const tableOf = keyed((stack: S, before: Table | null): Table => {
    const runs = new Set(itemsInRuns(stack))
    const allRows = (): Table['rows'] => indexed([...runs].flat().map(([, items]) => items))
    if (!before) return { runs, rows: allRows(), patch: new Map(), changed: new Set() }
    const apart = (one: Table['runs'], other: Table['runs']): Map<Placed, readonly Item[]> =>
      new Map([...one].filter((run) => !other.has(run)).flat())
    const old = apart(before.runs, runs)
    const now = apart(runs, before.runs)
    const onlyIn = (one: typeof now, other: typeof now): (readonly Item[])[] =>
      [...one].filter(([build, own]) => !isSameList(own, other.get(build))).map(([, own]) => own)
    const gone = onlyIn(old, now)
    const added = indexed(onlyIn(now, old))
    const changed = new Set([...indexed(gone).keys(), ...added.keys()])
    if (before.patch.size > before.rows.size / 4) return { runs, rows: allRows(), patch: new Map(), changed }
    const patch = new Map(before.patch)
    const dropped = new Set(gone.flat())
    for (const key of changed) {
      const row = [...rowOf(before, key).filter((item) => !dropped.has(item)), ...(added.get(key) ?? [])]
      patch.set(
        key,
        row.sort((a, b) => inReleaseOrder(a.build, b.build)),
      )
    }
    return { runs, rows: before.rows, patch, changed }
  })

  return (stack, key) => rowOf(tableOf(stack, key), key)
}
