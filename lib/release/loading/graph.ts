// The one graph of what loads what. The checks, the pages and the doctor all read it.
import { distinct } from '../../collections'
import { derived } from '../../memo'
import { isMember, type Consumer, type Member } from '../binaries'
import type { Stack } from '../stack'
import { edgesFrom, edgeTo, type Edge } from './edges'
import { runpathOf, searchFor } from './loader'

/** What loading one binary brings into a process, nearest first. */
export interface Load {
  /** The edges of the binaries that ld.so itself reaches. */
  steps: Edge[]
  /** Those, and the edges of all `libraries`. */
  edges: Edge[]
  /** The libraries whose symbols it can bind to, also if they lie where the loader does not look. */
  linked: Member[]
  /** Those, and what is opened. */
  libraries: Member[]
  /** Who asked for whom, from the binary to itself and to each library. */
  chains: Map<Consumer, Consumer[]>
}

/** Breadth first, as ld.so goes. A name that is loaded already is not searched for again, and RPATHs are inherited. */
export const loadOf = derived((stack: Stack, root: Consumer): Load => {
  const loaded = new Map<string, Member>(isMember(root) && root.build.installation ? [[root.name, root]] : [])
  const chains = new Map<Consumer, Consumer[]>()
  const edges: Edge[] = []

  function visit(asker: Consumer, above: Consumer[]): void {
    const chain = [...above, asker]
    const inherits = above.some((each) => runpathOf(stack, each).length > 0)
    chains.set(asker, chain)
    for (const edge of edgesFrom(stack, asker)) {
      const alone = edge.isFound ? edge.library : undefined
      const found = loaded.get(edge.name) ?? (inherits ? searchFor(stack, edge.name, chain) : alone)
      edges.push(found === alone ? edge : edgeTo(stack, edge, found))
      if (!found || edge.kind !== 'linked') continue
      for (const name of [edge.name, found.name]) if (!loaded.has(name)) loaded.set(name, found)
    }
  }

  function follow(isFollowed: (edge: Edge) => boolean): Member[] {
    for (const edge of edges)
      if (edge.library && !chains.has(edge.library) && isFollowed(edge))
        visit(edge.library, chains.get(edge.asker) ?? [])
    return [...chains.keys()].slice(1) as Member[]
  }

  visit(root, [])
  follow(({ kind, isFound }) => kind === 'linked' && isFound)
  const steps = [...edges]
  const linked = follow(({ kind }) => kind === 'linked')
  const libraries = follow(({ kind }) => kind !== 'optional')
  return { steps, edges, linked, libraries, chains }
})

/** The libraries of the release that a binary loads itself. */
export function directDependencies(stack: Stack, consumer: Consumer): Member[] {
  const loaded = edgesFrom(stack, consumer).flatMap(({ kind, library }) => (kind !== 'optional' && library) || [])
  return distinct(loaded).filter((library) => library !== consumer)
}
