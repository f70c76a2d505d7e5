// A package's relations as the solver's rules.
import { distinct } from '../../collections'
import { ecosystemOf } from '../../ecosystems'
import type { Relation, Term } from '../../ecosystems/relation'
import { derivedPerText } from '../../memo'
import type { Stack } from '../stack'
import { TooHard, type Rule } from './solver'
import { opened } from './indexes'
import { namesakesAgainst, offeredTo, opposedBy, type Offered } from './multiarch'
import { indexesFor, isSolvable, partsOf, supplyOf, systemIn, type Part } from './supply'

export interface Demand extends Rule<Part> {
  /** Who states it. For a clash, the second package of one name. */
  by: Part
  kind: 'depends' | 'conflicts' | 'breaks' | 'obsoletes' | 'constrains' | 'clash' | 'loop' | 'tags' | 'range'
  relation: string
  /** For a range, the one of the second package that it shares no version with. */
  against?: string
}

export interface Demands {
  rules: Demand[]
  /** The relations that could not be parsed, or that stand for too many rules. */
  unread: string[]
}

const MOST_RULES = 1_000

interface Meeting {
  parts: Part[]
  isOpen: boolean
}

/** The packages that each meet a relation alone. */
function meeting(relation: Relation, offered: (term: Term) => Offered): Meeting {
  if (relation.operator === 'term') {
    const { offers, isOpen } = offered(relation)
    return {
      parts: distinct(offers.flatMap((offer) => (relation.accepts(offer) ? partsOf(offer.by)('') : []))),
      isOpen,
    }
  }
  const all = relation.operands.map((each) => meeting(each, offered))
  if (relation.operator === 'or')
    return { parts: distinct(all.flatMap(({ parts }) => parts)), isOpen: all.some(({ isOpen }) => isOpen) }
  const [first = { parts: [], isOpen: true }, ...rest] = all
  const isWith = relation.operator !== 'without'
  return {
    parts: first.parts.filter((part) => rest.every(({ parts }) => parts.includes(part) === isWith)),
    isOpen: first.isOpen && (!isWith || rest.every(({ isOpen }) => isOpen)),
  }
}

/** Rules that all hold just if a relation is as `wanted`. What counts as given is there if needed, and else is not. */
function rulesFor(relation: Relation, wanted: boolean, meet: (relation: Relation) => Meeting): Rule<Part>[] {
  const { operator } = relation
  if (operator === 'term' || operator === 'with' || operator === 'without') {
    const { parts, isOpen } = meet(relation)
    if (!wanted) return parts.map((part) => ({ given: [part], oneOf: [] }))
    return isOpen ? [] : [{ given: [], oneOf: parts }]
  }
  const lists = relation.operands.map((each) => rulesFor(each, wanted === (operator !== 'not'), meet))
  if (operator === 'not' || (operator === 'and') === wanted) return lists.flat()
  return lists.reduce((some, others) => {
    if (some.length * others.length > MOST_RULES) throw new TooHard()
    return some.flatMap((a) =>
      others.map((b) => ({ given: [...a.given, ...b.given], oneOf: [...a.oneOf, ...b.oneOf] })),
    )
  })
}

/** Every package needs the essential ones without saying so. */
export function essentialDemands(stack: Stack, by: Part, system: string): Demand[] {
  const names = distinct(indexesFor(stack, systemIn(system)).flatMap((index) => opened(index).essential))
  return names.flatMap((name) => {
    const { offers, isOpen } = supplyOf(stack, name, system)
    const oneOf = distinct(offers.map((offer) => partsOf(offer.by)('')))
    return isOpen || oneOf.length === 0 ? [] : { by, kind: 'depends' as const, relation: name, given: [by], oneOf }
  })
}

export const demandsOf = derivedPerText((stack: Stack, by: Part, system): Demands => {
  const machine = systemIn(system)
  const { parse, namesIn, covers } = ecosystemOf(machine).relations
  const demands: Demands = { rules: [], unread: [] }
  if (by.build && !isSolvable(by.build)) return demands
  const meet = (relation: Relation): Meeting => meeting(relation, (term) => offeredTo(stack, term, by.of, system))
  const hit = (relation: Relation): Meeting => meeting(relation, (term) => opposedBy(stack, term, by.of, system))

  function add(
    kind: Demand['kind'],
    texts: string[],
    rulesOf: (relation: Relation, text: string) => Rule<Part>[],
  ): void {
    for (const text of texts) {
      try {
        const relation = parse(text)
        if (!relation) throw new TooHard()
        const rules = rulesOf(relation, text)
        // No package manager lets a package conflict with itself, and what would follow from that goes with it.
        const isOwn = ({ given }: Rule<Part>): boolean => given.length > 0 && given.every((each) => each === by)
        const hitsItself = kind !== 'depends' && rules.some((rule) => isOwn(rule) && rule.oneOf.length === 0)
        for (const { given, oneOf } of rules.filter((rule) => !hitsItself || !isOwn(rule)))
          demands.rules.push({ by, kind, relation: text, given: distinct([by, ...given]), oneOf: distinct(oneOf) })
      } catch (error) {
        if (!(error instanceof TooHard)) throw error
        demands.unread.push(text)
      }
    }
  }
  const extrasOf = (term: Term): Rule<Part>[] =>
    (term.extras ?? []).flatMap((extra) =>
      meet(term).parts.flatMap((part) => (part.build ? { given: [part], oneOf: [partsOf(part.build)(extra)] } : [])),
    )
  /** Against the packages of that very name which a term accepts, or which it does not. */
  const againstNamed = (isAccepted: boolean) => (_: Relation, text: string) =>
    namesIn(text).flatMap((name) =>
      supplyOf(stack, name, system).offers.flatMap(({ by: other }) =>
        other.name === name && covers(text, other) === isAccepted ? { given: [partsOf(other)('')], oneOf: [] } : [],
      ),
    )

  add('depends', by.dependencies, (relation) => {
    if (relation.operator !== 'term') return rulesFor(relation, true, meet)
    const applies = relation.appliesTo?.(machine, by.extra) ?? true
    return applies ? [...rulesFor(relation, true, meet), ...extrasOf(relation)] : []
  })
  const { relations } = by.of
  for (const kind of ['conflicts', 'breaks'] as const) add(kind, relations[kind], (each) => rulesFor(each, false, hit))
  add('obsoletes', relations.obsoletes, againstNamed(true))
  add('constrains', relations.constrains, againstNamed(false))
  for (const { by: other } of namesakesAgainst(stack, by, system))
    demands.rules.push({ by, kind: 'clash', relation: by.of.name, given: [by, partsOf(other)('')], oneOf: [] })
  return demands
})
