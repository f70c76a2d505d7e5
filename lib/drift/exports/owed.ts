import { once } from '../../collections'
import { apiOf, isLeftToLibrary } from '../../release/headers/library-api'
import { isPrivate } from '../../release/noise'
import { derivedAgainst, type Pair } from '../pair'
import type { ExportChange } from './export-drift'

/** A pair's export changes, in which a lost weak symbol is no noise if the old headers may leave it to the library. */
export const exportChanges = derivedAgainst(({ before, after }, pair: Pair): ExportChange[] | null => {
  const api = once(() => apiOf(before, pair.before))
  const isOwed = ({ change, noise, symbol }: ExportChange): boolean =>
    change === 'removed' &&
    noise === 'weak-cxx' &&
    !isPrivate(after.policy, symbol) &&
    isLeftToLibrary(api(), symbol.name) !== false
  return pair.exports()?.map((each) => (isOwed(each) ? { ...each, noise: null } : each)) ?? null
})
