import type { VersionOrder, Versions } from './ecosystem'

function upstreamOf(version: string): string {
  return version.replace(/-[^-]*$/, '')
}

/** For versions whose last hyphen, if any, starts the packager's revision. Headers of a later revision still fit. */
export function commonVersions(compare: VersionOrder): Versions {
  return {
    compare,
    isSameRelease: (ofHeaders, ofLibrary) =>
      upstreamOf(ofHeaders) === upstreamOf(ofLibrary) && compare(ofHeaders, ofLibrary) >= 0,
  }
}

/** Runs of digits of any length. An empty one is zero. */
export function compareNumbers(a: string = '', b: string = ''): number {
  return Math.sign(Number(BigInt(a) - BigInt(b)))
}

/** The order of the first pair that differs. The shorter list goes on with `undefined`. */
export function inTurn<T>(a: T[], b: T[], compare: (a?: T, b?: T) => number): number {
  for (let at = 0; at < Math.max(a.length, b.length); at++) {
    const order = compare(a[at], b[at])
    if (order !== 0) return order
  }
  return 0
}

/** The parts of `[epoch:]version[-revision]`. */
export function epochVersionRevision(whole: string): [string, string, string] {
  const [, epoch = '0', version = '', revision = ''] = /^(?:(\d+):)?(.*?)(?:-([^-]*))?$/s.exec(whole) ?? []
  return [epoch, version, revision]
}
