import { removedDrift } from '../../drift/drift'
import { departures } from '../../drift/exports/departures'
import { consumersOf } from '../../release/loading/dependencies'
import { resolveName } from '../../release/loading/edges'
import { isProvidedElsewhere } from '../../release/loading/origins'
import { inBuildOrder, toRebuild } from '../../release/rebuild-order'
import { membersLike } from '../../release/stack'
import { listed } from '../../words'
import { subjectOf, type DriftCheck } from '../check'
import type { Named } from '../wording'

type Kinds = Record<'needed' | 'unneeded' | 'provided', Named>

export const libraryRemoved: DriftCheck<Kinds> = {
  id: 'library-removed',
  title: 'Library removed',
  severity: 'blocker',
  explanation:
    'A library of the baseline is gone and no other version took its place. It is a warning when nothing in the release needs it, or the policy lists it under `provided`.',
  kinds: {
    needed: {
      message: ({ name, items }) => `${name} is gone. It is still needed by ${listed(items)}.`,
      remedy: ({ name = 'the library', items = ['its users'] }) =>
        `Ship ${name} again, or rebuild ${listed(items)} without it.`,
    },
    unneeded: {
      when: 'If nothing needs it',
      message: ({ name }) => `${name} is gone. Nothing in the release needs it.`,
      remedy: ({ name = 'it' }) => `Announce that ${name} is gone, since programs outside the release may link to it.`,
    },
    provided: {
      when: 'If the policy lists it under `provided`',
      message: ({ name }) => `${name} is gone, and the policy says that another repository provides it.`,
      remedy: ({ name = 'it' }) => `Check that the other repository has ${name}.`,
    },
  },
  reference: 'https://www.debian.org/doc/debian-policy/ch-sharedlibs.html',
  compare: (comparison) =>
    comparison.removed.flatMap((library) => {
      const { after } = comparison
      const hasSuccessor = membersLike(after, library.stem, library).length > 0
      if (!library.isLibrary || hasSuccessor || resolveName(after, library.name, library)) return []
      const fields = { name: library.name }
      if (isProvidedElsewhere(after, library.name))
        return { subject: subjectOf(library), severity: 'warning', kind: 'provided', fields }
      const hurts = consumersOf(after, library)
      const users = inBuildOrder(
        after,
        hurts.map(({ build }) => build.name),
      )
      return {
        subject: subjectOf(library),
        severity: users.length > 0 ? 'blocker' : 'warning',
        kind: users.length > 0 ? 'needed' : 'unneeded',
        fields,
        details: departures(removedDrift(comparison, library)),
        items: users,
        rebuild: toRebuild(after, hurts),
        hurts,
      }
    }),
}
