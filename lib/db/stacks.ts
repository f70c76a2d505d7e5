// The releases that this process has resolved, with all that it has found out about them.
import { getHeapStatistics } from 'node:v8'
import { LRUCache } from 'lru-cache'
import { oncePer, sum } from '../collections'
import { NotFoundError } from '../errors'
import type { Build, SetRole } from '../facts'
import { stackOf, type Stack } from '../release/stack'
import { loadBuilds } from './builds'
import { setsOf } from './packed-sets'
import type { StoredSnapshot } from './releases'
import { snapshotContents } from './snapshots'
import type { Db } from './store'

interface Kept {
  stack: Stack
  roles: string
  /** By the ID of their row. */
  builds: Map<number, Build>
  /** What each of its builds takes. Snapshots of one release share most of theirs. */
  sizes: [Build, number][]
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

/** It starts from the kept release that has most of its builds, and so loads and resolves only the rest. */
async function resolved(
  db: Db,
  snapshot: Pick<StoredSnapshot, 'id' | 'policy' | 'architecture'>,
  roles: SetRole[],
): Promise<Kept> {
  const { buildIds, factsWith } = await snapshotContents(db, snapshot)
  const shared = ({ builds }: Kept): number => sum(buildIds, (id) => Number(builds.has(id)))
  const [similar] = [...keptBy(db).values()]
    .filter((each) => each.roles === roles.join() && shared(each) >= buildIds.length / 2)
    .sort((a, b) => shared(b) - shared(a))
  const absent = buildIds.filter((id) => !similar?.builds.has(id))
  const loaded = await loadBuilds(db, absent, roles)
  if (loaded.length < absent.length) throw new NotFoundError(`There is no snapshot ${snapshot.id}`)
  const builds = new Map(buildIds.map((id) => [id, similar?.builds.get(id) ?? (loaded.shift() as Build)]))
  const stack = stackOf(factsWith([...builds.values()]), similar?.stack)
  return { stack, roles: roles.join(), builds, sizes: stack.facts.builds.map((build) => [build, sizeOf(build, roles)]) }
}

/** These tell whether a binary loads, and so are enough for coverage and dependencies. Each is unpacked when it is read. */
export const LOADING_ROLES: SetRole[] = ['imports', 'exports', 'files']

export async function loadStack(
  db: Db,
  snapshot: Pick<StoredSnapshot, 'id' | 'revision' | 'policy' | 'architecture'>,
  roles: SetRole[] = LOADING_ROLES,
): Promise<Stack> {
  const key = JSON.stringify([snapshot.id, snapshot.revision, snapshot.policy, snapshot.architecture, roles])
  const kept = keptBy(db)
  const isNew = !kept.has(key)
  const { stack } = await kept.forceFetch(key, { context: () => resolved(db, snapshot, roles) })
  while (isNew && kept.size > LEAST_KEPT && bytesOf([...kept.values()]) > KEPT_BYTES) kept.pop()
  return stack
}
