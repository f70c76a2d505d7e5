// Types that programs and the library share although no export takes them by type.
import { closure, groupBy } from '../../collections'
import { lastPart } from '../../facts/cxx-names'
import type { CType, RecordDeclaration } from '../../facts/declarations'
import { DEEPEST, type Linked, type Scope, type Sides, type Tag } from '../../release/headers/scope'
import type { Audience } from './audience'
import type { Channel } from './channels'
import type { Step } from './fit'
import type { Graph, Node } from './graph'
import { isHook, tellsExtent, wordsOf } from './names'

/** What the library writes and callers only read. */
const REPORTED = /record|trace|prof|callback|event|activity|api_data/i

const QUERY = /info|query|attribute|property/i
const isOpen = ({ fields, virtuals }: RecordDeclaration): boolean => !virtuals && fields.every((each) => !each.private)
const EDITION = /version|major|minor|revision|(^|_)(abi|rev|ver)(_|$)/i
const SENDS = /^(submit|send|post|write|push|enqueue)$/
const TABLE = /^(table|dispatch|vtable|vtbl|ops|api|pfn|callbacks|funcs|functions|hooks)$/

/** Whether a struct is mostly pointers to functions, or holds such structs. One is enough where its name says so. */
function isTable(scope: Scope, record: RecordDeclaration, outer?: { isNamed: boolean }): boolean {
  const isNamed = outer?.isNamed || wordsOf(scope.knownAs(record)).some((word) => TABLE.test(word))
  const slots = record.fields.filter(({ name, type }) => {
    const shape = scope.shape(type)
    const inner = shape.is === 'pointer' ? scope.shape(shape.to) : shape
    if (inner.is === 'void') return isNamed && wordsOf(name).some((word) => /^(p?fn|func)$/.test(word))
    return (
      scope.isSlot(type) ||
      (!outer && !record.hasMethods && inner.is === 'record' && isTable(scope, inner.tag, { isNamed }))
    )
  })
  return slots.length >= (isNamed ? 1 : Math.max(2, record.fields.length / 2))
}

/** Whether a callback's one `void*` is the state that its caller registers with it, as with `hsa_iterate_agents`. */
function passesOwnState(node: Node): boolean {
  // What is sent comes before the callback that gets it back, and a caller's state after.
  if (node.channels[0]?.steps.length === 2 && wordsOf(node.name).some((word) => SENDS.test(word))) return false
  const direct = ({ channels }: Node, depth: number): Channel[] =>
    channels.filter(({ steps, isLikely }) => isLikely && steps.length === depth && steps.at(-1) === 'pointer')
  const callbacks = [node, ...node.edges.map(({ to }) => to)].filter(({ kind }) => kind === 'callback')
  const given = (node.kind === 'callback' ? [...node.users] : [node]).flatMap((each) =>
    each.kind === 'function' ? direct(each, 2) : [],
  )
  const returned = [...callbacks.flatMap((each) => direct(each, 3)), ...direct(node, 4)]
  const isBoth = ({ name }: Channel): boolean =>
    [given, returned].every((some) => some.some((one) => one.name === name))
  return node.channels.every((channel) => !channel.isLikely || isBoth(channel))
}

/** Whether a function gets the caller's memory, and nothing that tells its size. A table named `_1_00` has one version. */
function fillsWhole(scope: Scope, { symbol = '', channels }: Node, table: Tag): boolean {
  const hasEditions = !/\d_\d/.test(scope.knownAs(table))
  const declared = scope.declarationOf(symbol)
  return (
    declared?.kind === 'function' &&
    channels.some(({ steps, isLikely }) => isLikely && steps.join() === 'parameter,pointer') &&
    !declared.parameters.some(({ name = 'size' }) => tellsExtent(name) || (hasEditions && EDITION.test(name)))
  )
}

/** Whether a place is called after a struct, as `uint64_t launch` is after `rr_launch_t`. */
function isCalledAfter(title: string, { name, steps }: Channel, { name: owner }: Node): boolean {
  const words = wordsOf(title).filter((word) => !/^[ts]$/.test(word))
  const called = wordsOf(name)
  const asked = wordsOf(owner).filter((word) => !/^(get|query|read|create|open)$/.test(word))
  const isOutput =
    steps[0] === 'result' || (/^(out|output|value|result|buf|buffer)$/.test(name) && steps[0] === 'parameter')
  return words.length > 1 && (called.join() === words.slice(1).join() || (isOutput && asked.join() === words.join()))
}

/** The types that inline functions only read, so that a program has a use for them without the library. */
function readInline(scope: Scope): Set<string> {
  const parameters = [...scope.sources.values()].flatMap(({ overloads = [] }) =>
    overloads.flatMap(({ inline, types }) => (inline && types?.split(', ')) || []),
  )
  return new Set(parameters.flatMap((type) => (/\bconst\b|^[^*&]*$/.test(type) ? type.split(' ') : [])))
}

/** Whether anything but a shared header ties a carrier to a struct: it is a query, or their names share a subject. */
function isAbout(title: string, { name, channels }: Node): boolean {
  const words = [name, ...channels.map((channel) => channel.name)].flatMap((each) => wordsOf(each))
  return (
    QUERY.test(name) ||
    wordsOf(title)
      .slice(1)
      .some((word) => words.includes(word))
  )
}

/** Whether a class is an exception, which leaves the library through no parameter. */
export function isThrown(scope: Scope, record: RecordDeclaration, depth = 0): boolean {
  if (record.thrown || /^std::\w*(exception|error|invalid_argument|out_of_range|bad_\w+)$/.test(record.name))
    return true
  return record.fields.some(({ base, type }) => {
    const shape = base && depth < DEEPEST ? scope.shape(type) : undefined
    return shape?.is === 'record' && isThrown(scope, shape.tag, depth + 1)
  })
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
  const byName = groupBy(graph.nodes, ({ name }) => lastPart(name))
  const likely = carriers.filter((node) => node.channels.some(({ isLikely }) => isLikely) && !passesOwnState(node))
  const carriersFor = (subject: string): Node[] => {
    const selector = scope.enumOf.get(subject)
    const nodes = selector ? [...(graph.nodeOf(selector)?.users ?? [])] : (byName.get(subject) ?? [])
    return nodes.flatMap((node) =>
      node.channels.length > 0
        ? node
        : node.edges.map(({ to }) => to).filter((to) => to.kind === 'callback' && likely.includes(to)),
    )
  }

  const carry = (node: Node, before: Tag, after: Tag): void => {
    const best = node.channels.filter(({ isLikely }) => isLikely)
    const ways = (best.length > 0 ? best : node.channels).map(({ steps }) => steps)
    const subjects = before.kind === 'record' ? (before.namedBy ?? []) : []
    const isPointer = (subject: string): boolean =>
      before.kind === 'record' && scope.enumOf.has(subject) && Boolean(before.pointedBy?.includes(subject))
    // An answer that is described as a pointer may be one to the library's own struct.
    const mayBeGiven =
      QUERY.test(node.name) && subjects.every((subject) => isPointer(subject) || !carriersFor(subject).includes(node))
    graph.carry(
      node,
      [...ways, ...(mayBeGiven ? ways.map((steps): Step[] => [...steps, 'pointer']) : [])],
      before,
      after,
    )
  }
  // One that the library hands out by type is the caller's where a query writes it through a `void*`.
  for (const before of scope.tags.values()) {
    const known = before.kind === 'record' && before.namedBy && graph.nodeOf(before)
    const after = known && namesake(sides, before)
    if (!after) continue
    for (const node of (before.namedBy ?? []).flatMap(carriersFor))
      if (QUERY.test(node.name) && likely.includes(node) && !known.users.has(node)) carry(node, before, after)
  }

  const unsure: Node[] = []
  const local = readInline(scope)
  for (const before of loose) {
    const after = namesake(sides, before)
    if (!after) continue
    const named = before.kind === 'record' ? (before.namedBy ?? []).flatMap(carriersFor) : []
    const isInterface = audience.isInterface(before.header)
    if (before.kind === 'enum' || isTable(scope, before)) {
      if (isInterface || before.kind === 'record') graph.addRoot(before, after, 'library')
      // What takes a table that the library hands out gets the library's own back.
      const isHandedOut = named.some(({ channels }) => channels.some(({ steps }) => steps[0] === 'result'))
      for (const node of isHandedOut ? [] : named)
        if (fillsWhole(scope, node, before) && likely.includes(node)) carry(node, before, after)
    } else if (isThrown(scope, before) && (isInterface || before.thrown)) {
      const node = graph.addRoot(before, after, 'library')
      if (!before.thrown) unsure.push(node)
    } else if (before.abstract && isInterface && likely.length > 0) {
      graph.addRoot(before, after, isHook(before.name) ? 'caller' : 'library')
    } else if (named.length > 0) {
      for (const node of named) carry(node, before, after)
    } else if (isInterface && !held.has(before)) {
      const isReported = REPORTED.test(`${before.header.replace(/.*\//, '')} ${scope.knownAs(before)}`)
      const beside = carriers.filter(({ header }) => header === before.header)
      const near = beside.filter(
        (node) =>
          (likely.includes(node) && (!before.hasMethods || (QUERY.test(node.name) && isOpen(before)))) ||
          (!before.hasMethods && node.channels.some((channel) => isCalledAfter(scope.knownAs(before), channel, node))),
      )
      const far = before.hasMethods ? [] : before.namedBy || isReported ? carriers : [...likely, ...beside]
      const ways = near.length > 0 ? near : far
      if (ways.length === 0) continue
      const fromCaller = ({ kind, channels }: Node): boolean =>
        kind === 'function' &&
        channels.some(
          ({ steps, isLikely }) =>
            steps.length === 2 && steps[0] === 'parameter' && (isLikely || !near.some((node) => likely.includes(node))),
        )
      const fromLibrary = (node: Node): boolean =>
        !fromCaller(node) || node.channels.some(({ steps }) => steps.length > 2)
      const isLibrarys = isReported ? ways.some(fromLibrary) : !ways.some(fromCaller)
      const node = graph.addRoot(before, after, isLibrarys ? 'library' : 'caller')
      const title = scope.knownAs(before)
      const isLocal = local.has(title.replace(/.*:/, '')) && !near.some((each) => isAbout(title, each))
      if ((near.length === 0 || isLocal) && !before.namedBy && !isReported) unsure.push(node)
    }
  }
  return unsure
}
