import type { Step } from './fit'
import type { Graph, Node } from './graph'
import { SIZE_USES, type SizeUse } from './records'

/** How the value at some point of a walk from an export came to be there. */
interface Holding {
  /** Whose memory it is in. */
  owner: 'caller' | 'library'
  how: 'value' | 'array' | 'pointer' | 'const pointer' | 'embedded' | 'displacing' | 'constructed'
  /** The innermost function on the way is one that the library calls. */
  inCallback: boolean
  /** The library gave the caller this pointer to keep. */
  given: boolean
}

const other = (owner: Holding['owner']): Holding['owner'] => (owner === 'caller' ? 'library' : 'caller')

function follow(holding: Holding, step: Step): Holding {
  const { owner, how, inCallback } = holding
  // Whoever supplies a function pointer is called by the other.
  if (step === 'parameter') return { owner: other(owner), how: 'value', inCallback: owner === 'caller', given: false }
  if (step === 'result') return { owner, how: 'value', inCallback: owner === 'caller', given: owner === 'library' }
  if (step === 'array') return { ...holding, how: 'array', given: false }
  // A pointer to a pointer that may be written is where the callee leaves memory of its own.
  const isOutput = how === 'pointer' && owner === (inCallback ? 'library' : 'caller')
  const given = step === 'pointer' && (isOutput ? !inCallback : how === 'value' && holding.given)
  return { owner: isOutput ? other(owner) : owner, how: step, inCallback, given }
}

function sizeUse({ owner, how }: Holding, isGiven: boolean): SizeUse {
  if (how === 'constructed') return 'caller'
  if (how !== 'pointer' && how !== 'const pointer') return how
  return owner === 'caller' && !isGiven ? 'caller' : 'library'
}

function walk(graph: Graph, given: ReadonlySet<Node>): Map<Node, Map<string, Holding>> {
  const seen = new Map<Node, Map<string, Holding>>()
  const start: Holding = { owner: 'library', how: 'value', inCallback: false, given: false }
  const queue = graph.exports.map((node): [Node, Holding] => [node, start])
  for (const [node, holding] of queue) {
    const isGiven = given.has(node)
    for (const { to, steps, fate, constructs } of node.edges) {
      let from = holding
      if (node.record) {
        const displaces = fate && node.record.displaces(fate, sizeUse(holding, isGiven))
        const owner = isGiven || !fate ? 'library' : holding.owner
        from = { ...holding, owner, how: displaces ? 'displacing' : 'embedded', given: false }
      }
      const next: Holding = { ...steps.reduce(follow, from), ...(constructs && { how: 'constructed' }) }
      const holdings = seen.get(to) ?? new Map<string, Holding>()
      const key = [next.owner, next.how, next.inCallback, next.given].join()
      if (!holdings.has(key)) queue.push([to, next])
      seen.set(to, holdings.set(key, next))
    }
  }
  return seen
}

/**
 * The ways in which an old binary may rely on each type's size. Where the library hands out pointers to a
 * struct, as `hsa_queue_create` does, the pointers that it takes are held to be those.
 */
export function sizeUses(graph: Graph): Map<Node, SizeUse[]> {
  const isGiven = (holdings: Map<string, Holding>): boolean =>
    [...holdings.values()].some(({ how, given }) => given && how === 'pointer')
  const given = new Set([...walk(graph, new Set())].filter(([, holdings]) => isGiven(holdings)).map(([node]) => node))
  return new Map(
    [...walk(graph, given)].map(([node, holdings]) => {
      const uses = new Set([...holdings.values()].map((holding) => sizeUse(holding, given.has(node))))
      return [node, SIZE_USES.filter((use) => uses.has(use))]
    }),
  )
}
