// Which of a step's breaks only undo an earlier upload's. It compares whole packages, so the server has another process do it.
import { distinct, oncePerText } from '../../collections'
import { findSnapshot, type StoredSnapshot } from '../../db/releases'
import { JUDGED_ROLES } from '../../db/snapshots'
import { loadStack } from '../../db/stacks'
import type { Db } from '../../db/store'
import type { Stack } from '../../release/stack'
import { earlier, watchesOf } from '../../use-cases/open-drift'
import type { Finding } from '../../verdict/findings'
import { isRepair } from '../../verdict/open-drift'
import { componentsHolding } from '../../verdict/watch'
import type { TracedStep } from './fault-states'

export interface RepairsQuery extends TracedStep {
  /** Its blockers of drift against the snapshot before. */
  blockers: Finding[]
}

/** Gives the components whose upload the verdict takes for a repair, also of whatever was shipped before it. */
export async function repairsIn(db: Db, step: RepairsQuery): Promise<string[]> {
  const { baseline: previous, watchedFrom, shipped } = step
  if (!previous || watchedFrom === undefined) return []
  const stackOf = (snapshot: StoredSnapshot): Promise<Stack> => loadStack(db, snapshot, JUDGED_ROLES)
  const since = await earlier(db, previous.id, await stackOf(previous))
  const after = await stackOf(step.snapshot)
  let repairs = step.blockers
  for (const baseline of [watchedFrom, ...(shipped === undefined ? [] : [await findSnapshot(db, shipped)])]) {
    const watches = await watchesOf(db, { snapshot: previous, baseline })
    const watched = { baseline: baseline && (await stackOf(baseline)), watches }
    const isRepaired = oncePerText((component) => isRepair({ since, component, blockers: [] }, watched, after))
    repairs = repairs.filter((each) => componentsHolding(each, since.stack).some(isRepaired))
  }
  const broken = step.blockers.flatMap((each) => (repairs.includes(each) ? [] : each.component))
  return distinct(repairs.map(({ component }) => component)).filter((each) => !broken.includes(each))
}
