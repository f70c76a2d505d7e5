import type { Export } from '../facts'
import type { Consumer, Member, Stack } from '../release/stack'
import { brokenImporters, importersOf, unlinkedImporters } from '../release/symbols'

type Sides<T> = Record<'before' | 'after', T>

/** Whether a binary of the baseline may still be out there, since a partial release does not hold its package. */
export function isUnseen(after: Stack, { build }: Consumer): boolean {
  return (
    !after.complete &&
    !after.builds.some(
      ({ name, component }) => name === build.name || (build.role === 'rocm' && component === build.component),
    )
  )
}

/** Who calls these exports: in the release, and in the baseline where a partial release does not hold the package. */
export function callersOf(
  { before, after }: Sides<Stack>,
  pair: Sides<Member>,
  symbols: string[],
): { consumer: Consumer; names: string[] }[] {
  return [
    ...importersOf(after, pair.after, symbols),
    ...importersOf(before, pair.before, symbols).filter(({ consumer }) => isUnseen(after, consumer)),
  ]
}

/** Who would now find a removed export nowhere: by a link, as a plug-in, or in a package that was not ingested. */
export function usersOfRemoved({ before, after }: Sides<Stack>, pair: Sides<Member>, symbol: Export): Consumer[] {
  return [
    ...brokenImporters(after, pair.after, symbol),
    ...unlinkedImporters(after, pair.after, symbol),
    ...importersOf(before, pair.before, [symbol.name])
      .map(({ consumer }) => consumer)
      .filter((consumer) => isUnseen(after, consumer)),
  ]
}
