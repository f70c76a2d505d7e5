import { groupBy } from '../../collections'
import { chainCoverage, isExcluded, ownCoverage, type Coverage } from '../../release/coverage/coverage'
import { allCode, targetsOf } from '../../release/gpu-code'
import { librariesAndApplications } from '../../release/stack'
import { bestCode, processorsIn } from '../../rocm/runs-on'
import { isGeneric, processorsOf, sortedTargets } from '../../rocm/targets'
import { listed } from '../../words'
import { subjectOf, type StateCheck } from '../check'
import type { Named } from '../wording'
import { sonameStem } from '../../rocm/components'
import { seen } from '../seen'

/** Nobody asked for the processors that a generic target brings along, so each is traced to that target. */
function genericOrigins(built: string[], processors: string[]): string[] {
  const implied = processors.filter((processor) => bestCode(built, processor) === 'generic')
  return built.filter(isGeneric).flatMap((target) => {
    const own = implied.filter((processor) => processorsOf(target).includes(processor))
    return own.length > 0 ? `Its code for ${own.join(', ')} is that of ${target}` : []
  })
}

/** Code in the dependency would not help there. A HIP that finds no GPU at all says nothing of any one of them. */
function isRefused({ state, runtime }: Coverage): boolean {
  return state === 'unsupported' && runtime?.rule !== 'no-gpu'
}

type Kinds = Record<'native' | 'generic', Named & { dependencies: string[] }>

export const targetChainGap: StateCheck<Kinds> = {
  id: 'target-chain-gap',
  title: 'A dependency lacks a GPU target',
  severity: 'warning',
  explanation:
    'The library ships code for a processor, and a library that it needs has GPU code but none for that processor. Calls that reach the dependency fail on that GPU.',
  kinds: {
    native: {
      message: ({ name, targets, dependencies }) =>
        `${name} ships code for ${listed(targets)}, but needs ${listed(dependencies)}, where that code is missing.`,
      remedy: ({ dependencies = ['the dependency'], targets = ['the same targets'] }) =>
        `Build ${listed(dependencies)} for ${listed(targets)}.`,
    },
    generic: {
      when: 'If a generic target brings the processors along',
      message: ({ name, targets, dependencies }) =>
        `${name} ships generic code that runs on ${listed(targets)}, but needs ${listed(dependencies)}, where that code is missing.`,
      remedy: ({ name = 'the library', dependencies = ['the dependency'] }) =>
        `Build ${listed(dependencies)} for the same generic targets as ${name}.`,
    },
  },
  reference: 'https://llvm.org/docs/AMDGPUUsage.html#target-id',
  onApplications: 'warning',
  inspect: (stack, build) =>
    librariesAndApplications(stack, build).flatMap((member) => {
      const built = targetsOf(allCode(member))
      const gaps = processorsIn(built)
        .filter(
          (processor) => !isExcluded(stack, member, processor) && !isRefused(ownCoverage(stack, member, processor)),
        )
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
        kind: isAllGeneric ? 'generic' : 'native',
        fields: { name: member.name, dependencies: [...byLibrary.keys()] },
        targets,
        seen: gaps.map(({ processor, via }) => seen(processor, 'through', sonameStem(via))),
        details: [
          ...[...byLibrary].map(([via, same]) => `${via} lacks ${same.map(({ processor }) => processor).join(', ')}`),
          ...genericOrigins(built, targets),
        ],
      }
    }),
}
