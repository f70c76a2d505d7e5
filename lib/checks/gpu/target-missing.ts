import { entryOf } from '../../collections'
import type { Consumer } from '../../release/binaries'
import { isExcluded, ownCoverage } from '../../release/coverage/coverage'
import { hasNoTensileData } from '../../release/coverage/kernel-data/tensile'
import { allCode, targetsOf } from '../../release/gpu-code'
import { needsNoShippedCode } from '../../release/run-time-code'
import { librariesAndApplications, membersIn, type Stack } from '../../release/stack'
import { uncovered } from '../../rocm/runs-on'
import { processorOf, sortedTargets } from '../../rocm/targets'
import { listed } from '../../words'
import { subjectOf, type StateCheck } from '../check'
import { skipped } from '../not-checked'
import type { Lists, Named } from '../wording'
import { ALL, seen } from '../seen'

type Missing = Named & { isPromised: boolean; isDeclared: boolean }

function lacks(part: string, { name, targets, isPromised, isDeclared }: Missing & Lists): string {
  const who = [isPromised && 'the policy promises', isDeclared && 'its manifest declares']
  return `${name} ships no ${part} for ${listed(targets)}, which ${who.filter(Boolean).join(' or ')}.`
}

export const targetMissing: StateCheck<Record<'no-code' | 'no-data', Missing>> = {
  id: 'target-missing',
  title: 'Promised target missing',
  severity: 'blocker',
  explanation:
    "The policy promises, or the package's manifest declares, a target for which a library with GPU code has none. A library that loads Tensile data, and has none at all, lacks every target.",
  kinds: {
    'no-code': {
      message: (finding) => lacks('code', finding),
      remedy: ({ name = 'the library', targets = ['the target'] }) => `Build ${name} for ${listed(targets)}.`,
    },
    'no-data': {
      when: 'If it has no Tensile data',
      message: (finding) => lacks('Tensile data', finding),
      remedy: ({ name = 'the library' }) => `Package the Tensile data that the build of ${name} installs.`,
    },
  },
  reference: 'https://llvm.org/docs/AMDGPUUsage.html#target-id',
  onApplications: 'warning',
  inspect: (stack, build) =>
    librariesAndApplications(stack, build).flatMap((member) => {
      const promised = lacking(stack, member, stack.policy.targets)
      const declared = lacking(stack, member, declaredTargets(stack, member))
      const targets = sortedTargets([...promised, ...declared])
      if (targets.length === 0) return []
      const isWithoutData = hasNoTensileData(stack, member)
      return {
        subject: subjectOf(member),
        kind: isWithoutData ? 'no-data' : 'no-code',
        fields: { name: member.name, isPromised: promised.length > 0, isDeclared: declared.length > 0 },
        targets,
        seen: targets.map((target) => seen(target, 'lacks', isWithoutData ? 'tensile-data' : ALL)),
        hurts: [member],
        details: isWithoutData ? [] : [`It has: ${targetsOf(allCode(member)).join(', ')}`],
      }
    }),
  notChecked: (stack, build) =>
    skipped(
      'target-macro',
      membersIn(stack, build)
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
  if (held.length === 0 || needsNoShippedCode(member)) return []
  return wanted.flatMap((target) =>
    uncovered([target], held).filter((gap) => {
      const processor = processorOf(gap)
      // A bare processor is a promise of some mode of it, not of every mode.
      if (gap !== processor) return target.includes(':') && !isExcluded(stack, member, gap)
      return ownCoverage(stack, member, processor).state === 'missing' && !isExcluded(stack, member, target)
    }),
  )
}
