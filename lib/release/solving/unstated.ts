// What a package manager refuses though every relation can be met.
import { closure, groupBy } from '../../collections'
import { ecosystemOf } from '../../ecosystems'
import type { Machines } from '../../ecosystems/ecosystem'
import { areApart, machinesFor } from '../../ecosystems/machines'
import { derivedPerText } from '../../memo'
import { whyPackageAbsent } from '../absence'
import type { Stack } from '../stack'
import { slotOn } from './multiarch'
import { demandsOf, type Demand } from './rules'
import { refusalOf } from './solver'
import { systemIn, type Part } from './supply'

/** dpkg unpacks a package only once its Pre-Depends are configured, and so they must install without it. */
export const loopsOf = derivedPerText((stack: Stack, by: Part, system): Demand[] => {
  const { preDepends } = by.of.relations
  if (ecosystemOf(systemIn(system)).upgrades?.order !== 'unpack-each') return []
  const needsOf = (part: Part): Demand[] => demandsOf(stack, part, system).rules.filter(({ oneOf }) => oneOf.length > 0)
  return needsOf(by)
    .filter(({ relation }) => preDepends.includes(relation))
    .flatMap((need) => {
      const loop: Demand = { ...need, kind: 'loop', oneOf: [] }
      const start: Part = { ...by, slot: '' }
      const refusal = refusalOf<Part, Demand>(start, {
        rulesOf: (part) => (part === start ? [{ ...need, given: [start] }] : part === by ? [loop] : needsOf(part)),
        slotOf: slotOn(system),
        clash: (part, other) => ({ ...need, kind: 'clash', given: [part, other], oneOf: [] }),
      })
      return refusal?.includes(loop) ? loop : []
    })
})

export function machinesOf({ build }: Part): Machines | undefined {
  return build ? machinesFor(build) : undefined
}

/**
 * Among all that a package can bring in, two that no one machine takes are as good as in conflict. A release that is
 * not whole may have another build of either.
 */
export function misfitsBelow(stack: Stack, root: Part, system: string): Map<Part, Demand[]> {
  if (!ecosystemOf(systemIn(system)).machinesOf || whyPackageAbsent(stack) !== 'absent') return new Map()
  const parts = closure([root], (part) => demandsOf(stack, part, system).rules.flatMap(({ oneOf }) => oneOf))
  const tagged = [...parts].flatMap((part) => {
    const machines = machinesOf(part)
    return machines ? { part, machines } : []
  })
  const kinds = [...groupBy(tagged, ({ machines }) => machines.title).values()]
  const rules = kinds.flatMap((later, at) =>
    kinds
      .slice(0, at)
      .filter(([first]) => areApart(first.machines, later[0].machines))
      .flat()
      .flatMap(({ part: other }) =>
        later.map(({ part }): Demand => ({
          by: part,
          kind: 'tags',
          relation: part.of.name,
          given: [part, other],
          oneOf: [],
        })),
      ),
  )
  return groupBy(rules, ({ by }) => by)
}
