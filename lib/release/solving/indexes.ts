// What the indexes of a release's sources say of packages that it does not hold.
import { groupBy, oncePer } from '../../collections'
import { ecosystemOf } from '../../ecosystems'
import type { Runtime } from '../../ecosystems/ecosystem'
import type { Offer, Related } from '../../ecosystems/relation'
import { declaredRelations } from '../../facts'
import { mayHoldName } from '../../facts/name-filter'
import { unpackExcerpt, type IndexedPackage, type SourceIndex } from '../../facts/source-index'

export type Listed = Related & Omit<IndexedPackage, 'relations'>

interface OpenIndex {
  offersOf(name: string): (Offer & { by: Listed })[]
  /** Whether `offersOf` gives all that the index has under a name, if only nothing. */
  settles(name: string): boolean
}

export const opened = oncePer((index: SourceIndex): OpenIndex => {
  const excerpt = unpackExcerpt(index)
  const { offersOf } = ecosystemOf(index).relations
  const packages = excerpt.packages.map((each): Listed => ({ ...each, relations: declaredRelations(each.relations) }))
  const offers = groupBy(
    packages.flatMap((by) => offersOf(by).map((offer) => ({ ...offer, by }))),
    ({ name }) => name,
  )
  const asked = new Set(excerpt.asked)
  const filter = Buffer.from(index.names, 'base64')
  return {
    offersOf: (name) => offers.get(name) ?? [],
    settles: (name) => asked.has(name) || !mayHoldName(filter, name),
  }
})

/**
 * The newest version of a package that a release's indexes list, or null if they recorded none. `glibc`, `libstdc++`
 * and `libgcc` stand for whatever the distro calls them, and are always recorded.
 */
export function outsideVersion(
  { indexes = [] }: { indexes?: SourceIndex[] | undefined },
  name: Runtime | (string & {}),
  architecture?: string,
): string | null {
  const found = indexes.flatMap((index) => {
    const { relations, versions } = ecosystemOf(index)
    const names = Object.entries(relations.runtimes).find(([runtime]) => runtime === name)?.[1] ?? [name]
    return names
      .flatMap((each) => opened(index).offersOf(each))
      .filter(({ name, by }) => by.name === name && [architecture ?? by.architecture, 'all'].includes(by.architecture))
      .map(({ by }) => ({ version: by.version, compare: versions.compare }))
  })
  return found.sort((a, b) => a.compare(b.version, a.version))[0]?.version ?? null
}
