import { closure, compareText, distinct } from '../../collections'
import type { Declaration } from '../../facts/declarations'
import { type Linked, Scope } from '../../release/headers/scope'
import { listed } from '../../words'
import { sizeUses } from './allocation'
import { Audience, type Setting } from './audience'
import { changeOf, putInDoubt, sentences, type TypeChange, weightOf, witnessOf } from './change'
import { changedConstants, changedLiterals } from './constants'
import { Graph, type Node } from './graph'
import { raisedMajorVersion } from './guards'
import { onEqualTerms } from './older-facts'
import { outOfSight } from './out-of-sight'
import { brokenPromises } from './promises'
import { SourceBreaks } from './source-breaks'
import type { SourceBreak } from './source-types'
import { doubtSample, oncePerTemplate } from './templates'
import { addUntyped, isThrown } from './untyped'

/**
 * What changed in the types and signatures that a library's exports reach, worst first. `symbols` are those that it
 * exports on both sides, as `sharedSymbols` gives them. One that either side's headers do not declare is passed over.
 * With a `setting`, the declarations are all that the headers have, and what no export reaches is judged too.
 * Throws an `InputError` for types made to take without end.
 */
export function compareTypes(
  before: readonly Declaration[],
  after: readonly Declaration[],
  symbols: Iterable<string>,
  setting?: Setting,
): TypeChange[] {
  const sides = setting
    ? onEqualTerms(new Scope(before), new Scope(after))
    : { before: new Scope(before, false), after: new Scope(after, false) }
  const shared = new Set(symbols)
  const graph = new Graph(sides, shared)
  const isWhole = setting && sides.before.isDetailed
  const audience = isWhole
    ? new Audience(sides.before, setting, new Set(graph.nodes.map(({ header }) => header)))
    : null
  const isSetAside = (old: Linked): boolean =>
    !graph.nodeOf(old) && [old.symbol ?? old.name, old.name].some((name) => setting?.exports(name))
  const typed = new Set(graph.nodes)
  const unsure = new Set(audience ? addUntyped(graph, sides, audience, isSetAside) : [])
  const sure = closure(
    [...graph.exports, ...graph.root.edges.map(({ to }) => to).filter((to) => !unsure.has(to))],
    ({ edges }) => edges.map(({ to }) => to),
  )

  const uses = sizeUses(graph, sure)
  const changes = new Map<unknown, TypeChange>()
  for (const node of graph.nodes) {
    const judged = node.judge(uses.get(node) ?? [])
    if (!judged || judged.reasons.length + judged.doubts.length + judged.notes.length === 0) continue
    const keepsAll = !typed.has(node) && node.record?.fates.every(({ mark }) => mark === 'same' || mark === 'moved')
    const version = keepsAll && node.record && raisedMajorVersion(sides, node.record.before)
    const reachedBy = pathsFrom(node)
    if (node.record)
      doubtSample(
        sides,
        node.record,
        reachedBy.map(({ symbol }) => symbol),
        judged,
      )
    if (version) putInDoubt(judged, `${version} was raised to say so. That breaks the tools that do not check it.`)
    else if (!sure.has(node))
      putInDoubt(
        judged,
        `No export takes it by type, so that breaks only programs that ${node.record && isThrown(sides.before, node.record.before) ? 'catch it from the library' : 'pass it through a void* or an integer'}.`,
      )
    else if (!typed.has(node) && judged.reasons.length > 0)
      judged.reasons.push('It is public, and reaches the library or its tools without a typed parameter.')
    const holders = [...node.users].filter(({ record }) => record).map(({ name }) => name)
    if (node.kind === 'callback' && judged.reasons.length > 0 && holders.length > 0)
      judged.reasons.push(`It is the type of a field of ${listed(holders)}.`)
    changes.set(node, changeOf(node, judged, reachedBy))
  }
  const isCompared = (at: Declaration): boolean => graph.nodeOf(at) !== undefined
  const lengths = new Set(
    graph.nodes.flatMap((node) =>
      changes.get(node)?.breaks ? (node.record?.changedLengths() ?? []).map((move) => `${node.header} ${move}`) : [],
    ),
  )
  const constants = graph.exports.length > 0 || audience ? changedConstants(sides, audience, isCompared, lengths) : []
  if (audience && setting) {
    constants.push(...changedLiterals(sides, audience))
    const lost = [
      ...new SourceBreaks(sides, audience, setting, shared).all(),
      ...outOfSight(sides, audience, setting),
      ...brokenPromises(sides, audience, setting),
    ]
    for (const found of lost) addSourceBreak(found, graph, changes, setting)
  }
  return oncePerTemplate(
    [...changes.values(), ...constants].sort((a, b) => weightOf(b) - weightOf(a) || compareText(a.name, b.name)),
  )
}

function addSourceBreak(
  { at, stops, doubts = [], witness, includes = at.header, ...named }: SourceBreak,
  graph: Graph,
  changes: Map<unknown, TypeChange>,
  { exports }: Setting,
): void {
  const node = graph.nodeOf(at)
  const key = node && changes.has(node) ? node : `${named.kind} ${named.name}`
  const symbol = 'returns' in at || at.kind === 'variable' ? [at.symbol ?? at.name, at.name].find(exports) : undefined
  const view = { form: 'text', before: named.name, after: '' } as const
  const change = changes.get(key) ?? changeOf({ ...at, ...named }, { ...sentences(), view }, [])
  const reachedBy = symbol ? [{ symbol, path: [at.name] }] : node ? pathsFrom(node) : []
  const lines = witnessOf(includes, witness.split('\n'))
  changes.set(key, {
    ...change,
    doubts: distinct([...change.doubts, ...doubts]),
    witness: doubts.length > 0 && change.witness.length === 0 ? lines : change.witness,
    stopsRebuild: distinct([...change.stopsRebuild, ...stops]),
    sourceWitness: stops.length > 0 ? lines : change.sourceWitness,
    reachedBy: key === node ? change.reachedBy : [...change.reachedBy, ...reachedBy],
  })
}

function pathsFrom(start: Node): TypeChange['reachedBy'] {
  const paths = new Map([[start, [start.name]]])
  for (const [node, path] of paths) {
    for (const user of node.users) if (!paths.has(user)) paths.set(user, [...path, user.name])
  }
  return [...paths].flatMap(([{ symbol }, path]) => (symbol === undefined ? [] : { symbol, path }))
}
