// What a release no longer shows of a binary of its baseline, so that a fault in it would go unseen.
import type { Consumer } from '../release/binaries'
import type { BinaryPair, Sides } from './pair'
import { accountsFor, isOfRocm, pairsWith } from './pairing'
import type { Pair } from './pair'
import { typeDrift } from './types/type-drift'

const ASPECTS = ['exports', 'types', 'gpu-code', 'kernels'] as const
export type Aspect = (typeof ASPECTS)[number]

/** Under a new soname, the old interface is no matter. */
function promisesInterface(pair: BinaryPair): pair is Pair {
  return isOfRocm(pair) && (pair as Pair).sameSoname
}

/** How much of an aspect a pair compares, from 0 to 1. */
const SHARE: Record<Aspect, (sides: Sides, pair: BinaryPair) => number> = {
  exports: (_, pair) => Number(!promisesInterface(pair) || pair.exports() !== null),
  types: (sides, pair) => Number(!promisesInterface(pair) || typeDrift(sides, pair) !== null),
  'gpu-code': (_, { code }) => (!code ? 0 : code.scope === 'all' ? 1 : 0.5),
  kernels: (sides, pair) => (pair.code?.kernelsKnown ? SHARE['gpu-code'](sides, pair) : 0),
}

/** The aspects in which an old binary compares less with the release than it would with itself. */
export function hiddenAspects(sides: Sides, old: Consumer): Aspect[] {
  const pairs = pairsWith(sides, 'before', old)
  if (pairs.length === 0) return accountsFor(sides.after, old.build) ? [] : [...ASPECTS]
  const alone = { before: sides.before, after: sides.before }
  return ASPECTS.filter((aspect) => {
    const share = Math.min(...pairs.map((pair) => SHARE[aspect](sides, pair)))
    return share < 1 && pairsWith(alone, 'before', old).some((pair) => SHARE[aspect](alone, pair) > share)
  })
}
