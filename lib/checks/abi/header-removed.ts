import { sortedDistinct } from '../../collections'
import type { Pair } from '../../drift/pair'
import { isOfRocm, pairsWith } from '../../drift/pairing'
import { includeName, isFragment, isInternal } from '../../facts/header-paths'
import { whyAbsent } from '../../release/absence'
import type { AttributedBuild } from '../../release/attribution'
import { headerPackages, membersFitting } from '../../release/headers/header-packages'
import { apiOf } from '../../release/headers/library-api'
import { buildsBy } from '../../release/stack'
import { counted, listed } from '../../words'
import { subjectOf, type DriftCheck } from '../check'
import type { Named } from '../wording'

/** The names by which programs can include a package's headers, through links to folders too. */
function includeNames({ headers }: AttributedBuild): string[] {
  const paths = headers.names()
  const linked = headers
    .items()
    .flatMap(({ name, target }) =>
      target === null
        ? []
        : paths.filter((path) => path.startsWith(`${target}/`)).map((path) => name + path.slice(target.length)),
    )
  return [...paths, ...linked].filter((path) => !isFragment(path)).map(includeName)
}

const packagesWithHeader = buildsBy(includeNames)

export const headerRemoved: DriftCheck<{ removed: Named }> = {
  id: 'header-removed',
  title: 'Header removed',
  severity: 'warning',
  explanation:
    'A public header is gone from the release while the soname stayed. Programs that are built still run, and those that include it no longer compile. Headers in folders such as `detail` and `internal` do not count.',
  kinds: {
    removed: {
      message: ({ name, items }) =>
        `${name} lost ${counted(items.length, 'public header')} (${listed(items, 3)}), and its soname is unchanged.`,
      remedy: ({ items = ['the header'] }) =>
        `Ship ${listed(items, 3)} again. A stub that includes the successor is enough.`,
    },
  },
  reference: 'https://www.debian.org/doc/debian-policy/ch-sharedlibs.html#development-files',
  compare(comparison) {
    const { oldBuilds, builds, before, after } = comparison
    return oldBuilds.flatMap((build) => {
      const gone = sortedDistinct(includeNames(build)).filter(
        (name) => !packagesWithHeader(after, name)[0] && !isInternal(name),
      )
      if (gone.length === 0) return []
      // One source can build two projects, so a library must declare, or share a name with, the headers that it loses.
      const fit = ({ before: library }: Pair): number =>
        Number(apiOf(before, library).packages.includes(build)) * 2 +
        Number(library.component === build.component || library.build === build)
      const [pair] = membersFitting(before, build)
        .flatMap((library) => pairsWith(comparison, 'before', library))
        .filter((each) => isOfRocm(each) && headerPackages(after, each.after).fitting.length > 0 && fit(each))
        .sort((a, b) => fit(b) - fit(a) || b.before.file.exports.count - a.before.file.exports.count)
      // A partial release may hold one of a library's header packages and not another.
      const isIngested =
        whyAbsent(after) !== 'not-ingested' ||
        builds.some(({ headers }) => headers.count > 0) ||
        pair?.before.build === build

      if (!pair?.sameSoname || !isIngested) return []
      return {
        subject: subjectOf(pair.after),
        kind: 'removed',
        fields: { name: pair.after.name },
        items: gone,
        details: gone.map((name) => `${build.name} ${build.version} had ${name}`),
      }
    })
  },
}
