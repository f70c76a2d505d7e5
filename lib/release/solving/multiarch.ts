// Packages of another architecture beside the machine's own, as deb-control(5) and apt have them.
import type { Related, Term } from '../../ecosystems/relation'
import type { Stack } from '../stack'
import { supplyOf, systemIn, systemOf, type Part, type Supply } from './supply'

export type Offered = Pick<Supply, 'offers' | 'isOpen'>

/** A package for all architectures counts as one of the machine's own. A release with no others leaves the machine open. */
function isNative(architecture: string, own: string): boolean {
  return architecture === own || architecture === 'all' || architecture === 'native' || own === 'all'
}

/** A machine has one package of each name and architecture. */
export function slotOn(system: string): (part: Part) => string {
  const { architecture } = systemIn(system)
  return ({ slot, of }) => (isNative(of.architecture, architecture) ? slot : `${slot}:${of.architecture}`)
}

function supplyFor(stack: Stack, name: string, architecture: string, system: string): Supply {
  const machine = systemIn(system)
  if (isNative(architecture, machine.architecture)) return supplyOf(stack, name, system)
  return supplyOf(stack, name, systemOf({ ...machine, architecture, host: machine.architecture }))
}

/** Who can meet a dependency of `asker`, whatever their versions. */
export function offeredTo(stack: Stack, { name, architecture }: Term, asker: Related, system: string): Offered {
  if (architecture && architecture !== 'any') return supplyFor(stack, name, architecture, system)
  const own = supplyFor(stack, name, asker.architecture, system)
  const native = supplyOf(stack, name, system)
  if (!architecture && own === native) return own
  const marked = (offers: Supply['offers'], mark: string): Supply['offers'] =>
    offers.filter(({ by }) => by.relations.multiArch === mark)
  const offers = architecture
    ? marked([...own.offers, ...native.offers], 'allowed')
    : [...own.offers, ...marked(native.offers, 'foreign')]
  return { offers, isOpen: own.isOpen || native.isOpen }
}

/** A conflict holds against every architecture unless it names one, and never against the package's own twins. */
export function opposedBy(stack: Stack, { name, architecture }: Term, asker: Related, system: string): Offered {
  const isNamed = architecture && architecture !== 'any'
  const { offers, foreign, isOpen } = supplyFor(stack, name, isNamed ? architecture : asker.architecture, system)
  const isTwin = (by: Related): boolean => by.name === asker.name && by.architecture !== asker.architecture
  return { offers: (isNamed ? offers : [...offers, ...foreign]).filter(({ by }) => !isTwin(by)), isOpen }
}

/** One package stands beside another of its name only if both are `Multi-Arch: same`, and of one version. */
export function namesakesAgainst(stack: Stack, { of }: Part, system: string): Supply['offers'] {
  if (isNative(of.architecture, systemIn(system).architecture)) return []
  const isTwin = (by: Related): boolean =>
    by.version === of.version && [by, of].every(({ relations }) => relations.multiArch === 'same')
  return supplyOf(stack, of.name, system).offers.filter(({ by }) => by.name === of.name && !isTwin(by))
}
