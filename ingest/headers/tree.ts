import { posix } from 'node:path'
import { byPath, compareText, distinct, groupBy } from '@/lib/collections'
import { includeName, includeRoot, isPlainPath } from '@/lib/facts/header-paths'

/** A symbolic link to a header or to a folder of them. */
export interface HeaderLink {
  path: string
  target: string
}

export function isLink(entry: { path: string }): entry is HeaderLink {
  return 'target' in entry
}

/** A path at which a file can be included. */
export interface Place<File> {
  path: string
  file: File
  /** The links that lead from the path to the file. */
  links: HeaderLink[]
  own: boolean
}

/** A link to a folder above itself would give paths without end. */
const LINK_DEPTH = 3
const MOST_PLACES = 200_000

/** The headers of one package among those of its release, as they would lie once installed. */
export class HeaderTree<File extends { path: string }> {
  readonly places = new Map<string, Place<File>>()
  /** The package's own come first. */
  readonly roots: string[]
  private readonly byFileName: Map<string, Place<File>[]>

  /** Of two files at one path, the earlier stands. */
  constructor(own: readonly (File | HeaderLink)[], others: readonly (File | HeaderLink)[]) {
    const owned = new Set(own)
    const entries = [...own.toSorted(byPath), ...others.toSorted(byPath)].filter(({ path }) => isPlainPath(path))
    for (const entry of entries) {
      if (!isLink(entry)) this.add({ path: entry.path, file: entry, links: [], own: owned.has(entry) })
    }
    const links = groupBy(entries.filter(isLink), ({ path, target }) =>
      posix.resolve('/', posix.dirname(path), target).slice(1),
    )
    let fresh = [...this.places.values()]
    for (let depth = 0; depth < LINK_DEPTH; depth++) fresh = fresh.flatMap((place) => this.addAliases(place, links))

    const places = [...this.places.values()]
    const rootsOf = (some: Place<File>[]): string[] =>
      distinct(some.map(({ path }) => includeRoot(path))).sort(
        (a, b) => a.split('/').length - b.split('/').length || compareText(a, b),
      )
    this.roots = distinct([...rootsOf(places.filter((place) => place.own)), ...rootsOf(places)])
    this.byFileName = groupBy(places, ({ path }) => posix.basename(path))
  }

  private add(place: Place<File>): boolean {
    if (this.places.has(place.path) || (place.links.length > 0 && this.places.size >= MOST_PLACES)) return false
    this.places.set(place.path, place)
    return true
  }

  private addAliases(place: Place<File>, links: Map<string, HeaderLink[]>): Place<File>[] {
    const { path } = place
    const aliases: Place<File>[] = []
    for (let end = 0; (end = `${path}/`.indexOf('/', end + 1)) >= 0;) {
      for (const link of links.get(path.slice(0, end)) ?? []) {
        if (this.places.size >= MOST_PLACES || place.links.includes(link)) continue
        const alias = { ...place, path: link.path + path.slice(end), links: [...place.links, link] }
        if (this.add(alias)) aliases.push(alias)
      }
    }
    return aliases
  }

  /** What `#include <name>` in the file at `from` finds in the release. */
  resolve(from: string, name: string): Place<File> | undefined {
    return this.onSearchPath(from, name) ?? this.inSubfolder(name)
  }

  onSearchPath(from: string, name: string): Place<File> | undefined {
    for (const folder of [posix.dirname(from), ...this.roots]) {
      const place = this.places.get(posix.join(folder, name))
      if (place) return place
    }
    return undefined
  }

  /**
   * CMake's targets add folders such as `include/hsa`, so that `hsa.h` is found. Another package's header counts only
   * where it bears its folder's name, since anyone may have a `config.h`.
   */
  inSubfolder(name: string): Place<File> | undefined {
    return this.byFileName.get(posix.basename(name))?.find(({ path, own }) => {
      const folder = includeName(path).slice(0, -name.length - 1)
      return folder !== '' && path.endsWith(`/${name}`) && (own || name.includes(folder))
    })
  }
}
