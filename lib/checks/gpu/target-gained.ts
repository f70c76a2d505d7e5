import { gpuChanges } from '../../drift/gpu-changes'
import { targetsOf } from '../../release/gpu-code'
import { bestCode } from '../../rocm/runs-on'
import { processorOf } from '../../rocm/targets'
import { listed } from '../../words'
import { subjectOf, type DriftCheck } from '../check'
import type { Named } from '../wording'

export const targetGained: DriftCheck<{ gained: Named }> = {
  id: 'target-gained',
  title: 'GPU target gained',
  severity: 'info',
  explanation:
    'The library or program ships code for a processor, or for a mode of one, that the baseline did not cover.',
  kinds: {
    gained: {
      message: ({ name, targets }) => `${name} now ships code for ${listed(targets)}.`,
      remedy: ({ targets = ['the target'] }) =>
        `Nothing is needed. To promise ${listed(targets)}, use \`targets\` in the policy.`,
    },
  },
  reference: 'https://llvm.org/docs/AMDGPUUsage.html#target-id',
  onApplications: 'info',
  compare: (comparison) =>
    [...comparison.pairs, ...comparison.programs].flatMap((pair) => {
      const { after, code } = pair
      if (!code || code.gained.length === 0) return []
      const served = gpuChanges(comparison, pair).gained
      const gained = code.gained.filter((target) => served.includes(processorOf(target)))
      if (gained.length === 0) return []
      const earlier = targetsOf(code.before)
      const processors = gained.filter((target) => !bestCode(earlier, processorOf(target)))
      const modes = gained.filter((target) => !processors.includes(target))
      const targets = processors.length > 0 ? processors : modes
      return {
        subject: subjectOf(after),
        kind: 'gained',
        fields: { name: after.name },
        targets,
        details: [
          ...(processors.length > 0 && modes.length > 0 ? [`It also widens to ${modes.join(', ')}`] : []),
          `Before: ${earlier.join(', ') || 'no GPU code'}`,
          `Now: ${targetsOf(code.after).join(', ')}`,
        ],
      }
    }),
}
