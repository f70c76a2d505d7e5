// Why a binary cannot load: by a fault of its own, or by one of a library that it needs.
import { oncePer } from '../../collections'
import type { Import } from '../../facts'
import { isLacking, linkedLibraries, needsOf, type Need } from './dependencies'
import { sureMisses } from './misses'
import type { Consumer, Member, Stack } from '../stack'
import { provides } from '../symbols'
import { unresolvedImports } from './unresolved-imports'

export interface OwnFault {
  /** Sonames that the release has only at another version. */
  stale: Need[]
  /** ROCm libraries that a complete release does not hold. */
  lacking: string[]
  imports: Import[]
}

const ownFaults = oncePer((stack: Stack) =>
  oncePer((consumer: Consumer): OwnFault => {
    const needs = needsOf(stack, consumer)
    return {
      stale: needs.filter((need) => need.status === 'other-version'),
      lacking: needs.filter((need) => isLacking(stack, need)).map(({ name }) => name),
      imports: unresolvedImports(stack, consumer),
    }
  }),
)

export function ownFaultOf(stack: Stack, consumer: Consumer): OwnFault {
  return ownFaults(stack)(consumer)
}

/** A binary on a chain that fails, as the first of the chain meets it. */
export interface Break extends OwnFault {
  /** From the binary that is loaded to `at`. */
  chain: Consumer[]
  at: Consumer
  /** Sonames that the release holds where the loader does not look. */
  unreachable: string[]
}

/** A report says what a whole package needs, and not which of its libraries does. */
function hasOwnNeeds({ build }: Consumer): boolean {
  return build.evidence === 'measured' || build.binaries.length === 1
}

/** The shortest chain from a binary to itself and to each library that is loaded with it. */
export function chainsFrom(stack: Stack, consumer: Consumer): Map<Consumer, Consumer[]> {
  const chains = new Map([[consumer, [consumer]]])
  for (const [asker, chain] of chains) {
    for (const name of asker.file.needed) {
      const found = stack.resolve(name, asker)
      if (found && !chains.has(found)) chains.set(found, [...chain, found])
    }
  }
  return chains
}

const breaksIn = oncePer((stack: Stack) =>
  oncePer((consumer: Consumer): Break[] => {
    const loaded = [...stack.libraries.filter((each) => each === consumer), ...linkedLibraries(stack, consumer)]
    // A library shares its process with whatever its host has loaded.
    const beside = consumer.file.kind === 'program' ? loaded : stack.libraries
    const misses = sureMisses(stack).filter(({ chain }) => chain.includes(consumer))
    return [...chainsFrom(stack, consumer)].flatMap(([at, chain]) => {
      if (!chain.slice(1).every(hasOwnNeeds)) return []
      const { stale, lacking, imports: unresolved } = ownFaultOf(stack, at)
      // A library that was linked carelessly still works beside one that gives what it lacks.
      const givers = (wanted: Import): Member[] => (at === consumer || wanted.from !== null ? loaded : beside)
      const imports = unresolved.filter((wanted) => !givers(wanted).some((member) => provides(member, wanted)))
      const unreachable = misses.flatMap(({ asker, name }) => (asker === at ? name : []))
      const isBroken = stale.length + lacking.length + imports.length + unreachable.length > 0
      return isBroken ? { chain, at, stale, lacking, imports, unreachable } : []
    })
  }),
)

/** Nearest first. A binary that loads has none. */
export function breaksOf(stack: Stack, consumer: Consumer): Break[] {
  return breaksIn(stack)(consumer)
}
