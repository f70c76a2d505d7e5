// The part of an index that decides whether a source's packages can be installed. The index is gone through once for
// its names, and once more for the packages that these lead to, so that it is never held whole.
import { compareText, sortedDistinct } from '@/lib/collections'
import { ecosystemOf } from '@/lib/ecosystems'
import { nameFilter } from '@/lib/facts/name-filter'
import { packExcerpt, type IndexedPackage, type SourceIndex } from '@/lib/facts/source-index'
import { isRocmPackage } from '@/lib/rocm/components'
import { packageArchitecture } from '@/lib/ecosystems/architectures'
import type { IndexEntry } from './index-entry'
import type { Listed } from './selection'

export type KeptIndex = Omit<SourceIndex, 'source'>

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
  isRocm: boolean
  isNeeded: boolean
  needs?: Set<Name>
  providers?: Set<Name>
}

/** The names furthest from the selection stay unasked past this, and so count as given. */
const MOST_PACKAGES = 30_000
/** Debian lacks a few percent of the names that its packages ask for, and a suite of updates lacks most. */
const MOST_LACKING = 0.1

const isListed = ({ listings, providers }: Name): boolean => listings > 0 || providers !== undefined

export class IndexNames {
  private readonly names = new Map<string, Name>()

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
    const wanted = new Set([...runtimes.map((each) => this.named(each)), ...own, ...rocm])
    const asked: string[] = []
    const kept = new Set<Name>()
    let count = 0
    for (const name of wanted) {
      const added = [name, ...(name.providers ?? [])].filter((each) => each.listings > 0 && !kept.has(each))
      const more = added.reduce((sum, { listings }) => sum + listings, 0)
      if (count + more > MOST_PACKAGES) continue
      count += more
      asked.push(name.text)
      for (const each of added) {
        kept.add(each)
        if (isFollowed(each)) for (const need of each.needs ?? []) wanted.add(need)
      }
    }

    const files = new Set(keepsEveryBuild ? [] : taken.map(({ file }) => file))
    const records = new Set<string>()
    await reread((text, listed) => {
      const name = this.names.get(text)
      if (!name || !kept.has(name)) return
      const { file, architecture, dependencies, relations, version } = listed.describe()
      const stated = Object.entries(relations).filter(
        ([key, value]) => value !== null && String(value) !== '' && !['preDepends', 'replaces'].includes(key),
      )
      const record: IndexedPackage = {
        name: text,
        version,
        architecture: packageArchitecture(architecture),
        dependencies: isFollowed(name) ? dependencies : [],
        relations: Object.fromEntries(stated),
        ...(file !== undefined && files.has(file) && { isTaken: true }),
      }
      records.add(JSON.stringify(record))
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
      excerpt: packExcerpt({ asked: asked.sort(), packages }),
    }
  }
}
