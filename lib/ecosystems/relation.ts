// A relation is one entry of a package's dependencies, provides or conflicts, stored as its manifest spells it.
import type { Build } from '../facts'

/** As much of a package as another's relation can ask about. An index says as much of those that were not scanned. */
export type Related = Pick<Build, 'name' | 'version' | 'architecture' | 'relations'>

/** `comparison` is made of `<`, `=` and `>`, and a bare `<` or `>` is strict. */
export interface Bound {
  comparison: string
  version: string
}

/** A name that a package answers to: its own, or one that it provides, perhaps without a version. */
export interface Offer {
  name: string
  bound: Bound | null
  by: Related
}

export interface Machine {
  architecture: string
  /** Where relations can turn on its version. */
  python?: string | undefined
}

/** One name, and what is asked of whoever offers it. */
export interface Term {
  operator: 'term'
  name: string
  /** Only where the whole constraint is one comparison of versions. */
  bound: Bound | null
  accepts(offer: Offer): boolean
  /** The optional parts of the package that it also asks for. */
  extras?: string[]
  /** Where it holds only on some machines, or only for an optional part of the package that states it. */
  appliesTo?(machine: Machine, extra: string): boolean
  /** Where it asks for a package of one architecture, of the machine's `native` one, or of `any`. */
  architecture?: string
}

/** Of `with` and `without`, one and the same package meets all operands, or only the first. `not` has one operand. */
export type Relation = Term | { operator: 'and' | 'or' | 'not' | 'with' | 'without'; operands: Relation[] }

/** Whether an order, as a `VersionOrder` gives it, is one that a comparison allows. */
export function allows(comparison: string, order: number): boolean {
  return comparison.includes(order < 0 ? '<' : order > 0 ? '>' : '=')
}

/** A term that a provide without a version meets only if it has none itself. */
export function boundedTerm(name: string, bound: Bound | null, compare: (a: string, b: string) => number): Term {
  return {
    operator: 'term',
    name,
    bound,
    accepts: (offer) =>
      !bound || (offer.bound !== null && allows(bound.comparison, compare(offer.bound.version, bound.version))),
  }
}

export function anyOf(choices: (Relation | null)[]): Relation | null {
  const operands = choices.filter((each) => each !== null)
  if (operands.length < choices.length) return null
  return operands.length > 1 ? { operator: 'or', operands } : (operands[0] ?? null)
}

/** The terms that can bring a package in. The condition of `(a if b)` brings in none. */
export function wantedTerms(relation: Relation): Term[] {
  if (relation.operator === 'term') return [relation]
  if (relation.operator === 'not') return []
  return relation.operands.slice(0, relation.operator === 'without' ? 1 : undefined).flatMap(wantedTerms)
}

export function termsIn(relation: Relation): Term[] {
  return relation.operator === 'term' ? [relation] : relation.operands.flatMap(termsIn)
}

function fitsArchitecture({ architecture = 'any' }: Term, { by }: Offer): boolean {
  return ['any', 'native', by.architecture].includes(architecture) || by.architecture === 'all'
}

/** Whether a relation holds on a system that has one package, whose offers these are. */
export function holdsFor(relation: Relation, offers: Offer[]): boolean {
  const holds = (each: Relation): boolean => holdsFor(each, offers)
  switch (relation.operator) {
    case 'term':
      return offers.some(
        (offer) => offer.name === relation.name && relation.accepts(offer) && fitsArchitecture(relation, offer),
      )
    case 'or':
      return relation.operands.some(holds)
    case 'not':
      return !relation.operands.some(holds)
    case 'without':
      return relation.operands.every((each, at) => holds(each) === (at === 0))
    default:
      return relation.operands.every(holds)
  }
}
