// pip lets a wheel overwrite the files of another, and a wheel has no way to say that it conflicts.
import { closure, oncePer } from '../../collections'
import { ecosystemOf, placementOf } from '../../ecosystems'
import { areApart, machinesFor } from '../../ecosystems/machines'
import { librariesOf } from '../../facts'
import type { AttributedBuild } from '../attribution'
import { lookup } from '../lookup'
import { buildsBy, type Stack } from '../stack'
import { filesHeldBy } from './file-system'
import { callOf } from './python-paths'

/** `<prefix>` is the environment's. */
const OUTSIDE_SITE: [RegExp, string][] = [
  [/^[^/]+\.data\/scripts\//, '<prefix>/bin/'],
  [/^[^/]+\.data\/data\//, '<prefix>/'],
]
/** What builds put into many wheels by accident, and nothing reads. */
const STRAY =
  /^(tests?|testing|docs?|examples?|samples?|bench(marks?)?|scripts|build|__pycache__)\/|^(setup|conftest|__init__)\.py$|(^|\/)(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGE(S|LOG)|MANIFEST)[^/]*$|\.(md|rst|pyc)$|(^|\/)share\/(doc|man)\//
const TOP_PACKAGE = /^[^/]+\/__init__\.py$/

interface Written {
  build: AttributedBuild
  path: string
  content: string
}

/** An older scanner kept no digest. */
const writtenBy = oncePer((build: AttributedBuild): Written[] => {
  if (!placementOf(build).isSitePackages) return []
  const placed = (path: string): string => OUTSIDE_SITE.reduce((now, [from, to]) => now.replace(from, to), path)
  return [
    ...filesHeldBy(build).flatMap(({ file: { name, digest } }) =>
      digest ? { build, path: placed(name), content: digest } : [],
    ),
    ...(build.installation?.scripts?.commands ?? []).flatMap((command) =>
      command.file === null ? { build, path: `<prefix>/bin/${command.name}`, content: callOf(command) } : [],
    ),
  ]
})

const writersOf = lookup(
  (_: Stack, build) => writtenBy(build),
  ({ path }) => [path],
)

/** One extra can be the alternative to another, and so can what a marker picks. */
const alwaysRequiring = buildsBy((build) =>
  placementOf(build).isSitePackages
    ? build.manifest.dependencies.filter((each) => !each.includes(';')).flatMap(ecosystemOf(build).relations.namesIn)
    : [],
)

function comeTogether(stack: Stack, a: AttributedBuild, b: AttributedBuild): boolean {
  const bringing = (build: AttributedBuild): Set<AttributedBuild> =>
    closure([build], ({ name }) => alwaysRequiring(stack, name))
  const others = bringing(b)
  return [...bringing(a)].some((each) => others.has(each))
}

/** The other wheels that write a path of this one with other contents. */
export function overwritesOf(stack: Stack, build: AttributedBuild): Written[] {
  return writtenBy(build).flatMap(({ path, content }) =>
    writersOf(stack, path).filter(
      (other) =>
        other.content !== content &&
        other.build.name !== build.name &&
        !areApart(machinesFor(build), machinesFor(other.build)),
    ),
  )
}

/** Two builds of one Python package, as triton and pytorch-triton-rocm are, or of the same libraries or commands. */
function areAlternatives(a: AttributedBuild, b: AttributedBuild, paths: string[]): boolean {
  const [own, others] = [a, b].map((build) => librariesOf(build).map(({ path }) => path))
  return (
    paths.some((path) => TOP_PACKAGE.test(path) || (own?.includes(path) && own.join() === others?.join())) ||
    paths.every((path) => path.startsWith('<prefix>/bin/'))
  )
}

/** Alternatives do none until something brings in both. */
export function doesHarm(stack: Stack, a: AttributedBuild, b: AttributedBuild, paths: string[]): boolean {
  const used = paths.filter((path) => !STRAY.test(path))
  return used.length > 0 && (!areAlternatives(a, b, used) || comeTogether(stack, a, b))
}
