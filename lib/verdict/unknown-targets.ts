import type { Comparison } from '../drift/comparison'
import { allCode, targetsOf } from '../release/gpu-code'
import { isKnownProcessor } from '../rocm/processors'
import { isUndecided, processorsIn } from '../rocm/runs-on'
import type { Consumer, Stack } from '../release/stack'
import { sortedTargets } from '../rocm/targets'
import { notCheckedFor, type NotChecked } from '../checks/check'

/** The targets that a binary holds, held or is promised for, and that the tables of processors cannot place. */
export function unknownTargets(stack: Stack, comparison: Comparison | null): NotChecked[] {
  const undecided = (consumer: Consumer, wanted: string[]): string[] => {
    const held = targetsOf(allCode(consumer))
    return sortedTargets([
      ...processorsIn(held).filter((processor) => !isKnownProcessor(processor)),
      ...processorsIn(wanted).filter((processor) => isUndecided(held, processor)),
    ]).map((processor) => `${processor} of ${consumer.name}`)
  }
  const pairs = comparison ? [...comparison.pairs, ...comparison.programs] : []
  return notCheckedFor(
    'unknown-target',
    'Which GPUs some code runs on, since this rocm-health does not know a target.',
    [
      ...stack.consumers.flatMap((each) =>
        undecided(each, [...stack.policy.targets, ...each.build.manifest.declaredTargets]),
      ),
      ...pairs.flatMap(({ after, code }) => (code ? undecided(after, targetsOf(code.before)) : [])),
    ],
  )
}
