import type { AttributedBuild } from '../../release/attribution'
import { isScripted } from '../../release/installing/presence'
import { closureOf, declaresDependencies, namesOf } from '../../release/installing/relations'
import { namesIn } from '../../ecosystems/relation-names'
import type { Stack } from '../../release/stack'
import { groupBy } from '../../collections'
import { counted, listed } from '../../words'
import { packageSubject, type StateCheck } from '../check'
import type { Named } from '../wording'

interface Claim {
  build: AttributedBuild
  path: string
  /** As much as is known of it. */
  content: string
}

function claimsIn({ fileSystem }: Stack): Claim[] {
  const files = [...fileSystem.files().values()].flat().filter(({ file }) => file.size !== null)
  // Packages may share a link to a folder.
  const links = [...fileSystem.links.values()]
    .flat()
    .filter(({ path }) =>
      fileSystem.holders(fileSystem.follow(path)?.path ?? '').some(({ file }) => file.size !== null),
    )
  return [
    ...files.map(({ build, file }) => ({ build, path: file.name, content: `${file.size} ${file.isExecutable}` })),
    ...links.map(({ build, path, target }) => ({ build, path, content: target })),
  ].filter(({ build }) => declaresDependencies(build))
}

/** Whether one of two packages, or of those that come with them, rules the other out. */
function areKeptApart(stack: Stack, a: AttributedBuild, b: AttributedBuild): boolean {
  const excludes = (one: AttributedBuild, other: AttributedBuild): boolean => {
    const own = closureOf(stack, one).builds
    const names = new Set(
      [other, ...[...closureOf(stack, other).builds].filter((each) => !own.has(each))].flatMap(namesOf),
    )
    const objectors = [one, ...[...own].filter((each) => !closureOf(stack, other).builds.has(each))]
    return objectors.some(({ installation, format }) =>
      installation?.excludes.some((relation) => namesIn(relation, format).some((name) => names.has(name))),
    )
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
  return !areOnePackage(a, b) && isOneSystem && !(a.format === 'rpm' && content === other)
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
  inspect(stack) {
    const clashes = [...groupBy(claimsIn(stack), ({ path }) => path).values()].flatMap((claims) =>
      claims.flatMap((first, at) =>
        claims
          .slice(at + 1)
          .flatMap((second) => (collide(first, second) && !isScripted(stack, first.path) ? { first, second } : [])),
      ),
    )
    return [...groupBy(clashes, ({ first, second }) => `${first.build.id} ${second.build.id}`).values()].flatMap(
      (same) => {
        const [{ first, second }] = same
        if (areKeptApart(stack, first.build, second.build)) return []
        const paths = same.map((clash) => clash.first.path)
        return {
          subject: packageSubject(first.build),
          severity: first.build.format === 'conda' ? 'warning' : 'blocker',
          kind: 'conflict',
          fields: { name: first.build.name, other: second.build.name },
          items: paths,
          details: paths.length > 2 ? paths : [],
        }
      },
    )
  },
}
