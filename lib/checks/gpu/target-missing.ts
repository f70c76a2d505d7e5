import { isExcluded, ownCoverage } from '../../release/coverage/coverage'
import { allCode, targetsOf } from '../../release/gpu-code'
import { hasNoTensileData } from '../../release/coverage/kernel-data/tensile'
import { uncovered } from '../../rocm/runs-on'
import type { Consumer, Stack } from '../../release/stack'
import { processorOf, sortedTargets } from '../../rocm/targets'
import { entryOf } from '../../collections'
import { listed } from '../../words'
import { subjectOf, type StateCheck } from '../check'
import { skipped } from '../not-checked'

export const targetMissing: StateCheck = {
  id: 'target-missing',
  title: 'Promised target missing',
  severity: 'blocker',
  explanation:
    "The policy promises, or the package's manifest declares, a target for which a library with GPU code has none. A library that loads Tensile data, and has none at all, lacks every target.",
  remedy:
    'Build the library for the target, or correct the manifest, or exclude the target for this component in the policy.',
  reference: 'https://llvm.org/docs/AMDGPUUsage.html#target-id',
  onApplications: 'warning',
  inspect: (stack) =>
    [...stack.members, ...stack.applications].flatMap((member) => {
      const promised = lacking(stack, member, stack.policy.targets)
      const declared = lacking(stack, member, declaredTargets(stack, member))
      const targets = sortedTargets([...promised, ...declared])
      if (targets.length === 0) return []
      const who = [promised.length > 0 && 'the policy promises', declared.length > 0 && 'its manifest declares']
      const isWithoutData = hasNoTensileData(stack, member)
      return {
        subject: subjectOf(member),
        message: `${member.name} ships no ${isWithoutData ? 'Tensile data' : 'code'} for ${listed(targets)}, which ${who.filter(Boolean).join(' or ')}.`,
        targets,
        hurts: [member],
        details: isWithoutData ? [] : [`It has: ${targetsOf(allCode(member)).join(', ')}`],
      }
    }),
  notChecked: (stack) =>
    skipped(
      'target-macro',
      stack.members
        .filter(
          ({ build: { manifest } }) => manifest.targetMacro && !entryOf(stack.policy.macros, manifest.targetMacro),
        )
        .filter((member) => allCode(member).length > 0)
        .map(({ build }) => build.name),
    ),
}

function declaredTargets(stack: Stack, { build: { manifest } }: Consumer): string[] {
  return [...manifest.declaredTargets, ...(entryOf(stack.policy.macros, manifest.targetMacro ?? '') ?? [])]
}

function lacking(stack: Stack, member: Consumer, wanted: string[]): string[] {
  if (hasNoTensileData(stack, member)) return wanted.filter((target) => !isExcluded(stack, member, target))
  const held = targetsOf(allCode(member))
  if (held.length === 0) return []
  return wanted.flatMap((target) =>
    uncovered([target], held).filter((gap) => {
      const processor = processorOf(gap)
      // A bare processor is a promise of some mode of it, not of every mode.
      if (gap !== processor) return target.includes(':') && !isExcluded(stack, member, gap)
      return ownCoverage(stack, member, processor).state === 'missing' && !isExcluded(stack, member, target)
    }),
  )
}
