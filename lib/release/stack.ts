import { isDeepStrictEqual } from 'node:util'
import { oncePer, oncePerText } from '../collections'
import { supersededAmong } from '../ecosystems'
import { emptyContents, type Build, type Contents, type System } from '../facts'
import type { SourceIndex } from '../facts/source-index'
import { derived, scopeOf, type Scope } from '../memo'
import { policyFor, type Policy } from '../policy'
import type { Role } from '../policy/role'
import { componentNames, type ComponentNames } from '../rocm/components'
import type { Completeness } from './absence'
import { attributed, type AttributedBuild } from './attribution'
import { binariesIn, isMember, type Consumer, type Member } from './binaries'
import { isImage, searchPathOfImage } from './image'
import type { PassedOver } from './inputs'
import { inReleaseOrder, lookup } from './lookup'
import { rolesIn } from './roles'
import { perRun } from './runs'

/** Where a real machine's loader looks, in order. For a release, the folders follow from its packages. */
export interface SearchPath {
  /** As from LD_LIBRARY_PATH. */
  libraryPath: string[]
  systemFolders: string[]
  /** Libraries in those folders that only ld.so.cache could lead to, and that it lacks. */
  uncached?: string[]
}

/** One side of a comparison: a snapshot, or the inputs of `diff`. */
export interface ReleaseFacts extends Contents, Completeness {
  policy: Policy
  /** For inputs that are judged as they were given, and not from a snapshot. */
  passedOver?: PassedOver[] | undefined
  searchPath?: SearchPath | undefined
  /** For an overlay: the IDs of the builds that come from its base, and whether the rest are all of its own. */
  overlay?: { inherited: ReadonlySet<string>; complete: boolean } | undefined
  indexes?: SourceIndex[] | undefined
  /** The same for two states of one repository, whose users upgrade from the one to the other. */
  repository?: number | undefined
}

/**
 * A release's packages, resolved against each other. A result that reads one of its lists of packages or binaries is
 * computed again after every change, so what runs for each package uses a `lookup`.
 */
export interface Stack extends ReleaseFacts, Scope {
  /** What it was made from. */
  facts: ReleaseFacts
  builds: AttributedBuild[]
  componentNames: ComponentNames
  listsAllFiles: boolean
  /** Builds that another build has replaced under another name. They are left out of `builds`. */
  superseded: { build: Build; by: Build }[]
  /** Libraries of reports that the release also holds as binaries. They are left out of the other lists. */
  outranked: Member[]
  binaries: Map<AttributedBuild, Consumer[]>
  /** Every library, and then every program. */
  consumers: Consumer[]
  libraries: Member[]
  /** ROCm's own libraries. */
  members: Member[]
}

const attributedAs = oncePer((names: ComponentNames) =>
  oncePer((build: Build) => oncePerText((role) => attributed(build, names, role as Role))),
)

/** With `similar`, whatever follows from the builds that both have as the same objects is not computed again. */
export function stackOf(facts: ReleaseFacts, similar: Stack | null = null): Stack {
  const given = { policy: facts.policy, searchPath: facts.searchPath ?? searchPathOfImage(facts.builds) }
  const isAlike = isDeepStrictEqual([similar?.policy, similar?.searchPath], [given.policy, given.searchPath])
  const previous = isAlike ? similar : null
  const { policy, searchPath } = previous ?? given
  // Each snapshot has its own copy of these.
  const shared = <Field extends keyof ReleaseFacts>(field: Field): ReleaseFacts[Field] =>
    (previous && isDeepStrictEqual(previous[field], facts[field]) ? previous : facts)[field]
  const names = componentNames(policy.components)
  const superseded = supersededAmong(facts.builds)
  const roleOf = rolesIn(facts.builds, policy, names)
  const builds = facts.builds
    .filter((build) => !superseded.some((entry) => entry.build === build))
    .map((build) => attributedAs(names)(build)(roleOf(build)))
    .sort(inReleaseOrder)
  const { byBuild: binaries, outranked } = binariesIn(builds)
  const all = ([] as Consumer[]).concat(...binaries.values())
  const libraries = all.filter(isMember)
  return scopeOf(
    { policy, searchPath, componentNames: names },
    {
      facts,
      complete: facts.complete || isImage(facts.builds),
      narrowedBy: shared('narrowedBy'),
      oversized: shared('oversized'),
      indexes: shared('indexes'),
      repository: facts.repository,
      counterparts: shared('counterparts'),
      unreadable: shared('unreadable'),
      rebuilds: shared('rebuilds'),
      exportLists: shared('exportLists'),
      passedOver: facts.passedOver,
      builds,
      superseded,
      outranked,
      binaries,
      libraries,
      listsAllFiles: builds.every(({ installation }) => installation),
      consumers: (libraries as Consumer[]).concat(all.filter((each) => !isMember(each))),
      members: libraries.filter(({ isApplication }) => !isApplication),
    },
    previous,
  )
}

/** Some packages by themselves, as a partial release. */
export function stackOfBuilds(builds: Build[], policy: Policy = policyFor(null)): Stack {
  return stackOf({ ...emptyContents(), builds, complete: false, policy })
}

/** The release that a stack takes its results from. One that is made from that spares `stack` taking them over. */
export function originOf(stack: Stack): Stack {
  return (stack.memo.previous as Stack | null) ?? stack
}

export const consumersIn = derived((stack: Stack, build: AttributedBuild) => stack.binaries.get(build) ?? [])

export const librariesIn = derived((stack: Stack, build: AttributedBuild) => consumersIn(stack, build).filter(isMember))

export const membersIn = derived((stack: Stack, build: AttributedBuild) =>
  librariesIn(stack, build).filter(({ isApplication }) => !isApplication),
)

/** What is held to GPU targets: all but ROCm's own programs. */
export function librariesAndApplications(stack: Stack, build: AttributedBuild): Consumer[] {
  return consumersIn(stack, build).filter((each) => isMember(each) || each.isApplication)
}

const alone = oncePer((build: AttributedBuild) => [{ build }])

/** A lookup of packages by what follows from each alone. */
export function buildsBy<Key>(
  keysOf: (build: AttributedBuild) => Iterable<Key>,
): (stack: Stack, key: Key) => AttributedBuild[] {
  const rows = lookup(
    (_: Stack, build) => alone(build),
    ({ build }) => keysOf(build),
  )
  return (stack, key) => rows(stack, key).map(({ build }) => build)
}

/** A lookup of packages by what follows from each in its release. */
export function buildsDerivedBy<Key>(
  keysOf: (stack: Stack, build: AttributedBuild) => Key[],
): (stack: Stack, key: Key) => AttributedBuild[] {
  const keysIn = derived(keysOf)
  const rows = lookup(
    derived((stack: Stack, build: AttributedBuild) => [{ build, keys: keysIn(stack, build) }]),
    ({ keys }) => keys,
  )
  return (stack, key) => rows(stack, key).map(({ build }) => build)
}

/** One list of what all packages give. Whoever reads it is computed again only if the list changes. */
export function gathered<T>(itemsOf: (stack: Stack, build: AttributedBuild) => T[]): (stack: Stack) => T[] {
  const itemsIn = derived(itemsOf)
  const inRuns = perRun((stack: Stack, builds) => builds.flatMap((build) => itemsIn(stack, build)))
  return derived((stack: Stack) => ([] as T[]).concat(...inRuns(stack)))
}

const systems = gathered((_, { system }) => (system ? [system] : []))

/** What surrounds the packages, in a release that holds an image. */
export function systemIn(stack: Stack): System | undefined {
  return systems(stack)[0]
}

export const buildsNamed = buildsBy(({ name }) => [name])
export const buildsOfComponent = buildsBy(({ component }) => [component])
export const librariesOfStem = lookup(librariesIn, ({ stem }) => [stem])

/** ROCm's own libraries of one stem and architecture, in every version. */
export function membersLike(stack: Stack, stem: string, { file }: Consumer): Member[] {
  return librariesOfStem(stack, stem).filter(
    (each) => !each.isApplication && each.file.architecture === file.architecture,
  )
}
