// What a source package's migration from one release into another changes there.
import { distinct, groupBy, sortedDistinct } from '../collections'
import { ecosystemOf } from '../ecosystems'
import { isNewer, slotOf } from '../ecosystems/version-order'
import { binaryName, librariesOf, type Build, type Unreadable } from '../facts'
import { depthOf } from '../facts/inherited'
import type { SourceIndex } from '../facts/source-index'
import { packageComponent, sonameStem } from '../rocm/components'
import { whyAbsent, whyPackageAbsent } from './absence'
import { mergedInputs, type Inputs } from './inputs'
import { sourceOf } from './rebuild-order'
import { siblingsListed } from './solving/indexes'
import type { Stack } from './stack'

/** What goes into a release, and the builds of it that go out. */
export interface Change extends Inputs {
  leaving?: Build[]
  /** What comes along that only an index lists. */
  indexes?: SourceIndex[]
}

/** One source package, as it would migrate. Where the other release has dropped it, that is its removal. */
export interface Move extends Change {
  source: string
  leaving: Build[]
  /** Its builds in the release that it comes from, and in the one that it goes into. */
  offered: Build[]
  held: Build[]
}

function stemsOf(build: Build): string[] {
  return librariesOf(build).map((library) => `${library.architecture} ${sonameStem(binaryName(library))}`)
}

/** An archive keeps a binary of an earlier version of its source for as long as something needs it. */
function isLeftOver(build: Build, siblings: Build[]): boolean {
  const { sourceVersionOf, versions } = ecosystemOf(build)
  const own = sourceVersionOf?.(build)
  // Another architecture may only be ahead in building.
  const peers = siblings.filter(
    (each) => each.format === build.format && [each.architecture, 'all'].includes(build.architecture),
  )
  return own !== undefined && peers.some((each) => versions.compare(sourceVersionOf?.(each) ?? own, own) > 0)
}

/** Every source of `from`, and each that it is known to have dropped. An overlay offers only its own, and drops none. */
export function movesBetween(from: Stack, into: Stack): Move[] {
  const { overlay, builds, unreadable, rebuilds } = from.facts
  const offers = groupBy(
    builds.filter(({ id }) => !overlay?.inherited.has(id)),
    sourceOf,
  )
  const holds = groupBy(into.facts.builds, sourceOf)
  const own = { ...from.facts, complete: overlay?.complete ?? from.complete, counterparts: undefined }
  const architectures = new Set(['all', ...builds.map(({ architecture }) => architecture)])
  // The two releases may be selected in different ways.
  const isAbsent = (old: Build): boolean =>
    whyAbsent(own) === 'absent' && architectures.has(old.architecture) && whyPackageAbsent(own, old) === 'absent'

  const moveOf = (source: string): Move => {
    const stored: Build[] = offers.get(source) ?? []
    const offered = stored.filter((build) => !isLeftOver(build, stored))
    const held: Build[] = holds.get(source) ?? []
    const arriving = offered.filter(({ id }) => !held.some((old) => old.id === id))
    const unmatched = held.filter((old) => !offered.some((build) => slotOf(build) === slotOf(old)))
    // A partial release shows that a binary is no longer built only by holding its successor, or it as a leftover.
    const stems = offered.flatMap(stemsOf)
    const isSucceeded = (old: Build): boolean =>
      stored.some((build) => slotOf(build) === slotOf(old)) || stemsOf(old).some((stem) => stems.includes(stem))
    const leaving = unmatched.filter((old) => isAbsent(old) || isSucceeded(old))
    const unsure = unmatched.filter((old) => !leaving.includes(old))
    const componentIn = (name: string, of: string | null): string => packageComponent(name, of, from.componentNames)
    const components = [...offered, ...held].map(({ name, manifest }) => componentIn(name, manifest.source))
    const mayBeOwn = ({ name }: Unreadable): boolean =>
      unsure.length > 0 ||
      [...offered, ...held].some((each) => each.name === name) ||
      components.includes(componentIn(name, null))
    const reason = 'the other release does not show whether its source still builds it, so it stays'
    const inputs = {
      builds: arriving,
      unreadable: unreadable.filter(mayBeOwn),
      rebuilds: rebuilds.filter(({ component }) => arriving.length > 0 && components.includes(component)),
      passedOver: unsure.map(({ name }) => ({ file: name, reason })),
    }
    const indexes = (from.indexes ?? []).flatMap((index) =>
      depthOf(index.source) === 0 ? siblingsListed(index, source, arriving) : [],
    )
    return { ...mergedInputs([inputs]), indexes, source, leaving, offered, held }
  }
  const dropped = overlay ? [] : [...holds].filter(([, held]) => held.every(isAbsent)).map(([source]) => source)
  return sortedDistinct([...offers.keys(), ...dropped]).map(moveOf)
}

/** A package that moves back to an older version is no migration. */
export function isOlder({ builds, held }: Move): boolean {
  return builds.some((build) => held.some((old) => slotOf(old) === slotOf(build) && isNewer(old, build)))
}

export function changesAnything({ builds, leaving }: Move): boolean {
  return builds.length + leaving.length > 0
}

/** Of two builds of one package, the later change's counts. */
export function combined(changes: Change[]): Change {
  const inputs = mergedInputs(changes)
  const leaving = new Set<Build>()
  const builds = new Map<string, Build>()
  for (const change of changes) {
    for (const build of change.builds) builds.set(slotOf(build), build)
    for (const build of change.leaving ?? []) leaving.add(build)
  }
  return {
    ...inputs,
    builds: [...builds.values()].filter((build) => !leaving.has(build)),
    unreadable: distinct(inputs.unreadable),
    leaving: [...leaving],
    indexes: changes.flatMap(({ indexes = [] }) => indexes),
  }
}
