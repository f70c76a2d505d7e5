export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}

/** As `groupBy`, in the order of the keys. */
export function sortedGroups<T>(
  items: Iterable<T>,
  keyOf: (item: T) => string,
  compare: (a: string, b: string) => number = compareText,
): [string, [T, ...T[]]][] {
  return [...groupBy(items, keyOf)].sort(([a], [b]) => compare(a, b))
}

export function distinct<T>(items: Iterable<T>): T[] {
  return [...new Set(items)]
}

/** `start` and all that it leads to, nearest first. */
export function closure<T>(start: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const found = new Set(start)
  for (const item of found) for (const other of next(item)) found.add(other)
  return found
}

export function sortedDistinct(items: Iterable<string>): string[] {
  return distinct(items).sort()
}

export function ascendingDistinct(numbers: Iterable<number>): number[] {
  return distinct(numbers).sort((a, b) => a - b)
}

/** Code-unit order, which is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return compareText(a.path, b.path)
}

export function sum<T>(items: Iterable<T>, valueOf: (item: T) => number): number {
  let total = 0
  for (const item of items) total += valueOf(item)
  return total
}

/** How many of the places from 0 to `length` come before something, by halving. Those places must be the first. */
export function countBefore(length: number, isBefore: (at: number) => boolean): number {
  let low = 0
  let high = length
  while (low < high) {
    const middle = Math.floor((low + high) / 2)
    if (isBefore(middle)) low = middle + 1
    else high = middle
  }
  return low
}

/** Calls `compute` on first use only. */
export function once<T>(compute: () => T): () => T {
  let result: { value: T } | undefined
  return () => (result ??= { value: compute() }).value
}

/** Calls `compute` once for each object, and keeps the result as long as the object lives. */
export function oncePer<K extends object, T>(compute: (key: K) => T): (key: K) => T {
  const results = new WeakMap<K, T>()
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key))
    return results.get(key) as T
  }
}

/** Calls `compute` once for each text. Nothing is forgotten, so the result must not outlive the work that needs it. */
export function oncePerText<T>(compute: (text: string) => T): (text: string) => T {
  const results = new Map<string, T>()
  return (text) => {
    if (!results.has(text)) results.set(text, compute(text))
    return results.get(text) as T
  }
}

const MOST_LATELY = 20_000

/** As `oncePerText`, for a function that lives as long as the process. It starts over when it holds too many. */
export function lately<T extends object>(compute: (text: string) => T): (text: string) => T {
  const results = new Map<string, T>()
  return (text) => {
    if (results.size >= MOST_LATELY) results.clear()
    let result = results.get(text)
    if (!result) results.set(text, (result = compute(text)))
    return result
  }
}

/** Calls `compute` once for each list of objects, and keeps the result as long as they all live. */
export function oncePerAll<T>(): (keys: object[], compute: () => T) => T {
  type Level = { next: WeakMap<object, Level>; result?: { value: T } }
  const root: Level = { next: new WeakMap() }
  return (keys, compute) => {
    let level = root
    for (const key of keys) {
      if (!level.next.has(key)) level.next.set(key, { next: new WeakMap() })
      level = level.next.get(key) as Level
    }
    return (level.result ??= { value: compute() }).value
  }
}

/** Looks up a name that came from a package or a user, which could be `constructor`. */
export function entryOf<T>(record: Record<string, T>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined
}
