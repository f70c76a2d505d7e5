import { compareText, groupBy } from '../../collections'
import { placementOf } from '../../ecosystems'
import { displaces, rulesOut } from '../../ecosystems/exclusion'
import type { AttributedBuild } from '../../release/attribution'
import {
  claimsOf,
  claimsOn,
  claimsOnFolders,
  claimsOnAlias,
  collide,
  foldersOf,
  type Claim,
} from '../../release/installing/claims'
import { isScripted } from '../../release/installing/presence'
import { closureOf, declaresDependencies } from '../../release/installing/relations'
import { doesHarm, overwritesOf } from '../../release/installing/wheel-overlaps'
import type { Stack } from '../../release/stack'
import { counted, listed } from '../../words'
import { packageSubject, type Observation, type StateCheck } from '../check'
import { seen } from '../seen'
import type { Named } from '../wording'

type Kinds = Record<'conflict' | 'folder' | 'merged-usr' | 'overwrite', Named & { other: string }> & {
  'system-link': Named
}

/** A clash with an application is told of the other package. */
function rankOf({ role }: AttributedBuild): number {
  return Number(role === 'application')
}

/** A clash is reported once: for a file before a link, and else for the first package. */
function laterClaims(stack: Stack, claim: Claim): Claim[] {
  const claims = claimsOn(stack, claim.path).toSorted(
    (a, b) => rankOf(a.build) - rankOf(b.build) || Number(a.kind !== 'file') - Number(b.kind !== 'file'),
  )
  return claims.slice(claims.indexOf(claim) + 1)
}

function clashOf(
  build: AttributedBuild,
  other: AttributedBuild,
  kind: Exclude<keyof Kinds, 'system-link'>,
  paths: string[],
): Observation<Kinds> {
  return {
    subject: packageSubject(build),
    kind,
    fields: { name: build.name, other: other.name },
    items: paths,
    seen: paths.map((path) => seen(path, 'shared', [build.name, other.name].sort().join(', '))),
    details: paths.length > 2 ? paths : [],
  }
}

function overwritten(stack: Stack, build: AttributedBuild): Observation<Kinds>[] {
  return [...groupBy(overwritesOf(stack, build), (each) => each.build)].flatMap(([other, same]) => {
    if ((rankOf(build) - rankOf(other) || compareText(build.name, other.name)) > 0) return []
    const paths = same.map(({ path }) => path)
    const severity = doesHarm(stack, build, other, paths) ? 'blocker' : 'warning'
    return { ...clashOf(build, other, 'overwrite', paths), severity }
  })
}

/** Whether one of two packages replaces the other, or they or those that come with them rule each other out. */
function areKeptApart(stack: Stack, a: AttributedBuild, b: AttributedBuild): boolean {
  const excludes = (one: AttributedBuild, other: AttributedBuild): boolean => {
    const own = closureOf(stack, one).builds
    const others = [other, ...[...closureOf(stack, other).builds].filter((each) => !own.has(each))]
    const objectors = [one, ...[...own].filter((each) => !closureOf(stack, other).builds.has(each))]
    return displaces(one, other) || objectors.some((objector) => others.some((each) => rulesOut(objector, each)))
  }
  return excludes(a, b) || excludes(b, a)
}

export const fileConflict: StateCheck<Kinds> = {
  id: 'file-conflict',
  title: 'Two packages ship one path',
  severity: 'blocker',
  explanation:
    'Two packages hold the same path, and neither conflicts with, breaks or replaces the other, so the package manager refuses the second. That includes a file in the place of a folder, and for rpm another mode or owner. /lib/x is /usr/lib/x, though dpkg overwrites it without a word. It is a warning for conda, which lets the second overwrite the first. pip does so too: wheels block if the contents differ, and warn if the files are strays such as `tests/`, or if they are two builds of one Python package that nothing installs together.',
  kinds: {
    conflict: {
      message: ({ name, other, items }) =>
        `${name} and ${other} both ship ${items.length > 1 ? `${counted(items.length, 'path')}: ` : ''}${listed(items, 2)}.`,
      remedy: ({ name = 'the two packages', other }) =>
        `Ship each path in only one of ${name}${other ? ` and ${other}` : ''}. If it moved, declare that the new package replaces the old.`,
    },
    folder: {
      when: 'For a folder',
      message: ({ name, other, items }) =>
        `${name} has the folder ${listed(items, 2)}, where ${other} has a file, a link, or a folder of another mode or owner.`,
      remedy: ({ items = ['the path'] }) => `Give ${listed(items, 2)} one type, mode and owner in both packages.`,
    },
    'merged-usr': {
      when: 'For one path with and without /usr',
      message: ({ name, other, items }) =>
        `${other} ships ${listed(items, 2)}, and ${name} the same without usr/, which is one place on today's systems.`,
      remedy: () => 'Ship the file in only one of the packages, below /usr.',
    },
    'system-link': {
      when: "For a link of the system's",
      message: ({ name, items }) => `${name} ships files below ${listed(items)}, which the system has as a link.`,
      remedy: () => 'Install into /usr/bin and /usr/lib, as with `-DCMAKE_INSTALL_LIBDIR=lib`.',
    },
    overwrite: {
      when: 'For wheels',
      message: ({ name, other, items }) =>
        `${name} and ${other} overwrite each other with different contents in ${items.length > 1 ? `${counted(items.length, 'path')}: ` : ''}${listed(items, 2)}.`,
      remedy: () => 'Ship each path in only one wheel, and have the other require it.',
    },
  },
  reference: 'https://www.debian.org/doc/debian-policy/ch-relationships.html#overwriting-files-in-other-packages',
  onApplications: 'blocker',
  inspect(stack, build) {
    if (!declaresDependencies(build)) return overwritten(stack, build)
    const { sharedPath, systemLinks = [] } = placementOf(build)
    const observed = (kind: 'conflict' | 'folder' | 'merged-usr', claims: Claim[]): Observation<Kinds>[] =>
      [
        ...groupBy(
          claims.filter(({ path }) => !isScripted(stack, path)),
          (claim) => claim.build,
        ),
      ].flatMap(([other, same]) => {
        if ((rankOf(build) && rankOf(other)) || areKeptApart(stack, build, other)) return []
        const paths = same.map(({ path }) => path)
        return { ...clashOf(build, other, kind, paths), severity: sharedPath === 'overwritten' ? 'warning' : 'blocker' }
      })
    const below = systemLinks.filter((path) => !rankOf(build) && foldersOf(build).has(path))
    return [
      ...observed(
        'conflict',
        claimsOf(stack, build).flatMap((own) => laterClaims(stack, own).filter((other) => collide(own, other))),
      ),
      ...observed('folder', claimsOnFolders(stack, build)),
      ...observed(
        'merged-usr',
        claimsOf(stack, build).flatMap((own) => (own.path.startsWith('usr/') ? [] : claimsOnAlias(stack, own))),
      ),
      ...(below[0]
        ? [{ subject: packageSubject(build), kind: 'system-link' as const, fields: { name: build.name }, items: below }]
        : []),
    ]
  },
}
