// A package that counts as given is still installed at one version, which all who need it must accept.
import { oncePer, oncePerText } from '../../collections'
import { ecosystemOf } from '../../ecosystems'
import { areDisjoint, rangeIn } from '../../ecosystems/ranges'
import { derivedPerText } from '../../memo'
import type { Stack } from '../stack'
import { offeredTo } from './multiarch'
import type { Demand } from './rules'
import { TooHard } from './solver'
import { isSolvable, systemIn, type Part } from './supply'

/** Names that several packages provide side by side, each at its own version, as `python(abi)` or `liba.so`. */
const SHARED_NAME = /\((?!x86-|aarch-|ppc-|riscv-)|\.so\b|^(java|jre|jdk|kernel)\b/
const HAS_LIMIT = /<|(?<!>)=|\s\d[^\s)]*(\s|$)/

const MOST_PAIRS = 10_000

interface Range {
  name: string
  relation: string
}

const openRangesOf = derivedPerText((stack: Stack, by: Part, system): Range[] => {
  const machine = systemIn(system)
  if (by.build && !isSolvable(by.build)) return []
  return by.dependencies.flatMap((relation) => {
    const term = rangeIn(ecosystemOf(machine), relation)
    if (!term || SHARED_NAME.test(term.name) || term.appliesTo?.(machine, by.extra) === false) return []
    const { offers, isOpen } = offeredTo(stack, term, by.of, system)
    return isOpen && offers.every((offer) => offer.by.name === term.name) ? { name: term.name, relation } : []
  })
})

/** The rules between each package and those that were asked about before it, so that only what a search meets is read. */
export function rangeClashesOn(stack: Stack, system: string): (part: Part) => Demand[] {
  const ecosystem = ecosystemOf(systemIn(system))
  const askersOf = oncePerText(() => new Map<string, Part[]>())
  const limitsOf = oncePerText(() => new Set<string>())
  const opposedTo = oncePerText(() => new Set<string>())
  let pairs = 0
  function spent<T>(others: T[]): T[] {
    if ((pairs += others.length) > MOST_PAIRS) throw new TooHard()
    return others
  }
  return oncePer((by: Part) =>
    openRangesOf(stack, by, system).flatMap(({ name, relation }) => {
      const askers = askersOf(name)
      const same = askers.get(relation)
      // Two ranges that are both open at the top share a version.
      const isLimited = HAS_LIMIT.test(relation)
      const others = same ? [...opposedTo(relation)] : [...(isLimited ? askers.keys() : limitsOf(name))]
      const rules = spent(others)
        .filter((against) => against !== relation && areDisjoint(ecosystem, relation, against))
        .flatMap((against) =>
          spent(askers.get(against) ?? []).map((other): Demand => ({
            by,
            kind: 'range',
            relation,
            against,
            given: [by, other],
            oneOf: [],
          })),
        )
      for (const { against = '' } of rules) {
        opposedTo(relation).add(against)
        opposedTo(against).add(relation)
      }
      if (isLimited) limitsOf(name).add(relation)
      if (!same?.push(by)) askers.set(relation, [by])
      return rules
    }),
  )
}
