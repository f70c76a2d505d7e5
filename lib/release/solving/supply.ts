// Who can meet a dependency on a name, and whether someone whom the release does not show could too.
import { basename } from 'node:path'
import { distinct, oncePer, oncePerText } from '../../collections'
import { ecosystemOf, placementOf } from '../../ecosystems'
import type { Machine, Offer, Related } from '../../ecosystems/relation'
import { hasExactRelations } from '../../facts'
import type { SourceIndex } from '../../facts/source-index'
import { derivedPerText } from '../../memo'
import { isRocmPackage } from '../../rocm/components'
import { whyPackageAbsent, whyPathAbsent } from '../absence'
import type { AttributedBuild } from '../attribution'
import { holdersOf, linksOf, pathExists, realPath } from '../installing/file-system'
import { isLocalPath } from '../installing/places'
import { isScripted } from '../installing/presence'
import { providersOf } from '../installing/relations'
import { isProvidedElsewhere } from '../loading/origins'
import { buildsBy, type Stack } from '../stack'
import { opened, type Listed } from './indexes'

/** What gets installed: a package of the release or of an index, or one of a wheel's extras. */
export interface Part {
  of: Related
  dependencies: string[]
  /** Null for a package that only an index lists. */
  build: AttributedBuild | null
  extra: string
  slot: string
}

export const partsOf = oncePer((of: AttributedBuild | Listed) =>
  oncePerText((extra): Part => ({
    of,
    ...('manifest' in of
      ? { build: of, dependencies: of.manifest.dependencies }
      : { build: null, dependencies: of.dependencies }),
    extra,
    slot: extra ? `${of.name}[${extra}]` : of.name,
  })),
)

/** `host` is the machine's own architecture, where the packages of another are installed beside its own. */
type System = Machine & { format: string; host?: string }

/** One package manager on one machine, as one text so that results can be kept for it. */
export function systemOf({ format, architecture, python, host }: System): string {
  return JSON.stringify({ format, architecture, python, host })
}

export const systemIn = oncePerText((system) => JSON.parse(system) as System)

export function indexesFor(stack: Stack, { format, architecture }: System): SourceIndex[] {
  return (stack.indexes ?? []).filter(
    (index) => index.format === format && (architecture === 'all' || index.architectures.includes(architecture)),
  )
}

/** Whether a package manager has yet to install it, and its relations are known. */
export function isSolvable(build: AttributedBuild): boolean {
  const { unpackaged, isInImage } = placementOf(build)
  return build.installation !== null && !unpackaged && !isInImage && hasExactRelations(build)
}

export interface Supply {
  offers: (Offer & { by: AttributedBuild | Listed })[]
  /** Those of other architectures. */
  foreign: Supply['offers']
  /** Some other repository may have it, so it counts as given. */
  isOpen: boolean
}

/** RPM's indexes list only the files of these folders. A path elsewhere could also be a folder, which no list has. */
const LISTED_PATH = /^\/.*bin\/./
const IN_ROCM_FOLDER = /^\/opt\/rocm[^/]*\/[^/]+\/./

export function isNamedAsRocm(format: string, name: string): boolean {
  if (name.startsWith('/')) return name.startsWith('/opt/rocm') || isRocmPackage(basename(name))
  return isRocmPackage(ecosystemOf({ format }).relations.plainName(name))
}

const linkersOf = buildsBy((build) => linksOf(build).map(({ path }) => `/${path}`))

function heldOffers(stack: Stack, name: string): (Offer & { by: AttributedBuild })[] {
  const provided = providersOf(stack, name).flatMap((by) =>
    ecosystemOf(by)
      .relations.offersOf(by)
      .flatMap((offer) => (offer.name === name ? { ...offer, by } : [])),
  )
  if (!name.startsWith('/')) return provided
  const linkers = linkersOf(stack, name)
  const holders = linkers.length > 0 ? linkers : holdersOf(stack, realPath(stack, name) ?? '').map(({ build }) => build)
  return [...provided, ...holders.map((by) => ({ name, bound: null, by }))]
}

/** A package that its source took is the release's build, and goes with it, unless another source's only hides it. */
function isStillListed(listed: Listed, index: SourceIndex, indexes: SourceIndex[]): boolean {
  const hides = (other: SourceIndex): boolean =>
    opened(other)
      .offersOf(listed.name)
      .some(({ by }) => by.isTaken && by.name === listed.name && by.version !== listed.version)
  return !listed.isTaken || indexes.some((other) => other !== index && hides(other))
}

/** A repository beside the distro may put anything there, and its index lists only some of that. */
function isNobodys(stack: Stack, path: string, indexes: SourceIndex[]): boolean {
  const isSeen = (index: SourceIndex): boolean =>
    LISTED_PATH.test(path) ? index.extent !== 'part' && opened(index).settles(path) : index.extent === 'distro'
  return (
    (isLocalPath(path) ||
      (IN_ROCM_FOLDER.test(path) && !LISTED_PATH.test(path) && !isScripted(stack, path.slice(1)))) &&
    indexes.every(isSeen) &&
    whyPathAbsent(stack) === 'absent' &&
    !pathExists(stack, path.slice(1)) &&
    !isProvidedElsewhere(stack, path)
  )
}

function isOpen(stack: Stack, name: string, format: string, { offers }: Supply, indexes: SourceIndex[]): boolean {
  const plain = ecosystemOf({ format }).relations.plainName(name)
  const named = offers.filter(({ by }) => by.name === plain)
  // rpmbuild leaves a macro that it does not know as it is.
  if (isNobodys(stack, name, indexes) || name.includes('%{')) return false
  if (name.startsWith('/') && !LISTED_PATH.test(name)) return true
  if (!indexes.every((index) => opened(index).settles(name))) return true
  if (stack.unreadable.some((each) => each.name === plain)) return true
  if (named.some(({ by }) => 'manifest' in by)) return false
  if (whyPackageAbsent(stack) !== 'absent' || isProvidedElsewhere(stack, plain)) return true
  if (indexes.some(({ extent }) => extent === 'distro')) return false
  if (indexes.some(({ extent }) => extent === 'part')) return true
  if (named.length > 0) return false
  const isSeen = (source: string): boolean => indexes.some((index) => index.source === source)
  return !(isNamedAsRocm(format, name) && (stack.narrowedBy ?? []).every(isSeen))
}

export const supplyOf = derivedPerText((stack: Stack, name: string, system): Supply => {
  const { format, architecture, host } = systemIn(system)
  const runsHere = (by: Related): boolean => by.architecture === architecture || (by.architecture === 'all' && !host)
  const ownIndexes = indexesFor(stack, { format, architecture })
  // A source that lacks the other architecture gives apt none of its packages.
  const indexes = host && ownIndexes.length === 0 ? indexesFor(stack, { format, architecture: host }) : ownIndexes
  const held = heldOffers(stack, name)
  const isKnown = ({ by }: (typeof held)[number]): boolean => by.format === format && isSolvable(by)
  const own = held.filter(isKnown)
  const isHeld = ({ name, version, architecture, relations }: Related): boolean =>
    own.some(
      ({ by }) =>
        by.name === name &&
        by.version === version &&
        by.relations.buildString === relations.buildString &&
        (by.architecture === architecture || [by.architecture, architecture].includes('all')),
    )
  const listed = indexes.flatMap((index) =>
    opened(index)
      .offersOf(name)
      .filter(({ by }) => !isHeld(by) && isStillListed(by, index, indexes)),
  )
  // A 32-bit package is installed beside the 64-bit ones, and may use their tools and data.
  const isGuest = architecture === 'i386' && !host && !own.some(({ by }) => runsHere(by))
  const isUnknown = isGuest || own.length < held.length
  const all = distinct([...own, ...listed])
  const supply = {
    offers: all.filter(({ by }) => runsHere(by)),
    foreign: all.filter(({ by }) => !runsHere(by)),
    isOpen: true,
  }
  return isUnknown ? supply : { ...supply, isOpen: isOpen(stack, name, format, supply, indexes) }
})
