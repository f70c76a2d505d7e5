import type { Comparison } from '../drift/comparison'
import { allCode, targetsOf } from '../release/gpu-code'
import { isKnownProcessor } from '../rocm/processors'
import { isUndecided, processorsIn } from '../rocm/runs-on'
import type { Consumer, Stack } from '../release/stack'
import { sortedTargets } from '../rocm/targets'
import { skipped, type Skipped } from '../checks/not-checked'

/** The targets that a binary holds, held or is promised for, and that the tables of processors cannot place. */
export function unknownTargets(stack: Stack, comparison: Comparison | null): Skipped[] {
  const undecided = (consumer: Consumer, wanted: string[]): string[] => {
    const held = targetsOf(allCode(consumer))
    return sortedTargets([
      ...processorsIn(held).filter((processor) => !isKnownProcessor(processor)),
      ...processorsIn(wanted).filter((processor) => isUndecided(held, processor)),
    ]).map((processor) => `${processor} of ${consumer.name}`)
  }
  const pairs = comparison ? [...comparison.pairs, ...comparison.programs] : []
  return skipped('unknown-target', [
    ...stack.consumers.flatMap((each) =>
      undecided(each, [...stack.policy.targets, ...each.build.manifest.declaredTargets]),
    ),
    ...pairs.flatMap(({ after, code }) => (code ? undecided(after, targetsOf(code.before)) : [])),
  ])
}
