import { closure, compareText, distinct, groupBy, oncePer, sortedGroups } from '../collections'
import { librariesOf } from '../facts'
import type { AttributedBuild } from './attribution'
import { packageDependencies } from './loading/dependencies'
import type { Stack } from './stack'
import { isNewer } from '../ecosystems/version-order'
import { ecosystemOf } from '../ecosystems'

export interface SourceRebuild {
  source: string
  /** Its binary packages that call for the rebuild. */
  packages: string[]
}

export function sourceOf(build: AttributedBuild): string {
  return ecosystemOf(build).isSourcePackage?.(build) ? build.name : (build.manifest.source ?? build.name)
}

const successors = oncePer((stack: Stack) =>
  oncePer((build: AttributedBuild): AttributedBuild | undefined => {
    const own = stack.libraries.filter((library) => library.build === build && library.isLibrary)
    const newer = stack.libraries.filter(
      (library) => sourceOf(library.build) === sourceOf(build) && isNewer(library.build, build),
    )
    const replacements = own.map(({ stem, file }) =>
      newer.find((library) => library.stem === stem && library.file.architecture === file.architecture),
    )
    const isReplaced = replacements.every((each, at) => each && each.name !== own[at]?.name)
    return isReplaced && librariesOf(build).length > 0 ? replacements[0]?.build : undefined
  }),
)

/** For a leftover of an old soname, which its source no longer builds: the package that took its place. */
export function successorOf(stack: Stack, build: AttributedBuild): AttributedBuild | undefined {
  return successors(stack)(build)
}

/** A partial release may not hold a package that must be rebuilt, and then the baseline says what that one needs. */
function sourceGraph(stack: Stack, baseline?: Stack): { sources: Map<string, string>; needs: Map<string, string[]> } {
  const present = new Map(stack.builds.map((build) => [build.component, sourceOf(build)]))
  const sources = new Map([
    ...(baseline?.builds ?? []).map((build) => [build.name, present.get(build.component) ?? sourceOf(build)] as const),
    ...stack.builds.map((build) => [build.name, sourceOf(build)] as const),
  ])
  const held = packageDependencies(stack)
  const unseen =
    baseline && !stack.complete ? [...packageDependencies(baseline)].filter(([name]) => !held.has(name)) : []
  const edges = [...held, ...unseen].flatMap(([user, needed]) =>
    [...needed].map((name) => ({ from: sources.get(user) ?? user, to: sources.get(name) ?? name })),
  )
  const needs = [...groupBy(edges, ({ from }) => from)].map(([from, own]) => [from, own.map(({ to }) => to)] as const)
  return { sources, needs: new Map(needs) }
}

/**
 * The sources of some packages, in levels. Each comes after all that it needs, also through sources that are not
 * rebuilt, so those of one level can build side by side. Sources that need each other share a level.
 */
export function rebuildLevels(stack: Stack, packages: Iterable<string>, baseline?: Stack): SourceRebuild[][] {
  const { sources, needs } = sourceGraph(stack, baseline)
  const rebuilds = sortedGroups(distinct(packages), (name) => sources.get(name) ?? name).map(([source, names]) => {
    const reached = closure(needs.get(source) ?? [], (each) => needs.get(each) ?? [])
    return { source, packages: names.sort(compareText), reached }
  })
  const levelOf = oncePer(({ source, reached }: (typeof rebuilds)[number]): number => {
    const earlier = rebuilds.filter((other) => reached.has(other.source) && !other.reached.has(source))
    return Math.max(-1, ...earlier.map(levelOf)) + 1
  })
  return [...groupBy(rebuilds, levelOf)]
    .sort(([a], [b]) => a - b)
    .map(([, level]) => level.map(({ source, packages }) => ({ source, packages })))
}

/** Packages in an order in which each comes after those that it needs. */
export function inBuildOrder(stack: Stack, packages: Iterable<string>, baseline?: Stack): string[] {
  return rebuildLevels(stack, packages, baseline).flatMap((level) => level.flatMap((each) => each.packages))
}

/** The packages of some binaries that a rebuild would mend, in order. A leftover is removed instead. */
export function toRebuild(stack: Stack, users: { build: AttributedBuild }[], baseline?: Stack): string[] {
  const builds = users.map(({ build }) => build).filter((build) => !successorOf(stack, build))
  return inBuildOrder(
    stack,
    builds.map(({ name }) => name),
    baseline,
  )
}
