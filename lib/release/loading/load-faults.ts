// Why a binary cannot load: by a fault of its own, or by one of a library that it needs.
import { distinct } from '../../collections'
import type { Import } from '../../facts'
import { derived, haveSameLists } from '../../memo'
import { isMember, type Consumer, type Member } from '../binaries'
import type { Stack } from '../stack'
import { librariesExporting, provides } from '../symbols'
import { baseFaultsOf } from './base-system'
import { isLacking, needsOf, type Edge } from './edges'
import { loadOf } from './graph'
import { missesThrough } from './misses'
import { refusalsOf, type Refusal } from './refusals'
import { unresolvedImports } from './unresolved-imports'

export interface OwnFault {
  /** Sonames that the release has only at another version. */
  stale: Edge[]
  /** ROCm libraries that a complete release does not hold. */
  lacking: string[]
  /** Sonames that the release holds where the loader does not look. A binary's own are those of an image's base. */
  unreachable: string[]
  imports: Import[]
}

export const ownFaultOf = derived((stack: Stack, consumer: Consumer): OwnFault => {
  const needs = needsOf(stack, consumer)
  const base = baseFaultsOf(stack, consumer)
  return {
    unreachable: base.unreachable,
    stale: needs.filter((need) => need.status === 'other-version'),
    lacking: [...needs.filter((need) => isLacking(stack, need)).map(({ name }) => name), ...base.lacking],
    imports: unresolvedImports(stack, consumer),
  }
}, haveSameLists)

/** A binary on a chain that fails, as the first of the chain meets it. */
export interface Break extends OwnFault {
  /** From the binary that is loaded to `at`. */
  chain: Consumer[]
  at: Consumer
  refusals: Refusal[]
}

/** A fault in plain values. The release has the `needed` sonames only as those `available`, and `imports` counts symbols. */
export type Fault = Record<'needed' | 'available' | 'lacking' | 'unreachable' | 'refused', string[]> & {
  imports: number
}

export function faultOf({ stale, lacking, imports, unreachable, refusals = [] }: OwnFault & Partial<Break>): Fault {
  return {
    needed: stale.map(({ name }) => name),
    available: stale.flatMap((need) => need.providers.map(({ name }) => name)),
    lacking,
    unreachable,
    refused: distinct(refusals.map(({ clause }) => clause)),
    imports: imports.length,
  }
}

/** A report says what a whole package needs, and not which of its libraries does. */
function hasOwnNeeds({ build }: Consumer): boolean {
  return build.evidence === 'measured' || build.binaries.length === 1
}

/** Nearest first. A binary that loads has none. */
export function breaksOf(stack: Stack, consumer: Consumer): Break[] {
  const { linked, chains } = loadOf(stack, consumer)
  const loaded = isMember(consumer) ? [consumer, ...linked] : linked
  const misses = missesThrough(stack, consumer)
  const refused = refusalsOf(stack, consumer).filter(({ isSure }) => isSure)
  return [consumer, ...linked].flatMap((at) => {
    const chain = chains.get(at) ?? []
    if (!chain.slice(1).every(hasOwnNeeds)) return []
    const { stale, lacking, imports: unresolved, unreachable: ofBase } = ownFaultOf(stack, at)
    // A library that was linked carelessly still works beside one that gives what it lacks, and a library shares its
    // process with whatever its host has loaded.
    const givers = (wanted: Import): readonly Member[] =>
      at === consumer || wanted.from !== null || !isMember(consumer) ? loaded : librariesExporting(stack, wanted.name)
    const imports = unresolved.filter((wanted) => !givers(wanted).some((member) => provides(member, wanted)))
    const unreachable = [...misses.flatMap(({ asker, name }) => (asker === at ? name : [])), ...ofBase]
    const refusals = refused.filter((each) => each.at === at)
    const isBroken = [stale, lacking, imports, unreachable, refusals].some(({ length }) => length > 0)
    return isBroken ? { chain, at, stale, lacking, imports, unreachable, refusals } : []
  })
}
