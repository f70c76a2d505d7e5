// Results that record what they read, so that a changed scope computes again only what the change touches.
// docs/architecture.md#incremental-judging has the rules for code that uses this.
import { oncePer, oncePerText } from './collections'

/** What results are kept for. A result may read another scope only if its query or its key fixes that scope. */
export interface Scope {
  readonly memo: Memo
}

interface Query {
  compute(scope: never, key: never): unknown
  isEqual(a: never, b: never): boolean
  /** It reads what no record shows, and so runs again in every scope. */
  isInput: boolean
}

/** Stands for a lookup table, and gives the keys whose rows differ from those of the scope before. */
type ChangedKeys = (scope: never) => ReadonlySet<unknown>

interface Result {
  query: Query
  key: unknown
  value: unknown
  reads: Result[]
  lookups: { changedKeys: ChangedKeys; keys: Set<unknown> }[]
  /** The last memo that tested it, and the answer. */
  testedBy: number
  isValid: boolean
  /** The last memo that had to compute it again, and got the same value. */
  equalIn: number
}

interface Run {
  memo: Memo
  reads: Set<Result>
  lookups?: Map<ChangedKeys, Set<unknown>>
}

const NONE: never[] = []

let running: Run | null = null
let memos = 0

class Memo {
  private readonly id = ++memos
  private readonly tables = new WeakMap<Query, Map<unknown, Result>>()
  /** While there is a scope before: all results that hold here, each after those that it read. */
  private held: Result[] = []
  private readonly changes = new Map<ChangedKeys, ReadonlySet<unknown>>()

  /** The scope before keeps its own one before, for what is first asked of it as the earlier side of a comparison. */
  constructor(public previous: Scope | null) {
    const older = previous?.memo.previous?.memo
    previous?.memo.adopt()
    older?.adopt()
    if (older) older.previous = null
  }

  /** Makes the results that it has reused its own, so that a line of scopes does not keep its ancestors alive. */
  private adopt(): void {
    if (this.held.length === 0) return
    for (const result of this.held) {
      const reads = result.reads.map(({ query, key }) => this.tableOf(query).get(key) as Result)
      this.tableOf(result.query).set(result.key, { ...result, reads })
    }
    this.held = []
  }

  private tableOf(query: Query): Map<unknown, Result> {
    let table = this.tables.get(query)
    if (!table) this.tables.set(query, (table = new Map()))
    return table
  }

  resultOf(scope: Scope, query: Query, key: unknown): Result {
    const known = this.tables.get(query)?.get(key)
    if (known) return known
    this.previous?.memo.adopt()
    const old = this.previous?.memo.tables.get(query)?.get(key)
    if (old && this.isValid(scope, old)) return old
    const result = this.run(scope, query, key)
    // An equal value keeps its identity, and so whatever read it stays valid.
    if (old && query.isEqual(old.value as never, result.value as never)) result.value = old.value
    this.tableOf(query).set(key, result)
    if (this.previous) this.held.push(result)
    return result
  }

  private run(scope: Scope, query: Query, key: unknown): Result {
    const outer = running
    const run: Run = { memo: this, reads: new Set() }
    running = run
    try {
      const value = query.compute(scope as never, key as never)
      return {
        query,
        key,
        value,
        reads: run.reads.size > 0 ? [...run.reads] : NONE,
        lookups: run.lookups ? Array.from(run.lookups, ([changedKeys, keys]) => ({ changedKeys, keys })) : NONE,
        testedBy: 0,
        isValid: false,
        equalIn: 0,
      }
    } finally {
      running = outer
    }
  }

  /**
   * Reads are tested in their order, so that none is asked for a key that only the scope before had. This runs for every
   * result of a release on every change, so it makes no closures.
   */
  private readsHold(scope: Scope, { lookups, reads }: Result): boolean {
    for (const { changedKeys, keys } of lookups) {
      let changed = this.changes.get(changedKeys)
      if (!changed) this.changes.set(changedKeys, (changed = changedKeys(scope as never)))
      if (changed.size > 0 && !areDisjoint(changed, keys)) return false
    }
    for (const read of reads) {
      if (read.equalIn === this.id || this.isValid(scope, read)) continue
      if (this.resultOf(scope, read.query, read.key).value !== read.value) return false
      read.equalIn = this.id
    }
    return true
  }

  private isValid(scope: Scope, result: Result): boolean {
    if (result.testedBy === this.id) return result.isValid
    result.isValid = !result.query.isInput && this.readsHold(scope, result)
    result.testedBy = this.id
    if (result.isValid) this.held.push(result)
    return result.isValid
  }
}

function areDisjoint(a: ReadonlySet<unknown>, b: ReadonlySet<unknown>): boolean {
  if (a.size > b.size) return areDisjoint(b, a)
  for (const key of a) if (b.has(key)) return false
  return true
}

export function isSameList(a: unknown, b: unknown): boolean {
  return (
    a === b || (Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((each, at) => each === b[at]))
  )
}

export function haveSameLists<T extends object>(a: T, b: T): boolean {
  return Object.entries(a).every(([name, list]) => isSameList(list, b[name as keyof T]))
}

function read(scope: Scope, query: Query, key: unknown): unknown {
  const result = scope.memo.resultOf(scope, query, key)
  if (running?.memo === scope.memo) running.reads.add(result)
  return result.value
}

/** Computes a value once for each scope and key, or takes it from the scope before if all that it read is the same. */
export function derived<S extends Scope, T, Key extends [key?: unknown] = []>(
  compute: (scope: S, ...key: Key) => T,
  isEqual: (a: T, b: T) => boolean = isSameList,
): (scope: S, ...key: Key) => T {
  const query: Query = { compute: compute as never, isEqual, isInput: false }
  return ((scope: S, key: unknown) => read(scope, query, key)) as never
}

/** As `derived`, with a second key that has few values, such as a target. */
export function derivedPerText<S extends Scope, Key, T>(
  compute: (scope: S, key: Key, text: string) => T,
): (scope: S, key: Key, text: string) => T {
  const queryFor = oncePerText((text) => derived((scope: S, key: Key) => compute(scope, key, text)))
  return (scope, key, text) => queryFor(text)(scope, key)
}

/**
 * As `derived`, for a scope against an earlier one. Where the scope was made from that one, and the two agree in all that
 * is read, the result is that of either against itself. It passes down a line of scopes, so a step costs what it changed.
 */
export function derivedBetween<S extends Scope, Key, T>(
  compute: (before: S, after: S, key: Key) => T,
): (before: S, after: S, key: Key) => T {
  // An equal value tells nothing of what the two scopes would give together, so each is new.
  const alone = derived((scope: S, key: Key) => ({ value: compute(scope, scope, key) }))
  const against = oncePer((before: S) => derived((after: S, key: Key) => compute(before, after, key)))
  return (before, after, key) => {
    const own = before === after || before === after.memo.previous ? alone(before, key) : null
    return own && own === alone(after, key) ? own.value : against(before)(after, key)
  }
}

const fields = new WeakMap<Scope, Record<string, unknown>>()
const FIELD: Query = {
  compute: (scope: Scope, name: string) => fields.get(scope)?.[name],
  isEqual: isSameList,
  isInput: true,
}

/** `constants` must be the same as in `previous`. Each of `variables` must be there in every scope, if as undefined. */
export function scopeOf<C extends object, V extends object>(
  constants: C,
  variables: V,
  previous: Scope | null,
): C & V & Scope {
  const scope = { ...constants, memo: new Memo(previous) }
  fields.set(scope, variables as Record<string, unknown>)
  for (const name of Object.keys(variables))
    Object.defineProperty(scope, name, { enumerable: true, get: () => read(scope, FIELD, name) })
  return scope as C & V & Scope
}

export interface Table<Key> {
  changed: ReadonlySet<Key>
}

/**
 * For a table that is brought up to date from that of the scope before, and says which keys that changed. Whoever looks
 * up a key depends on that key alone.
 */
export function keyed<S extends Scope, Key, T extends Table<Key>>(
  update: (scope: S, before: T | null) => T,
): (scope: S, key: Key) => T {
  const tableOf = (scope: S): T => scope.memo.resultOf(scope, query, undefined).value as T
  const compute = (scope: S): T => update(scope, scope.memo.previous && tableOf(scope.memo.previous as S))
  const query: Query = { compute, isEqual: Object.is, isInput: true }
  const changedKeys = (scope: S): ReadonlySet<Key> => tableOf(scope).changed
  return (scope, key) => {
    if (running?.memo === scope.memo) {
      const lookups = (running.lookups ??= new Map())
      lookups.set(changedKeys, (lookups.get(changedKeys) ?? new Set()).add(key))
    }
    return tableOf(scope)
  }
}
