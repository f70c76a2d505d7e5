import { posix } from 'node:path'
import type { Build, Library } from '@/lib/abi/facts'
import { compareText } from '@/lib/collections'

/** As many as Linux follows. */
const LONGEST_CHAIN = 40

/** The other names under which libraries load. `links` maps the path of each link to that of its target. */
export function libraryLinks(links: Map<string, string>, libraries: Library[]): Build['links'] {
  const byPath = new Map(libraries.map((library) => [library.path, library]))
  const found = new Map<string, Build['links'][number]>()
  for (const path of links.keys()) {
    const library = byPath.get(follow(path, links))
    const name = posix.basename(path)
    if (!library || name === library.soname || name === posix.basename(library.path)) continue
    found.set(`${name}/${library.path}`, { name, library: library.path })
  }
  return [...found].sort(([a], [b]) => compareText(a, b)).map(([, link]) => link)
}

function follow(start: string, links: Map<string, string>): string {
  let path = start
  for (let step = 0; step < LONGEST_CHAIN && links.has(path); step++) path = links.get(path) ?? path
  return path
}
