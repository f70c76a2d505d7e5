import { isUnseen } from '../../drift/callers'
import { consumersOf } from '../../release/loading/dependencies'
import { inBuildOrder, successorOf, toRebuild } from '../../release/rebuild-order'
import type { Consumer } from '../../release/stack'
import { symbolKey } from '../../release/symbols'
import { distinct } from '../../collections'
import { counted, listed } from '../../words'
import { subjectOf, type DriftCheck } from '../check'

export const sonameChanged: DriftCheck = {
  id: 'soname-changed',
  title: 'Soname changed',
  severity: 'info',
  explanation:
    'The library announces a new ABI, so symbols may go without blocking. Everything that linked to the old soname has to be rebuilt.',
  remedy: 'Rebuild the listed packages in the order given, and ship them together with the library.',
  reference: 'https://www.debian.org/doc/debian-policy/ch-sharedlibs.html#run-time-shared-libraries',
  compare: ({ pairs, before, after }) =>
    pairs
      .filter((pair) => !pair.sameSoname)
      .map((pair) => {
        const isOther = ({ build }: Consumer): boolean =>
          build.name !== pair.before.build.name && build.name !== pair.after.build.name
        const done = consumersOf(after, pair.after)
          .filter(isOther)
          .map(({ build }) => build.name)
        const users = consumersOf(after, pair.before).filter(isOther)
        const linked = users.filter((user) => after.resolve(pair.before.name, user) === pair.after)
        const waiting = [
          ...users.filter((user) => !linked.includes(user)),
          ...consumersOf(before, pair.before).filter((user) => isUnseen(after, user)),
        ]
        const rebuild = toRebuild(after, waiting, before)
        const removed = (pair.exports() ?? []).filter(({ change, noise }) => change === 'removed' && noise === null)
        const loss = removed.length > 0 ? `, dropping ${counted(removed.length, 'symbol')}` : ''
        const stopgap = `${listed(distinct(linked.map(({ build }) => build.name)))} can load it by a compatibility link.`
        const leftovers = distinct(
          waiting.filter(({ build }) => successorOf(after, build)).map(({ build }) => build.name),
        )
        const work = [
          rebuild.length > 0 && `Rebuild ${listed(rebuild)}.`,
          leftovers.length > 0 &&
            `The leftover ${listed(leftovers)} still ${leftovers.length > 1 ? 'link' : 'links'} to the old soname.`,
          linked.length > 0 && stopgap,
        ].filter(Boolean)
        return {
          subject: subjectOf(pair.after),
          message: `${pair.before.name} became ${pair.after.name}${loss}. ${work.join(' ') || 'Nothing in the release still links to the old soname.'}`,
          symbols: removed.map(({ symbol }) => symbolKey(symbol)),
          details: done.length > 0 ? [`Already rebuilt: ${inBuildOrder(after, done).join(', ')}`] : [],
          rebuild,
          hurts: waiting,
        }
      }),
}
