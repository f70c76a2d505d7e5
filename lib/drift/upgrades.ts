// What a package manager meets when it takes a machine from the baseline to the release.
import { basename } from 'node:path'
import { groupBy } from '../collections'
import { ecosystemOf, placementOf } from '../ecosystems'
import { rulesOut } from '../ecosystems/exclusion'
import type { AttributedBuild } from '../release/attribution'
import {
  claimsOf,
  claimsOn,
  claimsOnAlias,
  claimsOnFolders,
  collide,
  foldersOf,
  obstructs,
  ownedFolders,
  type Claim,
} from '../release/installing/claims'
import { filesHeldBy, linksOf, packagesBelow } from '../release/installing/file-system'
import { rocmPrefixOf } from '../release/installing/places'
import { closureOf, declaresDependencies } from '../release/installing/relations'
import { buildsBy, buildsNamed, gathered, type Stack } from '../release/stack'
import type { Sides } from './pair'
import { accountsFor } from './pairing'

/** The same package on the other side. Its architecture may change to or from `all`. */
export function namesakeIn(stack: Stack, build: AttributedBuild): AttributedBuild | undefined {
  const named = buildsNamed(stack, build.name).filter(({ format }) => format === build.format)
  const of = (architecture: string): AttributedBuild | undefined =>
    named.find((each) => each.architecture === architecture)
  return of(build.architecture) ?? (build.architecture === 'all' ? named[0] : of('all'))
}

function marksOf(build: AttributedBuild): string[] {
  const isInOpt = build.binaries.some(({ path }) => rocmPrefixOf(path) !== null)
  return [ecosystemOf(build).upgrades?.distroOf?.(build.version) ?? [], isInOpt ? '/opt' : []].flat()
}

const marksIn = gathered((_, build) => marksOf(build))

/** Nobody upgrades from one distro's packages to another's. Versions and prefixes tell them apart, as far as anything does. */
export function isOneDistro({ before, after }: Sides): boolean {
  const older = new Set(marksIn(before))
  const newer = new Set(marksIn(after))
  return (
    older.size + newer.size === 0 ||
    [...older].some((mark) => mark !== '/opt' && newer.has(mark)) ||
    [...older].sort().join() === [...newer].sort().join()
  )
}

/**
 * `refused`: the package manager stops.
 * `refused-alone`: it stops unless the old owner is upgraded or removed first or at once, and nothing makes sure of that.
 * `lost`, `may-be-lost`: the old owner takes the files with it when it goes.
 * `aliased`: so it does under dpkg, whatever is replaced, if one has the path in /lib and the other in /usr/lib.
 */
export type Clash = 'refused' | 'refused-alone' | 'lost' | 'may-be-lost' | 'aliased'

function clashWith({ after }: Sides, build: AttributedBuild, old: AttributedBuild, isAliased: boolean): Clash | null {
  const { relations, upgrades } = ecosystemOf(build)
  const next = namesakeIn(after, old)
  const excludes = (one: AttributedBuild, other: AttributedBuild): boolean =>
    one.relations.conflicts.some((each) => relations.isMetBy(each, other))
  const outgrows = (dependency: string): boolean =>
    relations.namesIn(dependency).join() === old.name && !relations.isMetBy(dependency, old)
  const isReplaced = build.relations.replaces.some((each) => relations.covers(each, old))
  const isDrivenOut = [...closureOf(after, build).builds].some(
    (each) => rulesOut(each, old) || rulesOut(old, each) || each.manifest.dependencies.some(outgrows),
  )
  // In a partial release, a package that tries to replace the old one shows that it has no newer version.
  const isDropped =
    !next &&
    (accountsFor(after, old) ||
      [...build.relations.obsoletes, ...build.relations.replaces].flatMap(relations.namesIn).includes(old.name))
  switch (upgrades?.order) {
    case 'unpack-each': {
      // Breaks and Depends order only the configuring, and dpkg checks files while it unpacks.
      if (excludes(build, old) || excludes(old, build) || build.relations.preDepends.some(outgrows)) return null
      if (isAliased) return 'aliased'
      if (isReplaced) return null
      const isRemovedFirst = [...closureOf(after, build).builds].some((each) => excludes(each, old))
      return isRemovedFirst ? 'refused-alone' : 'refused'
    }
    case 'transaction':
      if (isDrivenOut) return null
      return isDropped && !isObsoleted(after, old) ? 'refused' : 'refused-alone'
    case 'whole-system':
      if (isDrivenOut || isReplaced || next) return null
      if (placementOf(build).sharedPath === 'overwritten') return 'may-be-lost'
      return isDropped ? 'refused' : 'refused-alone'
    case 'reinstall-each':
      // pip goes through a package's dependencies before it.
      if (next && closureOf(after, build).builds.has(next)) return null
      return next && closureOf(after, next).builds.has(build) ? 'lost' : 'may-be-lost'
    default:
      return null
  }
}

const obsoleting = buildsBy((build) => build.relations.obsoletes.flatMap(ecosystemOf(build).relations.namesIn))

function isObsoleted(stack: Stack, old: AttributedBuild): boolean {
  return obsoleting(stack, old.name).some((each) => rulesOut(each, old))
}

export interface Takeover {
  old: AttributedBuild
  paths: string[]
  clash: Clash
}

/** A script that was not kept may name anything. */
function isNamedByScript({ installation }: AttributedBuild, path: string): boolean {
  return installation?.scripts?.hooks.some(({ text }) => text?.includes(basename(path)) ?? true) ?? true
}

/** Where a package puts a folder in the place of another's file, or a file in the place of another's folder. */
function changesOfType(
  { before, after }: Sides,
  build: AttributedBuild,
  fresh: Claim[],
): Pick<Claim, 'build' | 'path'>[] {
  if (!declaresDependencies(build)) return []
  const files = claimsOnFolders(before, build).filter(
    ({ build: old, path }) => !claimsOn(after, path).some((each) => each.build.name === old.name),
  )
  const folders = fresh.flatMap((own) =>
    packagesBelow(before, own.path)
      .filter((old) => obstructs(own, old) && !packagesBelow(after, own.path).some(({ name }) => name === old.name))
      .map((old) => ({ build: old, path: own.path })),
  )
  return [...files, ...folders].filter(({ path }) => !isNamedByScript(build, path))
}

/** The paths that a package takes from others of the baseline. What two packages of one side share is their conflict. */
export function takeoversBy(sides: Sides, build: AttributedBuild): Takeover[] {
  const { before, after } = sides
  const earlier = namesakeIn(before, build)
  if (earlier?.id === build.id) return []
  const isDiverted = (each: AttributedBuild, path: string): boolean =>
    each.installation?.scripts?.diversions.includes(path) ?? false
  const fresh = claimsOf(after, build).filter(
    ({ path }) => !claimsOn(before, path).some((each) => each.build === earlier) && !isDiverted(build, path),
  )
  const isGivenUp = ({ build: old, path }: Claim): boolean =>
    !claimsOn(after, path).some((each) => each.build.name === old.name) && !isDiverted(old, path)
  const taken = fresh.flatMap((own) =>
    claimsOn(before, own.path).filter((other) => collide(own, other) && isGivenUp(other)),
  )
  // A protective diversion of the old path keeps the file.
  const aliased = fresh
    .flatMap((own) => claimsOnAlias(before, own))
    .filter((other) => isGivenUp(other) && !isDiverted(build, other.path))
  const takeovers = (claims: Pick<Claim, 'build' | 'path'>[], isAliased: boolean): Takeover[] =>
    [...groupBy(claims, (claim) => claim.build)].flatMap(([old, same]) => {
      const clash = clashWith(sides, build, old, isAliased)
      return clash ? { old, clash, paths: same.map(({ path }) => path) } : []
    })
  return [...takeovers([...taken, ...changesOfType(sides, build, fresh)], false), ...takeovers(aliased, true)]
}

/** rpm puts no file in the place of a folder, and a folder in the place of a file only if the package owns it. */
function refusedByRpm(before: Stack, build: AttributedBuild, old: AttributedBuild): string[] {
  const files = filesHeldBy(build).flatMap(({ file }) => (file.size === null ? [] : file.name))
  const unowned = build.installation?.metadata?.folders
    ? [...foldersOf(build)].filter((path) => !ownedFolders(build).has(path))
    : []
  return [
    ...files.filter((path) => packagesBelow(before, path).includes(old)),
    ...unowned.filter((path) => claimsOn(before, path).some((each) => each.build === old && each.kind === 'file')),
  ]
}

/** The package's own paths that an upgrade cannot change the type of, unless a script sees to it. dpkg keeps a folder that is to be a link. */
export function refusedChangesOfType({ before }: Sides, build: AttributedBuild): string[] {
  const old = namesakeIn(before, build)
  const order = ecosystemOf(build).upgrades?.order
  if (!old || !declaresDependencies(build) || (order !== 'unpack-each' && order !== 'transaction')) return []
  const links = linksOf(build).flatMap(({ path }) => (packagesBelow(before, path).includes(old) ? path : []))
  const others = order === 'transaction' && old.id !== build.id ? refusedByRpm(before, build, old) : []
  return [...links, ...others].filter((path) => !isNamedByScript(build, path))
}
