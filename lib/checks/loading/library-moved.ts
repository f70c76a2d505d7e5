import type { Pair, Sides } from '../../drift/pair'
import { accountsFor } from '../../drift/pairing'
import { unseenDependencies } from '../../drift/unseen'
import { placementOf } from '../../ecosystems'
import { whyPathAbsent } from '../../release/absence'
import { parentOf } from '../../release/installing/file-system'
import { isScripted } from '../../release/installing/presence'
import { isLoaderConfigKnown, onLoaderPath, systemFolders } from '../../release/loading/loader'
import { isPublic } from '../../release/loading/public-libraries'
import { gathered } from '../../release/stack'
import { subjectOf, type DriftCheck } from '../check'
import type { Named } from '../wording'

type Kinds = Record<'moved' | 'unlisted' | 'unconfirmed', Named & { folder: string }>

/** What can be unpacked anywhere has no place on the loader's path, unless it is an unpacked system package. */
function arePlacedAlike({ before, after }: Pair): boolean {
  const [older, newer] = [before, after].map(({ build, file }) =>
    file.path.startsWith('usr/') ? 'system' : placementOf(build).root,
  )
  return older === newer && newer !== 'anywhere' && after.build.installation !== null
}

const configuring = gathered((_, build) => (build.installation?.libraryFolders.length ? [build] : []))

/** A script, or a package that was not ingested, may add the folder to ld.so.conf or make a link. */
function isSure({ before, after }: Sides, { after: library }: Pair): boolean {
  if (!isLoaderConfigKnown(after)) return false
  if (systemFolders(before).some((folder) => isScripted(after, `${folder}/${library.name}`))) return false
  if (whyPathAbsent(after) === 'absent') return true
  return (
    unseenDependencies(after, library.build).length === 0 &&
    configuring(before).every((build) => accountsFor(after, build))
  )
}

export const libraryMoved: DriftCheck<Kinds> = {
  id: 'library-moved',
  title: "Library left the loader's path",
  severity: 'blocker',
  explanation:
    'The loader found a library in its default folders or those of ld.so.conf, and no longer does. Programs that have no run path to it do not start. Plug-ins are exempt.',
  kinds: {
    moved: {
      message: ({ name, folder }) => `${name} moved to ${folder}, where the loader does not look.`,
      remedy: ({ name = 'the library', folder = 'its folder' }) =>
        `Move ${name} back, or list ${folder} in /etc/ld.so.conf.d.`,
    },
    unlisted: {
      when: 'If it stayed where it was',
      message: ({ name, folder }) => `${name} is in ${folder}, which no longer leads the loader to it.`,
      remedy: ({ name = 'the library', folder = 'its folder' }) =>
        `Restore the ld.so.conf entry for ${folder}, or the link to ${name}.`,
    },
    unconfirmed: {
      when: 'If a script or a package that was not ingested may list the folder, which is a warning',
      message: ({ name, folder }) => `${name} is in ${folder}, and nothing that was read leads the loader there.`,
      remedy: ({ name = 'the library' }) => `Install the package, and check that \`ldconfig -p\` lists ${name}.`,
    },
  },
  reference: 'https://man7.org/linux/man-pages/man8/ld.so.8.html',
  compare: (comparison) =>
    comparison.pairs.flatMap((pair) => {
      const { before, after } = comparison
      const wasFound = arePlacedAlike(pair) && onLoaderPath(before, pair.before).includes(pair.before)
      if (!wasFound || onLoaderPath(after, pair.after).length > 0 || !isPublic(before, pair.before)) return []
      // A private copy under a new soname takes nothing from the old library that stays.
      if (onLoaderPath(after, pair.before).length > 0) return []
      const [from, to] = [pair.before, pair.after].map(({ file }) => `/${parentOf(file.path)}`) as [string, string]
      const kind = !isSure(comparison, pair) ? 'unconfirmed' : from === to ? 'unlisted' : 'moved'
      return {
        subject: subjectOf(pair.after),
        severity: kind === 'unconfirmed' ? 'warning' : 'blocker',
        kind,
        fields: { name: pair.after.name, folder: to },
        items: [to],
        details: from === to ? [] : [`It was in ${from}`],
      }
    }),
}
