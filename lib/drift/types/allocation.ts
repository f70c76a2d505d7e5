import { closure } from '../../collections'
import type { Step } from './fit'
import type { Graph, Node } from './graph'
import { wordsOf } from './names'
import { SIZE_USES, type SizeUse } from './uses'

/** How the value at some point of a walk from an export came to be there. */
interface Holding {
  /** Whose memory it is in. */
  owner: 'caller' | 'library'
  how:
    'value' | 'returned' | 'array' | 'sized' | 'pointer' | 'const pointer' | 'embedded' | 'displacing' | 'constructed'
  /** The innermost function on the way is one that the library calls. */
  inCallback: boolean
  /** The library gave the caller this pointer to keep. */
  given: boolean
  /** It is only a method's `this`. */
  isThis?: boolean
}

const other = (owner: Holding['owner']): Holding['owner'] => (owner === 'caller' ? 'library' : 'caller')

function follow(holding: Holding, step: Step): Holding {
  const { owner, how, inCallback } = holding
  // Whoever supplies a function pointer is called by the other.
  if (step === 'parameter') return { owner: other(owner), how: 'value', inCallback: owner === 'caller', given: false }
  if (step === 'result') return { owner, how: 'returned', inCallback: owner === 'caller', given: owner === 'library' }
  if (step === 'array') return { ...holding, how: 'array', given: false }
  if (step === 'sized') return owner === 'caller' ? { ...holding, how: 'sized' } : holding
  // A pointer to a pointer that may be written is where the callee leaves memory of its own.
  const isOutput = how === 'pointer' && owner === (inCallback ? 'library' : 'caller')
  const given = step === 'pointer' && (isOutput ? !inCallback : how === 'returned' && holding.given)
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
  const queue = [...graph.exports, graph.root].map((node): [Node, Holding] => [node, start])
  for (const [node, holding] of queue) {
    const isGiven = given.has(node)
    for (const { to, steps, fate, constructs, isThis } of node.edges) {
      let from = holding
      if (node.record) {
        const displaces = fate && node.record.displaces(fate, sizeUse(holding, isGiven))
        const owner = isGiven || !fate ? 'library' : holding.owner
        from = { ...holding, owner, how: displaces ? 'displacing' : 'embedded', given: false }
      }
      const next: Holding = { ...steps.reduce(follow, from), isThis, ...(constructs && { how: 'constructed' }) }
      const holdings = seen.get(to) ?? new Map<string, Holding>()
      const key = [next.owner, next.how, next.inCallback, next.given, isThis].join()
      if (!holdings.has(key)) queue.push([to, next])
      seen.set(to, holdings.set(key, next))
    }
  }
  return seen
}

/** Whether an interface is the callers' although the library hands it out too: they register it, or it has no factory. */
function isPluggedIn({ record, users }: Node): boolean {
  if (!record?.before.abstract) return false
  const calls = [...users].filter(({ symbol, name }) => symbol && !name.startsWith(`${record.before.name}::`))
  const has = (verb: RegExp, { name }: Node): boolean => wordsOf(name).some((word) => verb.test(word))
  return (
    calls.some((call) => has(/^(register|install|subscribe)$/, call)) ||
    (calls.length === 2 && [/^set$/, /^get$/].every((verb) => calls.some((call) => has(verb, call))))
  )
}

/** Whether a struct is handed out as a constant, and taken only by queries. Callers copy one that other exports take, as with defaults. */
function isOnlyAskedAbout(node: Node): boolean {
  const ways = [...node.users].flatMap(({ name, symbol, edges }) =>
    edges.filter(({ to }) => to === node).map(({ steps }) => ({ name, way: symbol && steps.join() })),
  )
  const taken = ways.filter(({ way }) => way !== 'result,const pointer')
  return (
    taken.length < ways.length &&
    taken.length > 0 &&
    taken.every(({ name, way }) => way === 'parameter,const pointer' && /get_?(info|attr|name)/i.test(name))
  )
}

/**
 * The ways in which an old binary may rely on each type's size. Where the library hands out pointers to a
 * struct, as `hsa_queue_create` does, the pointers that it takes are held to be those. So is a struct that starts with
 * such a one, as `amd_queue_t` does, if it is not among those that are `sure` to pass.
 */
export function sizeUses(graph: Graph, sure: ReadonlySet<Node>): Map<Node, SizeUse[]> {
  const isGiven = (holdings: Map<string, Holding>): boolean =>
    [...holdings.values()].some(({ how, given }) => given && how === 'pointer')
  const given = new Set(
    [...walk(graph, new Set())]
      .filter(([node, holdings]) => isGiven(holdings) || isOnlyAskedAbout(node))
      .map(([node]) => node),
  )
  const extendsGiven = ({ edges }: Node): boolean =>
    edges.some(({ to, steps, fate }) => given.has(to) && steps.length === 0 && fate?.before.bitOffset === 0)
  for (const node of graph.nodes) if (!sure.has(node) && extendsGiven(node)) given.add(node)
  const isTaken = ({ owner, how, isThis }: Holding): boolean => owner === 'caller' && how.endsWith('pointer') && !isThis
  const found = new Map<Node, Set<SizeUse>>()
  for (const [node, holdings] of walk(graph, given)) {
    const all = [...holdings.values()]
    found.set(node, new Set(all.map((holding) => sizeUse(holding, given.has(node)))))
    if (node.record?.before.stepped) found.get(node)?.add('array')
    if (all.some(isTaken)) found.get(node)?.add('taken')
    if (all.some(isTaken) && isPluggedIn(node)) found.get(node)?.delete('library')
    if (all.some((holding) => isTaken(holding) && holding.how === 'pointer') && !given.has(node))
      found.get(node)?.add('filled')
  }
  // Whoever implements an interface implements its bases.
  const basesOf = ({ record, edges }: Node): Node[] =>
    record?.before.abstract
      ? edges.flatMap(({ to, fate }) => (fate?.before.base && to.record?.before.abstract ? to : []))
      : []
  for (const [node, uses] of found) {
    const inherited = (['taken', 'library'] as const).filter((use) => uses.has(use))
    for (const base of closure(basesOf(node), basesOf)) for (const use of inherited) found.get(base)?.add(use)
  }
  return new Map([...found].map(([node, uses]) => [node, SIZE_USES.filter((use) => uses.has(use))]))
}
