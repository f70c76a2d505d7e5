// The GPUs that a binary ran on in the baseline and no longer does, as each side's runtime has it.
import { distinct } from '../collections'
import { isShipped, isUnserved, ownCoverage, type Coverage } from '../release/coverage/coverage'
import { gpusKnownTo, runtimeOf } from '../release/coverage/runtime'
import { targetsOf } from '../release/gpu-code'
import { processorsIn } from '../rocm/runs-on'
import { FALLBACK_GPUS } from '../rocm/runtimes'
import { processorOf, sortedTargets } from '../rocm/targets'
import type { BinaryPair, Sides } from './pair'

export interface GpuChanges {
  /** Processors, whether their code went or the runtime stopped running it. */
  lost: string[]
  /** The modes that went, such as `gfx90a:xnack+`, of processors that keep another. */
  narrowed: string[]
  /** Processors with new code that the runtime runs, and that no fallback served before. */
  gained: string[]
  /** Those of `lost` for which it dropped no code of their own, with what each gets now. */
  indirect: (Coverage & { processor: string })[]
}

function runs({ state }: Coverage): boolean {
  return isShipped(state) || state === 'partial'
}

/** A generic target brings along processors that the baseline's runtime never ran it on, and those are no loss. */
export function lostCode(sides: Sides, { before, code }: BinaryPair): string[] {
  const named = new Set(targetsOf(code?.before ?? []).map(processorOf))
  return (code?.lost ?? []).filter((target) => {
    if (named.has(processorOf(target))) return true
    const { state, runtime } = ownCoverage(sides.before, before, target)
    return state !== 'unsupported' || !['unknown-gpu', 'generic-members'].includes(runtime?.rule ?? '')
  })
}

export function gpuChanges(sides: Sides, pair: BinaryPair): GpuChanges {
  const { before, after, code } = pair
  const gained = distinct(code?.gained.map(processorOf) ?? []).filter(
    (processor) =>
      ownCoverage(sides.after, after, processor).state !== 'unsupported' &&
      ownCoverage(sides.before, before, processor).state !== 'fallback',
  )
  if (!code || code.before.length === 0) return { lost: [], narrowed: [], gained, indirect: [] }
  const gone = lostCode(sides, pair).filter(
    (target) => !['fallback', 'run-time'].includes(ownCoverage(sides.after, after, target).state),
  )
  const indirect = distinct([...processorsIn(targetsOf(code.before)), ...FALLBACK_GPUS])
    .filter((processor) => !gone.includes(processor))
    .map((processor) => ({ processor, ...ownCoverage(sides.after, after, processor) }))
    // A HIP that finds no GPU is a finding of its own, and would bury the GPUs that were lost.
    .filter((now) => isUnserved(now.state) && now.runtime?.rule !== 'no-gpu')
    .filter(({ processor, runtime }) => {
      const was = ownCoverage(sides.before, before, processor)
      // A baseline without its runtime does not show that the GPU ever worked.
      return runs(was) && (was.runtime?.rule === 'fallback' || (runtime && isVouchedFor(sides.before, before)))
    })
  const lost = sortedTargets([...gone.filter((each) => !each.includes(':')), ...indirect.map((each) => each.processor)])
  return { lost, narrowed: gone.filter((target) => !lost.includes(processorOf(target))), gained, indirect }
}

function isVouchedFor(stack: Sides['before'], binary: BinaryPair['before']): boolean {
  const { hip, rocr } = runtimeOf(stack, binary)
  return [hip, rocr].every((part) => part && gpusKnownTo(part).value)
}
