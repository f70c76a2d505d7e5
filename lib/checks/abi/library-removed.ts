import { consumersOf, isProvidedElsewhere } from '../../release/loading/dependencies'
import { inBuildOrder, toRebuild } from '../../release/rebuild-order'
import { departures } from '../../drift/exports/departures'
import { removedDrift } from '../../drift/drift'
import { listed } from '../../words'
import { subjectOf, type DriftCheck } from '../check'

export const libraryRemoved: DriftCheck = {
  id: 'library-removed',
  title: 'Library removed',
  severity: 'blocker',
  explanation:
    'A library of the baseline is gone and no other version took its place. It is a warning when nothing in the release needs it, or the policy lists it under `provided`.',
  remedy: 'Ship the library again, or rebuild or drop the packages that need it.',
  reference: 'https://www.debian.org/doc/debian-policy/ch-sharedlibs.html',
  compare: (comparison) =>
    comparison.removed.flatMap((library) => {
      const { after } = comparison
      const hasSuccessor = after.members.some(
        (member) => member.stem === library.stem && member.file.architecture === library.file.architecture,
      )
      if (!library.isLibrary || hasSuccessor || after.resolve(library.name, library)) return []
      if (isProvidedElsewhere(after, library.name)) {
        const message = `${library.name} is gone, and the policy says that another repository provides it.`
        return { subject: subjectOf(library), severity: 'warning', message }
      }
      const hurts = consumersOf(after, library)
      const users = inBuildOrder(
        after,
        hurts.map(({ build }) => build.name),
      )
      return {
        subject: subjectOf(library),
        severity: users.length > 0 ? 'blocker' : 'warning',
        message: `${library.name} is gone. ${users.length > 0 ? `It is still needed by ${listed(users)}.` : 'Nothing in the release needs it.'}`,
        details: departures(removedDrift(comparison, library)),
        items: users,
        rebuild: toRebuild(after, hurts),
        hurts,
      }
    }),
}
