import { removedDrift } from '../../drift/drift'
import { departures } from '../../drift/exports/departures'
import type { Sides } from '../../drift/pair'
import { canSucceed } from '../../drift/pairing'
import { newUnseenDependencies } from '../../drift/unseen'
import type { AttributedBuild } from '../../release/attribution'
import type { Member } from '../../release/binaries'
import { isBundle } from '../../release/installing/places'
import { consumersOf } from '../../release/loading/dependencies'
import { resolveName } from '../../release/loading/edges'
import { searchFor } from '../../release/loading/loader'
import { isProvidedElsewhere } from '../../release/loading/origins'
import { isPublic } from '../../release/loading/public-libraries'
import { inBuildOrder, toRebuild } from '../../release/rebuild-order'
import { buildsBy, buildsNamed, membersLike } from '../../release/stack'
import { listed } from '../../words'
import { subjectOf, type Cause, type DriftCheck, type Observed } from '../check'
import type { Named } from '../wording'

type Kinds = Record<'needed' | 'dropped' | 'unseen' | 'unneeded' | 'provided', Named>

const buildsWithId = buildsBy(({ id }) => [id])

/** What a package of the baseline is now, under its name or another. */
function presentForm({ after }: Sides, old: AttributedBuild): AttributedBuild | undefined {
  const ids = after.counterparts?.includes(old.id) ? after.counterparts : []
  const others = ids
    .flatMap((id) => buildsWithId(after, id))
    .filter((each) => isBundle(each) || each.component === old.component)
  return [...buildsNamed(after, old.name), ...others].find((each) =>
    [old.architecture, 'all'].includes(each.architecture),
  )
}

/** It announces that it is going, as its removal would. */
function isTransitional({ binaries, manifest }: AttributedBuild): boolean {
  return binaries.length === 0 && /\b(transitional|dummy)\b/i.test(manifest.summary ?? '')
}

/** A package that stays still satisfies the dependencies of programs outside the release, which then do not start. */
function causeOfUnneeded(sides: Sides, library: Member): Cause<Kinds> & Pick<Observed, 'severity' | 'items'> {
  const fields = { name: library.name }
  const build = presentForm(sides, library.build)
  if (!build || isTransitional(build) || !isPublic(sides.before, library))
    return { kind: 'unneeded', severity: 'warning', fields }
  const items = newUnseenDependencies(sides.after, build, library.build)
  return items.length > 0 ? { kind: 'unseen', severity: 'warning', fields, items } : { kind: 'dropped', fields }
}

export const libraryRemoved: DriftCheck<Kinds> = {
  id: 'library-removed',
  title: 'Library removed',
  severity: 'blocker',
  explanation:
    'A library of the baseline is gone and no other version took its place. It blocks if the release still needs it, or if its package stays without it. Plug-ins, private libraries and transitional packages that nothing needs give a warning, as does what the policy lists under `provided`.',
  kinds: {
    needed: {
      message: ({ name, items }) => `${name} is gone. It is still needed by ${listed(items)}.`,
      remedy: ({ name = 'the library', items = ['its users'] }) =>
        `Ship ${name} again, or rebuild ${listed(items)} without it.`,
    },
    dropped: {
      when: 'If its package stays',
      message: ({ name }) =>
        `${name} is gone, and its package stays. Programs that depend on that package will not start.`,
      remedy: ({ name = 'the library' }) => `Ship ${name} again, or remove or rename its package.`,
    },
    unseen: {
      when: 'If its package has a new dependency that was not ingested',
      message: ({ name, items }) => `${name} left its package, and may have moved to ${listed(items)}.`,
      remedy: ({ items = ['that dependency'] }) => `Give ${listed(items)} too, so that it is checked.`,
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
  aspect: 'exports',
  reference: 'https://www.debian.org/doc/debian-policy/ch-sharedlibs.html',
  compare: (comparison) =>
    comparison.removed.flatMap((library) => {
      const { after } = comparison
      const others = [...membersLike(after, library.stem, library), resolveName(after, library.name, library)]
      if (!library.isLibrary || others.some((each) => each && canSucceed(comparison, library, each))) return []
      const fields = { name: library.name }
      if (isProvidedElsewhere(after, library.name))
        return { subject: subjectOf(library), severity: 'warning', kind: 'provided', fields }
      const hurts = consumersOf(after, library).filter((user) => !searchFor(after, library.name, [user]))
      const users = inBuildOrder(
        after,
        hurts.map(({ build }) => build.name),
      )
      return {
        subject: subjectOf(library),
        details: departures(removedDrift(comparison, library)),
        items: users,
        rebuild: toRebuild(after, hurts),
        hurts,
        ...(users.length > 0 ? { kind: 'needed', fields } : causeOfUnneeded(comparison, library)),
      }
    }),
}
