import { isExcluded } from '../../release/coverage/coverage'
import { gapsOf } from '../../release/coverage/gaps'
import { sortedTargets } from '../../rocm/targets'
import { groupBy } from '../../collections'
import { listed } from '../../words'
import { subjectOf, type StateCheck } from '../check'

export const targetPartial: StateCheck = {
  id: 'target-partial',
  title: 'GPU target only partly built',
  severity: 'blocker',
  explanation:
    'The library looks built for a processor, but some of its bundles, its Tensile data or its kpacks are not, so calls that reach that part fail on that GPU. It is a warning where a side file that all targets share holds fewer of them.',
  remedy:
    'Give every part of the build the same target list, Tensile and kpack steps included, and check that packaging keeps their files. If the gap is intended, exclude the target in the policy.',
  reference: 'https://clang.llvm.org/docs/ClangOffloadBundler.html',
  onApplications: 'warning',
  inspect: (stack) =>
    [...stack.members, ...stack.applications].flatMap((member) => {
      const gaps = gapsOf(stack, member).filter(({ target }) => !isExcluded(stack, member, target))
      const fatal = gaps.filter((gap) => gap.fatal)
      const worst = fatal.length > 0 ? fatal : gaps
      if (!worst[0]) return []
      const targets = sortedTargets(worst.map(({ target }) => target))
      return {
        subject: subjectOf(member),
        severity: fatal.length > 0 ? 'blocker' : 'warning',
        message: `${member.name} covers ${listed(targets)} only in part: ${worst[0].reason}.`,
        targets,
        hurts: [member],
        details: [...groupBy(gaps, ({ reason }) => reason)].map(
          ([reason, same]) => `For ${same.map(({ target }) => target).join(', ')}: ${reason}`,
        ),
      }
    }),
}
