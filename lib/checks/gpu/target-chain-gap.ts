import { chainCoverage, isExcluded } from '../../release/coverage/coverage'
import { allCode, targetsOf } from '../../release/gpu-code'
import { bestCode, processorsIn } from '../../rocm/runs-on'
import { isGeneric, processorsOf, sortedTargets } from '../../rocm/targets'
import { groupBy } from '../../collections'
import { listed } from '../../words'
import { subjectOf, type StateCheck } from '../check'

/** Nobody asked for the processors that a generic target brings along, so each is traced to that target. */
function genericOrigins(built: string[], processors: string[]): string[] {
  const implied = processors.filter((processor) => bestCode(built, processor) === 'generic')
  return built.filter(isGeneric).flatMap((target) => {
    const own = implied.filter((processor) => processorsOf(target).includes(processor))
    return own.length > 0 ? `Its code for ${own.join(', ')} is that of ${target}` : []
  })
}

export const targetChainGap: StateCheck = {
  id: 'target-chain-gap',
  title: 'A dependency lacks a GPU target',
  severity: 'warning',
  explanation:
    'The library ships code for a processor, and a library that it needs has GPU code but none for that processor. Calls that reach the dependency fail on that GPU.',
  remedy: 'Build the dependency for the same targets, or drop the target from the library that needs it.',
  reference: 'https://llvm.org/docs/AMDGPUUsage.html#target-id',
  onApplications: 'warning',
  inspect: (stack) =>
    [...stack.members, ...stack.applications].flatMap((member) => {
      const built = targetsOf(allCode(member))
      const gaps = processorsIn(built)
        .filter((processor) => !isExcluded(stack, member, processor))
        .flatMap((processor) =>
          chainCoverage(stack, member, processor).flatMap(({ state, via }) =>
            via && state === 'missing' ? [{ processor, via }] : [],
          ),
        )
      if (gaps.length === 0) return []
      const byLibrary = groupBy(gaps, ({ via }) => via)
      const targets = sortedTargets(gaps.map(({ processor }) => processor))
      const isAllGeneric = targets.every((processor) => bestCode(built, processor) === 'generic')
      return {
        subject: subjectOf(member),
        message: `${member.name} ships ${isAllGeneric ? 'generic code that runs on' : 'code for'} ${listed(targets)}, but needs ${listed([...byLibrary.keys()])}, where that code is missing.`,
        targets,
        details: [
          ...[...byLibrary].map(([via, same]) => `${via} lacks ${same.map(({ processor }) => processor).join(', ')}`),
          ...genericOrigins(built, targets),
        ],
      }
    }),
}
