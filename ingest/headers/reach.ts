import { byPath, compareText } from '@/lib/collections'
import { includeName } from '@/lib/facts/header-paths'
import { type HeaderLink, HeaderTree, isLink } from './tree'

/** What is kept of a header to tell, without its text, whether it must be parsed again. */
export interface HeaderSummary {
  path: string
  includes: string[]
  hash: string
}

/** A package with one of these is a libc, a compiler or the kernel's headers, for which the machine's stand. */
const TOOLCHAIN = new Set(['stdio.h', 'stddef.h', 'linux/types.h'])

export function isToolchain(entries: readonly { path: string }[]): boolean {
  return entries.some(({ path }) => TOOLCHAIN.has(includeName(path)))
}

/**
 * The headers and links of other packages that one package's headers can reach, sorted by path. They are the very
 * objects passed in, and depend neither on the order of the packages nor on headers out of reach.
 */
export function reachableHeaders<Entry extends HeaderSummary | HeaderLink>(
  own: readonly (HeaderSummary | HeaderLink)[],
  otherPackages: readonly (readonly Entry[])[],
): Entry[] {
  const content = (entry: HeaderSummary | HeaderLink): string => (isLink(entry) ? entry.target : entry.hash)
  const others = otherPackages
    .filter((entries) => !isToolchain(entries))
    .flat()
    .sort((a, b) => byPath(a, b) || compareText(content(a), content(b)))
  const tree = new HeaderTree<HeaderSummary>(own, others)
  const reached = new Set([...tree.places.values()].filter((place) => place.own && place.links.length === 0))
  for (const { path, file } of reached) {
    for (const name of file.includes) {
      const place = tree.resolve(path, name)
      if (place) reached.add(place)
    }
  }
  const used = new Set([...reached].flatMap(({ file, links }) => [file, ...links]))
  return others.filter((entry) => used.has(entry))
}
