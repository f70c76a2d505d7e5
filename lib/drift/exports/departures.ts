import { sum } from '../../collections'
import { counted, figure, listed } from '../../words'
import type { LibraryDrift } from '../drift'

/** What became of a library's removed exports, in a sentence, or none where there are none. */
export function departures({ exports, movedTo }: Pick<LibraryDrift, 'exports' | 'movedTo'>): string[] {
  if (!exports?.removed) return []
  const removed = `${counted(exports.removed, 'export')} removed`
  if (movedTo.length === 0) return [`${removed}, which no other library has.`]
  const gone = exports.removed - sum(movedTo, (home) => home.exports)
  const fates = [
    ...(gone > 0 ? [`${figure(gone)} gone`] : []),
    ...movedTo.map((home) => `${figure(home.exports)} now in ${home.library}`),
  ]
  return [`${removed}: ${listed(fates)}.`]
}
