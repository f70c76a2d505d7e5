// Which headers of a release go into the reading of one package's.
import { basename } from 'node:path'
import { closure, distinct, oncePer } from '@/lib/collections'
import { FACT_VERSIONS, type Build } from '@/lib/facts'
import { contentHash } from '@/lib/facts/fact-set'
import { derived } from '@/lib/memo'
import type { AttributedBuild } from '@/lib/release/attribution'
import { lookup } from '@/lib/release/lookup'
import { gathered, type Stack } from '@/lib/release/stack'
import { type HeaderSummary, isToolchain, reachableHeaders } from './reach'
import { type HeaderLink, isLink } from './tree'

export type HeaderEntry = (HeaderSummary | HeaderLink) & { build: Build }

export const headerEntriesOf = oncePer((build: Build): HeaderEntry[] =>
  build.headers
    .items()
    .map(({ name: path, hash, includes, target }) =>
      target === null
        ? { build, path, hash: hash ?? '', includes: includes.split('\n').filter(Boolean) }
        : { build, path, target },
    ),
)

const offeredBy = oncePer((build: Build) => (isToolchain(headerEntriesOf(build)) ? [] : headerEntriesOf(build)))
const entriesNamed = lookup(
  (_: Stack, build) => offeredBy(build),
  ({ path }) => [basename(path)],
)
const headerLinks = gathered((_, build) => offeredBy(build).filter(isLink))

/** What the reading may reach by its file name, or through a link to a folder. It spares a tree of the whole release. */
function candidatesFor(stack: Stack, build: Build): HeaderEntry[] {
  const serves = (other: Build): boolean =>
    build.architecture === 'all' || ['all', build.architecture].includes(other.architecture)
  const names = (entry: HeaderEntry): string[] =>
    (isLink(entry) ? [entry.target] : entry.includes).map((name) => basename(name))
  const named = (name: string): HeaderEntry[] => entriesNamed(stack, name).filter((each) => serves(each.build))
  const wanted = closure(headerEntriesOf(build).flatMap(names), (name) => named(name).flatMap(names))
  const links = headerLinks(stack).filter((each) => serves(each.build))
  return distinct([...[...wanted].flatMap(named), ...links]).filter((each) => each.build !== build)
}

/** The other packages' headers that a package's reach, and a key of all that its types depend on. */
export const headerContext = derived(
  (stack: Stack, build: AttributedBuild): { reached: HeaderEntry[]; key: string } => {
    const reached = reachableHeaders(headerEntriesOf(build), [candidatesFor(stack, build)])
    const context = reached.map((entry) => [entry.path, isLink(entry) ? entry.target : entry.hash])
    return {
      reached,
      key: contentHash(JSON.stringify([FACT_VERSIONS.types, build.architecture, build.headers.hash, context])),
    }
  },
)
