import { compareText } from '../../collections'
import { compareNumbers, epochVersionRevision, inTurn } from '../common-versions'

/** rpm-version(7): a tilde sorts before the end, a caret after it, and letters before numbers. */
function rank(segment: string): number {
  if (segment === '') return 1
  return segment === '~' ? 0 : segment === '^' ? 2 : /^\d/.test(segment) ? 4 : 3
}

function compareSegments(a: string = '', b: string = ''): number {
  return rank(a) - rank(b) || (/^\d/.test(a) ? compareNumbers(a, b) : compareText(a, b))
}

/** Orders two versions or two releases, as `rpmvercmp` does. */
export function compareRpmParts(a: string = '', b: string = ''): number {
  const segments = (part: string): string[] => part.match(/[~^]|\d+|[A-Za-z]+/g) ?? []
  return inTurn(segments(a), segments(b), compareSegments)
}

export function compareRpmVersions(a: string, b: string): number {
  return inTurn(epochVersionRevision(a), epochVersionRevision(b), compareRpmParts)
}
