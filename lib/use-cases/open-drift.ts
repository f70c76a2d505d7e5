// Follows a release's uploads one by one, from the last snapshot whose watches are stored.
import { distinct } from '../collections'
import { JUDGED_ROLES } from '../db/snapshots'
import { dropStack, loadStack, loadWatchedStack, type Wanted } from '../db/stacks'
import type { AssessmentRequest, Db } from '../db/store'
import { lastReady, latestWatches, lineOf, storeWatches, type Revised, type StoredWatch } from '../db/watches'
import { contentHash } from '../facts/fact-set'
import { buildsOfComponent, type Stack } from '../release/stack'
import { RULES_VERSION } from '../verdict/assess'
import { nextWatches } from '../verdict/open-drift'
import type { Earlier, Watch } from '../verdict/watch'

function asStored({ since, component, blockers }: Watch): StoredWatch {
  return { snapshotId: since.id, wasReady: since.inUse.includes(component), component, blockers }
}

/** What is open of the uploads up to a snapshot. A baseline of the release's own is a shipped one, and they start there. */
export async function watchesOf(db: Db, { snapshot, baseline }: AssessmentRequest): Promise<Watch[]> {
  const { policy, architecture } = snapshot
  const whole = await lineOf(db, snapshot.id)
  const shipped = whole.find(({ id }) => id === baseline?.id)?.id
  const line = whole.filter(({ id }) => id > (shipped ?? 0))
  if (line.length < 2) return []

  const wanted = (each: Revised): Wanted => ({ ...each, policy, architecture })
  const stackAt = (each: Revised): Promise<Stack> => loadStack(db, wanted(each), JUDGED_ROLES)
  // What counts as a repair depends on the release before.
  const key = contentHash(
    JSON.stringify([RULES_VERSION, policy, shipped, baseline?.releaseId, ...(architecture ? [architecture] : [])]),
  )
  const known = await latestWatches(
    db,
    line.map(({ id }) => id),
    key,
  )
  const opened = async (holder: Revised, stored: StoredWatch[]): Promise<Watch[]> => {
    const watches: Watch[] = []
    for (const { snapshotId: id, wasReady, ...rest } of stored) {
      // Retention keeps what the newest snapshot watches, and not what earlier ones did.
      const since = line.find((each) => each.id === id)
      const stack = since && (await loadWatchedStack(db, wanted(holder), since))
      if (stack) watches.push({ ...rest, since: { id, inUse: wasReady ? [rest.component] : [], stack } })
    }
    return watches
  }

  const [first, ...later] = line.filter(({ id }) => id >= (known?.snapshotId ?? 0)) as [Revised, ...Revised[]]
  let watches = await opened(first, known?.watches ?? [])
  for (const [at, next] of later.entries()) {
    const previous = later[at - 1] ?? first
    const before = baseline && (await loadStack(db, baseline, JUDGED_ROLES))
    const since = await earlier(db, previous.id, await stackAt(previous))
    const stored = nextWatches({ baseline: before, watches }, since, await stackAt(next)).map(asStored)
    await storeWatches(db, next, key, stored)
    watches = await opened(next, stored)
    if (previous !== first) dropStack(db, wanted(previous), JUDGED_ROLES)
  }
  return watches
}

export async function earlier(db: Db, id: number, stack: Stack): Promise<Earlier> {
  const last = await lastReady(db, id)
  if (!last) return { id, stack, inUse: [] }
  const ready = last.id === id ? stack : await loadStack(db, { ...last, policy: stack.facts.policy }, JUDGED_ROLES)
  const ids = new Set(ready.builds.map((build) => build.id))
  const components = distinct(stack.builds.map(({ component }) => component))
  const inUse = components.filter((each) => buildsOfComponent(stack, each).every((build) => ids.has(build.id)))
  return { id, stack, inUse }
}
