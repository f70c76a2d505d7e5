// The targets that the tables of processors cannot place.
import { skipped, type Skipped } from '../checks/not-checked'
import type { Comparison } from '../drift/comparison'
import type { AttributedBuild } from '../release/attribution'
import type { Consumer } from '../release/binaries'
import { allCode, targetsOf } from '../release/gpu-code'
import { consumersIn, type Stack } from '../release/stack'
import { isKnownProcessor } from '../rocm/processors'
import { isUndecided, processorsIn } from '../rocm/runs-on'

function undecided(consumer: Consumer, wanted: string[]): Skipped[] {
  const held = targetsOf(allCode(consumer))
  const processors = [
    ...processorsIn(held).filter((processor) => !isKnownProcessor(processor)),
    ...processorsIn(wanted).filter((processor) => isUndecided(held, processor)),
  ]
  return skipped(
    'unknown-target',
    processors.map((processor) => `${processor} of ${consumer.name}`),
  )
}

/** Those that a package's binaries hold or are promised for. */
export function unknownTargets(stack: Stack, build: AttributedBuild): Skipped[] {
  return consumersIn(stack, build).flatMap((each) =>
    undecided(each, [...stack.policy.targets, ...build.manifest.declaredTargets]),
  )
}

/** Those that they held in the baseline. */
export function undecidedLosses({ pairs, programs }: Comparison): Skipped[] {
  return [...pairs, ...programs].flatMap(({ after, code }) => (code ? undecided(after, targetsOf(code.before)) : []))
}
