// pip lets a wheel overwrite the files of another, and a wheel has no way to say that it conflicts.
import { closure, oncePer } from '../../collections'
import { ecosystemOf, placementOf } from '../../ecosystems'
import { areApart, machinesFor } from '../../ecosystems/machines'
import { librariesOf } from '../../facts'
import type { AttributedBuild } from '../attribution'
import { lookup } from '../lookup'
import { buildsBy, buildsNamed, type Stack } from '../stack'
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

/** In place of the digest of an `__init__.py` that only declares a namespace, as any other such file does too. */
export const NAMESPACE_DIGEST = 'namespace'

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
function firmRequirements(build: AttributedBuild): string[] {
  return placementOf(build).isSitePackages ? build.manifest.dependencies.filter((each) => !each.includes(';')) : []
}

const alwaysRequiring = buildsBy((build) => firmRequirements(build).flatMap(ecosystemOf(build).relations.namesIn))

/** Where several versions would do, pip picks one that fits the rest. */
function cannotDoWithout(stack: Stack, user: AttributedBuild, build: AttributedBuild): boolean {
  const { isMetBy } = ecosystemOf(user).relations
  const fitting = buildsNamed(stack, build.name).filter((each) =>
    firmRequirements(user).some((one) => isMetBy(one, each)),
  )
  return fitting.includes(build) && fitting.every(({ version }) => version === build.version)
}

function comeTogether(stack: Stack, a: AttributedBuild, b: AttributedBuild): boolean {
  const bringing = (build: AttributedBuild): Set<AttributedBuild> =>
    closure([build], (each) => alwaysRequiring(stack, each.name).filter((user) => cannotDoWithout(stack, user, each)))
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

function topPackagesOf(build: AttributedBuild): string[] {
  return writtenBy(build).flatMap(({ path, content }) =>
    TOP_PACKAGE.test(path) && !STRAY.test(path) && content !== NAMESPACE_DIGEST ? path : [],
  )
}

/** Two builds of one Python package, as triton and pytorch-triton-rocm are, or of the same libraries or commands. */
function areAlternatives(a: AttributedBuild, b: AttributedBuild, paths: string[]): boolean {
  const [own, others] = [a, b].map((build) => librariesOf(build).map(({ path }) => path))
  const theirs = new Set(topPackagesOf(b))
  return (
    topPackagesOf(a).some((path) => theirs.has(path)) ||
    paths.some((path) => TOP_PACKAGE.test(path) || (own?.includes(path) && own.join() === others?.join())) ||
    paths.every((path) => path.startsWith('<prefix>/bin/'))
  )
}

/** Alternatives do none until something brings in both. */
export function doesHarm(stack: Stack, a: AttributedBuild, b: AttributedBuild, paths: string[]): boolean {
  const used = paths.filter((path) => !STRAY.test(path))
  return used.length > 0 && (!areAlternatives(a, b, used) || comeTogether(stack, a, b))
}
