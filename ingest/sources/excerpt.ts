// The part of an index that decides whether a source's packages can be installed. The index is gone through once for
// its names, and once more for the packages that these lead to, so that it is never held whole.
import { compareText, sortedDistinct, sum } from '@/lib/collections'
import { ecosystemOf } from '@/lib/ecosystems'
import { nameFilter } from '@/lib/facts/name-filter'
import {
  otherLine,
  packExcerpt,
  packOthers,
  type IndexedPackage,
  type KeptIndex,
  type SourceIndex,
} from '@/lib/facts/source-index'
import { isRocmPackage } from '@/lib/rocm/components'
import { packageArchitecture } from '@/lib/ecosystems/architectures'
import type { IndexEntry } from './index-entry'
import type { Listed } from './selection'

export interface IndexTraits {
  format: string
  /** It says itself that it is to be used beside another, or only some of its files are read. */
  isPart?: boolean | undefined
  /** A package stays when a newer one comes. There are too many then to follow those outside ROCm. */
  keepsEveryBuild?: boolean
}

/** A name, with all the versions and architectures that are listed under it. */
interface Name {
  text: string
  listings: number
  source?: Name
  isRocm: boolean
  isNeeded: boolean
  needs?: Set<Name>
  providers?: Set<Name>
}

/** The names furthest from the selection stay unasked past this, and so count as given. */
const MOST_PACKAGES = 30_000
/** Past this, the packages that the selection does not lead to are known by name alone. Debian has 80,000 for each architecture. */
const MOST_OTHERS = 250_000
/** Debian lacks a few percent of the names that its packages ask for, and a suite of updates lacks most. */
const MOST_LACKING = 0.1

const isListed = ({ listings, providers }: Name): boolean => listings > 0 || providers !== undefined

/** No other package answers to it. */
const isExclusive = (name: Name): boolean => [...(name.providers ?? [])].every((each) => each === name)

/** What a dependency on a package's own name can ask of it, besides its version. */
function ownTraits(name: string, relations: IndexedPackage['relations'], format: string): IndexedPackage['relations'] {
  const { provides, multiArch, buildString, buildNumber } = relations
  const { namesIn } = ecosystemOf({ format }).relations
  return { provides: provides?.filter((each) => namesIn(each).includes(name)), multiArch, buildString, buildNumber }
}

export class IndexNames {
  private readonly names = new Map<string, Name>()
  private readonly essential = new Set<Name>()

  private named(text: string): Name {
    let name = this.names.get(text)
    if (!name) {
      // A copy, since a slice would keep the whole chunk that it was cut from.
      name = { text: Buffer.from(text).toString(), listings: 0, isRocm: false, isNeeded: false }
      this.names.set(name.text, name)
    }
    return name
  }

  add(text: string, source: string | null | undefined, listed: Listed): void {
    const name = this.named(text)
    if (name.listings++ === 0) name.isRocm = isRocmPackage(text, source)
    if (source && source !== text) name.source = this.named(source)
    if (listed.isEssential?.()) this.essential.add(name)
    for (const each of listed.provides()) (this.named(each).providers ??= new Set()).add(name)
    for (const each of listed.conditions?.() ?? []) (name.needs ??= new Set()).add(this.named(each))
    for (const need of listed.needs().map((each) => this.named(each))) {
      need.isNeeded = true
      ;(name.needs ??= new Set()).add(need)
    }
  }

  private extent({ format, isPart }: IndexTraits): SourceIndex['extent'] {
    if (isPart) return 'part'
    const { runtimes } = ecosystemOf({ format }).relations
    const needed = [...this.names.values()].filter(({ isNeeded }) => isNeeded)
    const lacking = needed.filter((name) => !isListed(name)).map(({ text }) => text)
    const isDistro =
      runtimes.glibc?.some((each) => isListed(this.named(each))) &&
      Object.values(runtimes).every(([today = '']) => !lacking.includes(today)) &&
      lacking.length <= Math.max(2, MOST_LACKING * needed.length)
    return isDistro ? 'distro' : 'repository'
  }

  /** `reread` gives every package of the index to its argument. */
  async excerpt(
    traits: IndexTraits,
    taken: IndexEntry[],
    reread: (visit: (name: string, listed: Listed) => void) => Promise<void>,
  ): Promise<KeptIndex> {
    const { format, keepsEveryBuild } = traits
    const own = new Set(taken.map(({ name }) => this.named(name)))
    const isFollowed = (name: Name): boolean => !keepsEveryBuild || name.isRocm || own.has(name)
    const runtimes = Object.values(ecosystemOf({ format }).relations.runtimes).flat()
    const rocm = [...this.names.values()].filter(
      ({ isRocm, providers }) => isRocm || (providers !== undefined && [...providers].every((each) => each.isRocm)),
    )
    const wanted = new Set([...runtimes.map((each) => this.named(each)), ...this.essential, ...own, ...rocm])
    const asked = new Set<string>()
    const kept = new Set<Name>()
    let count = 0
    for (const name of wanted) {
      const added = [name, ...(name.providers ?? [])].filter((each) => each.listings > 0 && !kept.has(each))
      const more = sum(added, ({ listings }) => listings)
      if (count + more > MOST_PACKAGES) continue
      count += more
      asked.add(name.text)
      for (const each of added) {
        kept.add(each)
        if (isExclusive(each)) asked.add(each.text)
        if (isFollowed(each)) for (const need of each.needs ?? []) wanted.add(need)
      }
    }

    const files = new Set(keepsEveryBuild ? [] : taken.map(({ file }) => file))
    const records = new Set<string>()
    const others = new Set<string>()
    const keepsOthers = sum([...this.names.values()], ({ listings }) => listings) - count <= MOST_OTHERS
    await reread((text, listed) => {
      const name = this.names.get(text)
      if (!name || !(kept.has(name) || (keepsOthers && isExclusive(name)))) return
      const { file, architecture, dependencies, relations, version } = listed.describe()
      const stated = Object.entries(kept.has(name) ? relations : ownTraits(text, relations, format)).filter(
        ([key, value]) => String(value ?? '') !== '' && !['preDepends', 'replaces'].includes(key),
      )
      const record: IndexedPackage = {
        name: text,
        version,
        architecture: packageArchitecture(architecture),
        dependencies: isFollowed(name) ? dependencies : [],
        relations: Object.fromEntries(stated),
        ...(name.source && { source: name.source.text }),
        ...(file !== undefined && files.has(file) && { isTaken: true }),
        ...(listed.isEssential?.() && { isEssential: true }),
      }
      if (kept.has(name)) records.add(JSON.stringify(record))
      else others.add(otherLine(record))
    })
    const { compare } = ecosystemOf({ format }).versions
    const packages = [...records]
      .sort()
      .map((record) => JSON.parse(record) as IndexedPackage)
      .sort((a, b) => compareText(a.name, b.name) || compare(b.version, a.version))
    const listed = [...this.names.values()].filter(isListed).map(({ text }) => text)
    return {
      format,
      architectures: sortedDistinct(packages.map(({ architecture }) => architecture)).filter((each) => each !== 'all'),
      extent: this.extent(traits),
      names: nameFilter(listed).toString('base64'),
      excerpt: packExcerpt({ asked: [...asked].sort(), packages }),
      ...(others.size > 0 && { others: packOthers([...others]) }),
    }
  }
}
