// The releases that this process has resolved, with all that it has found out about them.
import { getHeapStatistics } from 'node:v8'
import { LRUCache } from 'lru-cache'
import { distinct, oncePer, sum } from '../collections'
import { NotFoundError } from '../errors'
import type { Build, SetRole } from '../facts'
import { originOf, stackOf, type Stack } from '../release/stack'
import { loadBuilds } from './builds'
import { setsOf } from './packed-sets'
import type { StoredSnapshot } from './releases'
import { JUDGED_ROLES, snapshotContents } from './snapshots'
import type { Db } from './store'

export type Wanted = Pick<StoredSnapshot, 'id' | 'revision' | 'policy' | 'architecture'>

interface Resolved {
  stack: Stack
  /** By the ID of their row. */
  builds: Map<number, Build>
}

interface Kept extends Resolved {
  roles: string
  /** What each of its builds takes. Snapshots of one release share most of theirs. */
  sizes: [Build, number][]
  /** The snapshots that its watches compare it with, by their keys. */
  watched: Map<string, Resolved>
}

const MOST_KEPT = 64
/** A release and its baseline stay whatever their size, each with its lists and without. */
const LEAST_KEPT = 4
/** About what a decoded symbol, kernel or file takes, and what is found out about a binary. */
const ITEM_BYTES = 200
const BINARY_BYTES = 20_000
const KEPT_BYTES = Math.floor(getHeapStatistics().heap_size_limit / 2)

function sizeOf(build: Build, roles: SetRole[]): number {
  return ITEM_BYTES * sum(setsOf(build), ({ role, set }) => (roles.includes(role) ? set.count : 0))
}

function bytesOf(all: Kept[]): number {
  const builds = new Map(all.flatMap(({ sizes }) => sizes))
  return sum([...builds.values()], (size) => size) + BINARY_BYTES * sum(all, ({ stack }) => stack.consumers.length)
}

const keptBy = oncePer<Db, LRUCache<string, Kept, () => Promise<Kept>>>(
  () =>
    new LRUCache({
      max: MOST_KEPT,
      ignoreFetchAbort: true,
      fetchMethod: (_key, _stale, { context }) => context(),
    }),
)

function keyOf({ id, revision, policy, architecture }: Wanted, roles: SetRole[]): string {
  return JSON.stringify([id, revision, policy, architecture, roles])
}

/** Among those that hold at least half of the builds, the one that holds most. */
function mostAlike(stacks: Stack[], builds: Build[]): Stack | undefined {
  const own = new Set(builds)
  return stacks
    .map((stack) => ({ stack, shared: sum(stack.facts.builds, (build) => Number(own.has(build))) }))
    .filter(({ shared }) => shared >= builds.length / 2)
    .sort((a, b) => b.shared - a.shared)[0]?.stack
}

/** It loads only the builds that `lenders` lack, and resolves only what differs from the most alike of `others`. */
async function resolved(
  db: Db,
  snapshot: Wanted,
  roles: SetRole[],
  lenders: Resolved[],
  others: Stack[],
): Promise<Resolved> {
  const { buildIds, factsWith } = await snapshotContents(db, snapshot)
  const lent = (id: number): Build | undefined => lenders.find(({ builds }) => builds.has(id))?.builds.get(id)
  const absent = buildIds.filter((id) => !lent(id))
  const loaded = await loadBuilds(db, absent, roles)
  if (loaded.length < absent.length) throw new NotFoundError(`There is no snapshot ${snapshot.id}`)
  const builds = new Map(buildIds.map((id) => [id, lent(id) ?? (loaded.shift() as Build)]))
  const facts = factsWith([...builds.values()])
  return { stack: stackOf(facts, mostAlike(others, facts.builds)), builds }
}

async function keep(db: Db, snapshot: Wanted, roles: SetRole[]): Promise<Kept> {
  const kept = keptBy(db)
  const context = async (): Promise<Kept> => {
    const others = [...kept.values()].filter((each) => each.roles === roles.join())
    const stacks = others.map(({ stack }) => stack)
    const made = await resolved(db, snapshot, roles, others, stacks)
    const sizes = made.stack.facts.builds.map((build): [Build, number] => [build, sizeOf(build, roles)])
    return { ...made, roles: roles.join(), sizes, watched: new Map() }
  }
  const key = keyOf(snapshot, roles)
  const isNew = !kept.has(key)
  const found = await kept.forceFetch(key, { context })
  while (isNew && kept.size > LEAST_KEPT && bytesOf([...kept.values()]) > KEPT_BYTES) kept.pop()
  return found
}

/** These tell whether a binary loads, and so are enough for coverage and dependencies. Each is unpacked when it is read. */
export const LOADING_ROLES: SetRole[] = ['imports', 'exports', 'files']

export async function loadStack(db: Db, snapshot: Wanted, roles: SetRole[] = LOADING_ROLES): Promise<Stack> {
  return (await keep(db, snapshot, roles)).stack
}

/** For a snapshot that was only passed through, which would crowd out those that readers ask for. */
export function dropStack(db: Db, snapshot: Wanted, roles: SetRole[]): void {
  keptBy(db).delete(keyOf(snapshot, roles))
}

/**
 * An earlier snapshot that `holder` has a watch on, kept as long as that is. A release may watch hundreds, so none is a
 * stack that was judged itself, and none is made from one that rests on another: it holds only what was asked of it.
 */
export async function loadWatchedStack(db: Db, holder: Wanted, id: Pick<Wanted, 'id' | 'revision'>): Promise<Stack> {
  const snapshot = { ...holder, ...id }
  const key = keyOf(snapshot, JUDGED_ROLES)
  const own = await keep(db, holder, JUDGED_ROLES)
  let found = [own, ...keptBy(db).values()].find(({ watched }) => watched.has(key))?.watched.get(key)
  if (!found) {
    const others = [...own.watched.values()]
    const origins = distinct(others.map(({ stack }) => originOf(stack)))
    found = await resolved(db, snapshot, JUDGED_ROLES, [own, ...others], origins)
  }
  own.watched.set(key, found)
  return found.stack
}
