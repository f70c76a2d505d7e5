import { compareNumbers, epochVersionRevision, inTurn } from '../common-versions'

/** Debian Policy 5.6.12: a tilde sorts before everything, even the end, and letters before other characters. */
function weight(char: string | undefined): number {
  if (char === undefined) return 0
  return char === '~' ? -1 : char.charCodeAt(0) + (/[A-Za-z]/.test(char) ? 0 : 256)
}

function compareRuns([, a = '', aDigits]: string[] = [], [, b = '', bDigits]: string[] = []): number {
  return inTurn([...a], [...b], (one, other) => weight(one) - weight(other)) || compareNumbers(aDigits, bDigits)
}

function compareParts(a: string = '', b: string = ''): number {
  const runs = (part: string): string[][] => [...part.matchAll(/(\D*)(\d*)/g)]
  return a === b ? 0 : inTurn(runs(a), runs(b), compareRuns)
}

export function compareDebianVersions(a: string, b: string): number {
  return inTurn(epochVersionRevision(a), epochVersionRevision(b), compareParts)
}
