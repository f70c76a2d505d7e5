import { groupBy } from '../../collections'
import { placementOf } from '../../ecosystems'
import { displaces, rulesOut } from '../../ecosystems/exclusion'
import type { AttributedBuild } from '../../release/attribution'
import { claimsOf, claimsOn, collide, type Claim } from '../../release/installing/claims'
import { isScripted } from '../../release/installing/presence'
import { closureOf, declaresDependencies } from '../../release/installing/relations'
import type { Stack } from '../../release/stack'
import { counted, listed } from '../../words'
import { packageSubject, type StateCheck } from '../check'
import { seen } from '../seen'
import type { Named } from '../wording'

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
    if (!declaresDependencies(build)) return []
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
