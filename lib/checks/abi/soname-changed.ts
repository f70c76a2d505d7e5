import { distinct } from '../../collections'
import { isUnseen } from '../../drift/callers'
import { namesakeIn } from '../../drift/upgrades'
import { rulesOut } from '../../ecosystems/exclusion'
import type { Consumer } from '../../release/binaries'
import { consumersOf } from '../../release/loading/dependencies'
import { resolveName } from '../../release/loading/edges'
import { inBuildOrder, successorOf, toRebuild } from '../../release/rebuild-order'
import { symbolKey } from '../../release/symbols'
import { counted, listed } from '../../words'
import { subjectOf, type DriftCheck } from '../check'
import type { Lists, Named } from '../wording'

type Kinds = Record<'rebuilds-due' | 'exclusive' | 'leftovers' | 'compatibility-link' | 'complete', Transition>

/** The packages that still link to the old soname, by what is to become of them. */
type Transition = Named & { old: string; waiting: string[]; leftovers: string[]; linked: string[] }

function kindOf({ waiting, leftovers, linked }: Transition): keyof Kinds {
  if (waiting.length > 0) return 'rebuilds-due'
  if (leftovers.length > 0) return 'leftovers'
  return linked.length > 0 ? 'compatibility-link' : 'complete'
}

function message({ name, old, symbols, waiting, leftovers, linked }: Transition & Lists): string {
  const loss = symbols.length > 0 ? `, dropping ${counted(symbols.length, 'symbol')}` : ''
  const stillLink = (names: string[]): string =>
    `${listed(names)} still ${names.length > 1 ? 'link' : 'links'} to the old soname.`
  const users = [
    waiting.length > 0 && stillLink(waiting),
    leftovers.length > 0 && `The leftover ${stillLink(leftovers)}`,
    linked.length > 0 && `${listed(linked)} can load it by a compatibility link.`,
  ].filter(Boolean)
  return `${old} became ${name}${loss}. ${users.join(' ') || 'Nothing in the release still links to the old soname.'}`
}

export const sonameChanged: DriftCheck<Kinds> = {
  id: 'soname-changed',
  title: 'Soname changed',
  severity: 'info',
  explanation:
    'The library announces a new ABI, so symbols may go without blocking. Everything that linked to the old soname has to be rebuilt.',
  kinds: {
    'rebuilds-due': {
      message,
      remedy: ({ name = 'the new soname', waiting = ['the listed packages'] }) =>
        `Rebuild ${listed(waiting)} against ${name}.`,
    },
    exclusive: {
      when: 'If the two packages cannot be installed together, which is a warning',
      message: (finding) =>
        `${message(finding)} The two packages conflict, so the upgrade removes whatever needs the old one.`,
      remedy: ({ name = 'the new soname', waiting = ['the listed packages'] }) =>
        `Let the two packages stand side by side, or rebuild ${listed(waiting)} against ${name} in the same upload.`,
    },
    leftovers: {
      when: 'If only leftovers link to the old soname',
      message,
      remedy: ({ leftovers = ['them'] }) => `Remove ${listed(leftovers)} from the release.`,
    },
    'compatibility-link': {
      when: 'If packages load it by a compatibility link',
      message,
      remedy: ({ name = 'the new soname', linked = ['them'] }) =>
        `Rebuild ${listed(linked)} against ${name} before the link is dropped.`,
    },
    complete: { when: 'Otherwise', message, remedy: () => 'Nothing is needed.' },
  },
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
        const linked = users.filter((user) => resolveName(after, pair.before.name, user) === pair.after)
        const waiting = [
          ...users.filter((user) => !linked.includes(user)),
          ...consumersOf(before, pair.before).filter((user) => isUnseen(after, user)),
        ]
        const rebuild = toRebuild(after, waiting, before)
        const removed = (pair.exports() ?? []).filter(({ change, noise }) => change === 'removed' && noise === null)
        const leftovers = distinct(
          waiting.filter(({ build }) => successorOf(after, build)).map(({ build }) => build.name),
        )
        const fields = {
          name: pair.after.name,
          old: pair.before.name,
          waiting: rebuild,
          leftovers,
          linked: distinct(linked.map(({ build }) => build.name)),
        }
        const old = namesakeIn(after, pair.before.build) ?? pair.before.build
        const next = pair.after.build
        const isExclusive = rebuild.length > 0 && old.name !== next.name && (rulesOut(next, old) || rulesOut(old, next))
        return {
          subject: subjectOf(pair.after),
          severity: isExclusive ? 'warning' : 'info',
          kind: isExclusive ? 'exclusive' : kindOf(fields),
          fields,
          symbols: removed.map(({ symbol }) => symbolKey(symbol)),
          details: done.length > 0 ? [`Already rebuilt: ${inBuildOrder(after, done).join(', ')}`] : [],
          rebuild,
          hurts: waiting,
        }
      }),
}
