// A distro's index changes with every pull. That is a new snapshot only if it changes what can be installed.
import { isDeepStrictEqual } from 'node:util'
import { loadBuilds } from '../db/builds'
import type { Db } from '../db/store'
import type { Policy } from '../policy'
import { installabilityOf, isRefused } from '../release/solving/installability'
import { stackOf } from '../release/stack'
import { visibleEntries, type SnapshotState } from './next-snapshot'

/** Whether two states differ in their indexes alone, and the same packages fail to install for the same relations. */
export async function differInIndexOnly(
  db: Db,
  old: SnapshotState,
  next: SnapshotState,
  policyOf: () => Promise<Policy>,
): Promise<boolean> {
  if (!next.indexes || isDeepStrictEqual(old.indexes, next.indexes)) return false
  if (!isDeepStrictEqual({ ...old, indexes: [] }, { ...next, indexes: [] })) return false
  const ids = visibleEntries(next.entries).map(({ buildId }) => buildId)
  const builds = await loadBuilds(db, ids, ['files'])
  const policy = await policyOf()
  const answers = (state: SnapshotState): unknown => {
    const stack = stackOf({ ...state, overlay: undefined, builds, policy })
    return stack.builds.map((build) => {
      const found = installabilityOf(stack, build)
      return isRefused(found)
        ? found.reasons.flatMap(({ proof }) => proof.map(({ relation }) => relation))
        : found.answer
    })
  }
  return isDeepStrictEqual(answers(old), answers(next))
}
