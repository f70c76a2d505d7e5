import { closure, compareText, distinct, groupBy, once, oncePer, oncePerText, sortedGroups } from '../collections'
import { ecosystemOf } from '../ecosystems'
import { isNewer } from '../ecosystems/version-order'
import type { Build } from '../facts'
import { derived } from '../memo'
import { whyAbsent } from './absence'
import type { AttributedBuild } from './attribution'
import { neededPackages } from './loading/dependencies'
import { buildsBy, buildsNamed, buildsOfComponent, librariesIn, librariesOfStem, type Stack } from './stack'

export interface SourceRebuild {
  source: string
  /** Its binary packages that call for the rebuild. */
  packages: string[]
}

export function sourceOf(build: Build): string {
  return ecosystemOf(build).isSourcePackage?.(build) ? build.name : (build.manifest.source ?? build.name)
}

/** For a leftover of an old soname, which its source no longer builds: the package that took its place. */
export const successorOf = derived((stack: Stack, build: AttributedBuild): AttributedBuild | undefined => {
  const own = librariesIn(stack, build).filter(({ isLibrary }) => isLibrary)
  const replacements = own.map(({ stem, file }) =>
    librariesOfStem(stack, stem).find(
      (library) =>
        library.file.architecture === file.architecture &&
        sourceOf(library.build) === sourceOf(build) &&
        isNewer(library.build, build),
    ),
  )
  return replacements.every((each, at) => each && each.name !== own[at]?.name) ? replacements[0]?.build : undefined
})

const buildsOfSource = buildsBy((build) => [sourceOf(build)])

interface SourceGraph {
  sourceNamed(packageName: string): string
  neededBy(source: string): string[]
}

/** A partial release may not hold a package that must be rebuilt, and then the baseline says what that one needs. */
function sourceGraph(stack: Stack, baseline?: Stack): SourceGraph {
  const sourceNamed = oncePerText((name) => {
    const old = baseline && buildsNamed(baseline, name).at(-1)
    const build = buildsNamed(stack, name).at(-1) ?? (old && (buildsOfComponent(stack, old.component).at(-1) ?? old))
    return build ? sourceOf(build) : name
  })
  const notIngested = once(() =>
    groupBy(
      whyAbsent(stack) === 'not-ingested'
        ? (baseline?.builds ?? []).filter(({ name }) => !buildsNamed(stack, name)[0])
        : [],
      ({ name }) => sourceNamed(name),
    ),
  )
  const neededBy = oncePerText((source) =>
    [
      ...buildsOfSource(stack, source).flatMap((build) => neededPackages(stack, build)),
      ...(notIngested().get(source) ?? []).flatMap((build) => neededPackages(baseline as Stack, build)),
    ].map(sourceNamed),
  )
  return { sourceNamed, neededBy }
}

/**
 * The sources of some packages, in levels. Each comes after all that it needs, also through sources that are not
 * rebuilt, so those of one level can build side by side. Sources that need each other share a level.
 */
export function rebuildLevels(stack: Stack, packages: Iterable<string>, baseline?: Stack): SourceRebuild[][] {
  const { sourceNamed, neededBy } = sourceGraph(stack, baseline)
  const rebuilds = sortedGroups(distinct(packages), sourceNamed).map(([source, names], _, all) => {
    const reached = closure(all.length > 1 ? neededBy(source) : [], neededBy)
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
