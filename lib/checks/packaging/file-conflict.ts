import { groupBy, oncePer } from '../../collections'
import { placementOf } from '../../ecosystems'
import { displaces, rulesOut } from '../../ecosystems/exclusion'
import { derived } from '../../memo'
import type { AttributedBuild } from '../../release/attribution'
import { filesHeldBy, holdersOf, linksOf, realPath } from '../../release/installing/file-system'
import { isScripted } from '../../release/installing/presence'
import { closureOf, declaresDependencies } from '../../release/installing/relations'
import { lookup } from '../../release/lookup'
import type { Stack } from '../../release/stack'
import { counted, listed } from '../../words'
import { packageSubject, type StateCheck } from '../check'
import type { Named } from '../wording'
import { seen } from '../seen'

interface Claim {
  build: AttributedBuild
  path: string
  /** As much as is known of it. */
  content: string
  isLink: boolean
}

const fileClaims = oncePer((build: AttributedBuild): Claim[] =>
  filesHeldBy(build).flatMap(({ file }) =>
    file.size === null ? [] : { build, path: file.name, content: `${file.size} ${file.isExecutable}`, isLink: false },
  ),
)

/** Packages may share a link to a folder. */
const claimsOf = derived((stack: Stack, build: AttributedBuild): Claim[] => {
  if (!declaresDependencies(build)) return []
  const links = linksOf(build).filter(({ path }) =>
    holdersOf(stack, realPath(stack, path) ?? '').some(({ file }) => file.size !== null),
  )
  return [...fileClaims(build), ...links.map(({ path, target }) => ({ build, path, content: target, isLink: true }))]
})

const claimsOn = lookup(claimsOf, ({ path }) => [path])

/** A clash is reported once: for a file before a link, and else for the first package. */
function laterClaims(stack: Stack, claim: Claim): Claim[] {
  const claims = claimsOn(stack, claim.path).toSorted((a, b) => Number(a.isLink) - Number(b.isLink))
  return claims.slice(claims.indexOf(claim) + 1)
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

/** AMD's `rocblas6.4.1` and `rocblas-rpath6.4.1` are installed in place of `rocblas`, never beside it. */
function areOnePackage(a: AttributedBuild, b: AttributedBuild): boolean {
  const plain = (name: string): string => name.replace(/(-rpath)?\d+\.\d+\.\d+$/, '')
  return a.name === b.name || (a.version === b.version && plain(a.name) === plain(b.name))
}

function collide({ build: a, content }: Claim, { build: b, content: other }: Claim): boolean {
  const isOneSystem =
    a.format === b.format && (a.architecture === b.architecture || [a, b].some((each) => each.architecture === 'all'))
  // RPM lets packages share a file that is the same in both.
  return (
    !areOnePackage(a, b) && isOneSystem && !(placementOf(a).sharedPath === 'allowed-if-identical' && content === other)
  )
}

export const fileConflict: StateCheck<{ conflict: Named & { other: string } }> = {
  id: 'file-conflict',
  title: 'Two packages ship one path',
  severity: 'blocker',
  explanation:
    'Two packages hold the same path, and neither conflicts with, breaks or replaces the other, so the package manager refuses the second. It is a warning for conda, which lets the second overwrite the first.',
  kinds: {
    conflict: {
      message: ({ name, other, items }) =>
        `${name} and ${other} both ship ${items.length > 1 ? `${counted(items.length, 'path')}: ` : ''}${listed(items, 2)}.`,
      remedy: ({ name = 'the two packages', other }) =>
        `Ship each path in only one of ${name}${other ? ` and ${other}` : ''}. If it moved, declare that the new package replaces the old.`,
    },
  },
  reference: 'https://www.debian.org/doc/debian-policy/ch-relationships.html#overwriting-files-in-other-packages',
  inspect(stack, build) {
    const clashes = claimsOf(stack, build).flatMap((own) =>
      laterClaims(stack, own).filter((other) => collide(own, other) && !isScripted(stack, own.path)),
    )
    return [...groupBy(clashes, (claim) => claim.build)].flatMap(([other, same]) => {
      if (areKeptApart(stack, build, other)) return []
      const paths = same.map(({ path }) => path)
      return {
        subject: packageSubject(build),
        severity: placementOf(build).sharedPath === 'overwritten' ? 'warning' : 'blocker',
        kind: 'conflict',
        fields: { name: build.name, other: other.name },
        items: paths,
        seen: paths.map((path) => seen(path, 'shared', [build.name, other.name].sort().join(', '))),
        details: paths.length > 2 ? paths : [],
      }
    })
  },
}
