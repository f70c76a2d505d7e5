import type { Export } from '../facts'
import { whyPackageAbsent } from '../release/absence'
import type { Consumer } from '../release/binaries'
import { buildsNamed, buildsOfComponent, type Stack } from '../release/stack'
import { brokenImporters, importersOf, unlinkedImporters } from '../release/symbols'
import type { Pair, Sides } from './pair'

/** Whether a binary of the baseline may still be out there, since the release was not given its package. */
export function isUnseen(after: Stack, { build }: Consumer): boolean {
  return (
    ['not-ingested', 'oversized'].includes(whyPackageAbsent(after, build)) &&
    !buildsNamed(after, build.name)[0] &&
    !(build.role === 'rocm' && buildsOfComponent(after, build.component)[0])
  )
}

/** Who calls these exports: in the release, and in the baseline where a partial release does not hold the package. */
export function callersOf(
  { before, after }: Sides,
  pair: Pair,
  symbols: string[],
): { consumer: Consumer; names: string[] }[] {
  return [
    ...importersOf(after, pair.after, symbols),
    ...importersOf(before, pair.before, symbols).filter(({ consumer }) => isUnseen(after, consumer)),
  ]
}

/** Who would now find a removed export nowhere: by a link, as a plug-in, or in a package that was not ingested. */
export function usersOfRemoved({ before, after }: Sides, pair: Pair, symbol: Export): Consumer[] {
  return [
    ...brokenImporters(after, pair.after, symbol),
    ...unlinkedImporters(after, pair.after, symbol),
    ...importersOf(before, pair.before, [symbol.name])
      .map(({ consumer }) => consumer)
      .filter((consumer) => isUnseen(after, consumer)),
  ]
}
