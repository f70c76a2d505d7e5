import { groupBy } from '../../collections'
import { isExcluded } from '../../release/coverage/coverage'
import { gapsOf } from '../../release/coverage/gaps'
import { librariesAndApplications } from '../../release/stack'
import { sortedTargets } from '../../rocm/targets'
import { listed } from '../../words'
import { subjectOf, type StateCheck } from '../check'
import type { Named } from '../wording'
import { seen } from '../seen'

export const targetPartial: StateCheck<{ partial: Named & { reason: string } }> = {
  id: 'target-partial',
  title: 'GPU target only partly built',
  severity: 'blocker',
  explanation:
    'The library looks built for a processor, but some of its bundles, its Tensile data or its kpacks are not, so calls that reach that part fail on that GPU. It is a warning where a side file that all targets share holds fewer of them.',
  kinds: {
    partial: {
      message: ({ name, targets, reason }) => `${name} covers ${listed(targets)} only in part: ${reason}.`,
      remedy: ({ name = 'the library', targets = ['each target'] }) =>
        `Build and package every part of ${name} for ${listed(targets)}.`,
    },
  },
  reference: 'https://clang.llvm.org/docs/ClangOffloadBundler.html',
  onApplications: 'warning',
  inspect: (stack, build) =>
    librariesAndApplications(stack, build).flatMap((member) => {
      const gaps = gapsOf(stack, member).filter(({ target }) => !isExcluded(stack, member, target))
      const fatal = gaps.filter((gap) => gap.fatal)
      const worst = fatal.length > 0 ? fatal : gaps
      if (!worst[0]) return []
      const targets = sortedTargets(worst.map(({ target }) => target))
      return {
        subject: subjectOf(member),
        severity: fatal.length > 0 ? 'blocker' : 'warning',
        kind: 'partial',
        fields: { name: member.name, reason: worst[0].reason },
        targets,
        seen: worst.map(({ target, part, count }) => seen(target, 'lacks', count ? `${part} <=${count}` : part)),
        hurts: [member],
        details: [...groupBy(gaps, ({ reason }) => reason)].map(
          ([reason, same]) => `For ${same.map(({ target }) => target).join(', ')}: ${reason}`,
        ),
      }
    }),
}
