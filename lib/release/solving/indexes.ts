// What the indexes of a release's sources say of packages that it does not hold.
import { closure, distinct, groupBy, oncePer, oncePerText } from '../../collections'
import { ecosystemOf } from '../../ecosystems'
import type { Runtime } from '../../ecosystems/ecosystem'
import type { Offer, Related } from '../../ecosystems/relation'
import { declaredRelations, type Build } from '../../facts'
import { mayHoldName, nameFilter } from '../../facts/name-filter'
import { othersIn, packExcerpt, unpackExcerpt, type IndexedPackage, type SourceIndex } from '../../facts/source-index'

export type Listed = Related & Omit<IndexedPackage, 'relations'>

interface OpenIndex {
  offersOf(name: string): (Offer & { by: Listed })[]
  /** Whether `offersOf` gives all that the index has under a name, if only nothing. */
  settles(name: string): boolean
  essential: string[]
}

export const opened = oncePer((index: SourceIndex): OpenIndex => {
  const { asked, packages } = unpackExcerpt(index)
  const offersIn = (some: IndexedPackage[]): (Offer & { by: Listed })[] =>
    some.flatMap((each) => {
      const by: Listed = { ...each, relations: declaredRelations(each.relations) }
      return ecosystemOf(index)
        .relations.offersOf(by)
        .map((offer) => ({ ...offer, by }))
    })
  const offers = groupBy(offersIn(packages), ({ name }) => name)
  const isAsked = new Set(asked)
  const filter = Buffer.from(index.names, 'base64')
  const isSettled = (name: string): boolean => isAsked.has(name) || !mayHoldName(filter, name)
  const othersNamed = othersIn(index)
  const otherOffers = oncePerText((name) => (isSettled(name) ? [] : offersIn(othersNamed(name))))
  return {
    offersOf: (name) => offers.get(name) ?? otherOffers(name),
    settles: (name) => isSettled(name) || otherOffers(name).length > 0,
    essential: distinct(packages.flatMap(({ name, isEssential }) => (isEssential ? name : []))),
  }
})

/** What an index lists of one source package for these builds of it to depend on, where the selection leaves that out. */
export function siblingsListed(index: SourceIndex, source: string, builds: Build[]): SourceIndex[] {
  const { namesIn } = ecosystemOf(index).relations
  const neededBy = (dependencies: string[]): Listed[] =>
    dependencies
      .flatMap(namesIn)
      .flatMap((name) => opened(index).offersOf(name))
      .flatMap(({ by }) => (!by.isTaken && (by.source ?? by.name) === source ? by : []))
  const direct = neededBy(builds.flatMap(({ manifest }) => manifest.dependencies))
  const packages = [...closure(direct, ({ dependencies }) => neededBy(dependencies))]
  if (packages.length === 0) return []
  const names = nameFilter([]).toString('base64')
  return [{ ...index, extent: 'repository', names, excerpt: packExcerpt({ asked: [], packages }), others: undefined }]
}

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
