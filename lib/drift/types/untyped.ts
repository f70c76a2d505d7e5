// Types that programs and the library share although no export takes them by type.
import { closure, groupBy } from '../../collections'
import type { CType, RecordDeclaration } from '../../facts/declarations'
import { type Linked, type Scope, type Sides, type Tag } from '../../release/headers/scope'
import type { Audience } from './audience'
import type { Graph, Node } from './graph'
import { isHook, wordsOf } from './names'

/** What the library writes and callers only read. */
const REPORTED = /record|trace|prof|callback|event|activity|api_data/i

/** Whether a struct is mostly pointers to functions, or holds such structs. */
function isTable(scope: Scope, record: RecordDeclaration, depth = 0): boolean {
  const slots = record.fields.filter(({ type }) => {
    const outer = scope.shape(type)
    const inner = outer.is === 'pointer' ? scope.shape(outer.to) : outer
    return (
      scope.isSlot(type) || (depth === 0 && !record.hasMethods && inner.is === 'record' && isTable(scope, inner.tag, 1))
    )
  })
  const isNamed = wordsOf(scope.knownAs(record)).some((word) => /^(table|dispatch|vtable|vtbl|ops|api|pfn)$/.test(word))
  return slots.length >= (isNamed ? 1 : Math.max(2, record.fields.length / 2))
}

function tagsIn(scope: Scope, type: CType, depth = 0): Tag[] {
  const shape = scope.shape(type)
  const inner = (other: CType): Tag[] => (depth < 6 ? tagsIn(scope, other, depth + 1) : [])
  if ('tag' in shape) return [shape.tag]
  if (shape.is === 'pointer' || shape.is === 'array') return inner(shape.is === 'array' ? shape.of : shape.to)
  return shape.is === 'function'
    ? [shape.signature.returns, ...shape.signature.parameters.map(({ type }) => type)].flatMap(inner)
    : []
}

/** The type of this name in the new headers, unless a macro gives the name to another there. */
function namesake({ before, after }: Sides, tag: Tag): Tag | undefined {
  const name = before.knownAs(tag)
  const shape = after.shape(after.typedefs.has(name) ? name : { tag: tag.name })
  return 'tag' in shape && shape.tag.kind === tag.kind && !after.sources.has(name) ? shape.tag : undefined
}

/** Adds the public enums, tables and structs that the graph lacks. Gives those that may never reach the library. */
export function addUntyped(
  graph: Graph,
  sides: Sides,
  audience: Audience,
  isSetAside: (declaration: Linked) => boolean,
): Node[] {
  const scope = sides.before
  const inFields = (tag: Tag): Tag[] =>
    tag.kind === 'record' ? tag.fields.flatMap(({ type }) => tagsIn(scope, type)) : []
  // A function that kept its old symbol beside a new one keeps its old types too.
  const typed = closure(
    scope.declarations.flatMap((each) => (each.kind === 'function' && isSetAside(each) ? tagsIn(scope, each) : [])),
    inFields,
  )
  const isKernels = (tag: Tag): boolean =>
    tag.kind === 'record' && tag.fields.some(({ type }) => typeof type === 'string' && /^__[us]\d+$/.test(type))
  const loose = [...scope.tags.values()].filter(
    (tag) =>
      !graph.nodeOf(tag) &&
      !typed.has(tag) &&
      tag.size !== null &&
      !/[.{]/.test(tag.name) &&
      audience.isPublic(tag) &&
      !isKernels(tag),
  )
  const held = new Set(loose.flatMap((tag) => [...closure(inFields(tag), inFields)].filter((other) => other !== tag)))
  const carriers = graph.nodes.filter(({ channels }) => channels.length > 0)
  const byName = groupBy(graph.nodes, ({ name }) => name.slice(name.lastIndexOf(':') + 1))
  const likely = carriers.filter(({ channels }) => channels.some(({ isLikely }) => isLikely))
  const carriersFor = (subject: string): Node[] => {
    const selector = scope.enumOf.get(subject)
    const nodes = selector ? [...(graph.nodeOf(selector)?.users ?? [])] : (byName.get(subject) ?? [])
    return nodes.flatMap((node) =>
      node.channels.length > 0
        ? node
        : node.edges.map(({ to }) => to).filter((to) => to.kind === 'callback' && likely.includes(to)),
    )
  }

  const unsure: Node[] = []
  for (const before of loose) {
    const after = namesake(sides, before)
    if (!after) continue
    const named = before.kind === 'record' ? (before.namedBy ?? []).flatMap(carriersFor) : []
    const isInterface = audience.isInterface(before.header)
    if (before.kind === 'enum' || isTable(scope, before)) {
      if (isInterface || before.kind === 'record') graph.addRoot(before, after, 'library')
    } else if (before.abstract && isInterface && likely.length > 0) {
      graph.addRoot(before, after, isHook(before.name) ? 'caller' : 'library')
    } else if (named.length > 0) {
      for (const node of named) {
        const best = node.channels.filter(({ isLikely }) => isLikely)
        graph.carry(
          node,
          (best.length > 0 ? best : node.channels).map(({ steps }) => steps),
          before,
          after,
        )
      }
    } else if (isInterface && !before.hasMethods && !held.has(before)) {
      const isReported = REPORTED.test(`${before.header.replace(/.*\//, '')} ${scope.knownAs(before)}`)
      const near = likely.filter(({ header }) => header === before.header)
      const ways = near.length > 0 ? near : before.namedBy || isReported ? carriers : likely
      if (ways.length === 0) continue
      const fromCaller = ({ kind, channels }: Node): boolean =>
        kind === 'function' &&
        channels.some(
          ({ steps, isLikely }) => steps.length === 2 && steps[0] === 'parameter' && (isLikely || near.length === 0),
        )
      const fromLibrary = (node: Node): boolean =>
        !fromCaller(node) || node.channels.some(({ steps }) => steps.length > 2)
      const isLibrarys = isReported ? ways.some(fromLibrary) : !ways.some(fromCaller)
      const node = graph.addRoot(before, after, isLibrarys ? 'library' : 'caller')
      if (near.length === 0 && !before.namedBy && !isReported) unsure.push(node)
    }
  }
  return unsure
}
