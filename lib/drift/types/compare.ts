import { compareText } from '../../collections'
import type { Declaration } from '../../facts/declarations'
import { sizeUses } from './allocation'
import type { TypeChange } from './change'
import { Graph, type Node } from './graph'
import { Scope } from '../../release/headers/scope'

/**
 * What changed in the types and signatures that a library's exports reach, breaks first. `symbols` are those that it
 * exports on both sides, as `sharedSymbols` gives them. One that either side's headers do not declare is passed over.
 * Throws an `InputError` for types made to take without end.
 */
export function compareTypes(
  before: readonly Declaration[],
  after: readonly Declaration[],
  symbols: Iterable<string>,
): TypeChange[] {
  const sides = { before: new Scope(before), after: new Scope(after) }
  const graph = new Graph(sides, symbols)
  const uses = sizeUses(graph)
  const changes = graph.nodes.flatMap((node): TypeChange[] => {
    const judgement = node.judge(uses.get(node) ?? [])
    if (!judgement || judgement.reasons.length + judgement.notes.length === 0) return []
    const { name, kind, header } = node
    return [{ name, kind, header, breaks: judgement.reasons.length > 0, ...judgement, reachedBy: pathsFrom(node) }]
  })
  return [...changes, ...(graph.exports.length > 0 ? changedMacros(before, sides.after) : [])].sort(
    (a, b) => Number(b.breaks) - Number(a.breaks) || compareText(a.name, b.name),
  )
}

function pathsFrom(start: Node): TypeChange['reachedBy'] {
  const paths = new Map([[start, [start.name]]])
  for (const [node, path] of paths) {
    for (const user of node.users) if (!paths.has(user)) paths.set(user, [...path, user.name])
  }
  return [...paths].flatMap(([{ symbol }, path]) => (symbol === undefined ? [] : { symbol, path }))
}

/** Nothing ties a macro to an export. One that sizes an array or numbers an enumerator shows in that type. */
function changedMacros(before: readonly Declaration[], later: Scope): TypeChange[] {
  return before.flatMap((macro): TypeChange[] => {
    if (macro.kind !== 'macro' || /VERSION|_(MAJOR|MINOR|PATCH|TWEAK)$/i.test(macro.name)) return []
    const { name, kind, header, value } = macro
    const now = later.macros.get(name) ?? later.enumerators.get(name) ?? value
    if (now === value) return []
    const notes = [`Its value went from ${value} to ${now}. Headers do not say whether the library depends on it.`]
    return [
      {
        name,
        kind,
        header,
        breaks: false,
        reasons: [],
        breakage: [],
        notes,
        reachedBy: [],
        view: { form: 'text', before: value, after: now },
      },
    ]
  })
}
