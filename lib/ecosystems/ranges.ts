// Which versions a relation leaves of a package that is not at hand. Its own test is tried on versions around those that it names.
import { lately, oncePer } from '../collections'
import { declaredRelations } from '../facts'
import type { Ecosystem } from './ecosystem'
import type { Term } from './relation'

/** After a version, one of these gives one that is only just higher. */
const JUST_ABOVE = ['.0.0.0.1', '+~', '.post1', '~1']

const MOST_EDGES = 24

const wordsIn = lately((relation: string) => relation.replace(/;.*/s, '').match(/[\w.+*~:!-]*[\w+*~]/g) ?? [])

function versionsIn(relation: string): string[] {
  return wordsIn(relation)
    .slice(1)
    .flatMap((word) => (/^\d/.test(word) ? word.replace(/\.?\*.*/, '') : []))
}

/** The term of a relation that has no other, and names a version. */
export function rangeIn({ relations }: Ecosystem, relation: string): Term | undefined {
  const term = relations.parse(relation)
  return term?.operator === 'term' && versionsIn(relation)[0] ? term : undefined
}

/** A conda package may have any build string, such as the one that is asked for. */
function admits(ecosystem: Ecosystem, relation: string, version: string): boolean {
  const term = rangeIn(ecosystem, relation)
  if (!term) return true
  const { name } = term
  return wordsIn(relation).some((buildString) => {
    const by = { name, version, architecture: 'all', relations: declaredRelations({ buildString }) }
    return term.accepts({ name, bound: { comparison: '=', version }, by })
  })
}

/** Whether some version of a series, such as 3.12, meets all the relations. */
export function admitsSeries(ecosystem: Ecosystem, relations: string[], series: string): boolean {
  const named = relations.flatMap(versionsIn).filter((version) => version.startsWith(`${series}.`))
  return [series, `${series}.1`, `${series}.99`, ...named].some((version) =>
    relations.every((relation) => admits(ecosystem, relation, version)),
  )
}

function shareNoVersion(ecosystem: Ecosystem, relations: string[]): boolean {
  const { compare } = ecosystem.versions
  // `1.2.*` ends at 1.3.
  const next = (version: string): string => version.replace(/\d+$/, (last) => String(Number(last) + 1))
  const edges = relations.flatMap(versionsIn).flatMap((version) => [version, next(version)])
  if (edges.length > MOST_EDGES) return false
  const tried = ['0', ...edges, ...edges.flatMap((edge) => JUST_ABOVE.map((end) => edge + end))]
  const [first = [], second = []] = relations.map((each) => tried.filter((version) => admits(ecosystem, each, version)))
  if (!first[0] || !second[0] || first.some((version) => second.includes(version))) return false
  const hasGap = (low: string, high: string): boolean =>
    compare(low, high) < 0 && !tried.some((version) => compare(low, version) < 0 && compare(version, high) < 0)
  return !edges.some((low) => edges.some((high) => hasGap(low, high)))
}

const answersOf = oncePer((ecosystem: Ecosystem) =>
  lately((pair) => ({ isDisjoint: shareNoVersion(ecosystem, pair.split('\0')) })),
)

/** Whether it is sure that no version meets both relations. */
export function areDisjoint(ecosystem: Ecosystem, one: string, other: string): boolean {
  return answersOf(ecosystem)(`${one}\0${other}`).isDisjoint
}
