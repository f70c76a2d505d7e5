import { groupBy } from '../collections'
import type { Build } from '../facts'

/** Debian Policy 5.6.12: a tilde sorts before everything, even the end, and letters before other characters. */
function weight(char: string | undefined): number {
  if (char === undefined) return 0
  return char === '~' ? -1 : char.charCodeAt(0) + (/[A-Za-z]/.test(char) ? 0 : 256)
}

function comparePart(a: string, b: string): number {
  if (a === b) return 0
  const [left = [], right = []] = [a, b].map((part) => [...part.matchAll(/(\D*)(\d*)/g)])
  for (let at = 0; at < Math.max(left.length, right.length); at++) {
    const [, leftText = '', leftDigits = ''] = left[at] ?? []
    const [, rightText = '', rightDigits = ''] = right[at] ?? []
    for (let char = 0; char < Math.max(leftText.length, rightText.length); char++) {
      const order = weight(leftText[char]) - weight(rightText[char])
      if (order !== 0) return order
    }
    if (BigInt(leftDigits) !== BigInt(rightDigits)) return BigInt(leftDigits) < BigInt(rightDigits) ? -1 : 1
  }
  return 0
}

export function compareDebianVersions(a: string, b: string): number {
  const [left = [], right = []] = [a, b].map((version) => /^(?:(\d+):)?(.*?)(?:-([^-]*))?$/s.exec(version)?.slice(1))
  return [0, 1, 2].reduce((order, part) => order || comparePart(left[part] ?? '', right[part] ?? ''), 0)
}

export type Versioned = Pick<Build, 'name' | 'architecture' | 'version'> & {
  manifest?: { releaseNumber: number | null }
}

/** A release holds one build of each package and architecture. */
export function slotOf(build: Versioned): string {
  return `${build.name} ${build.architecture}`
}

/** Solus's release number outranks the version. Other formats' versions are ordered as Debian's are. */
export function newestFirst(a: Versioned, b: Versioned): number {
  return (
    (b.manifest?.releaseNumber ?? 0) - (a.manifest?.releaseNumber ?? 0) || compareDebianVersions(b.version, a.version)
  )
}

export function newestBuilds<T extends Versioned>(builds: T[]): T[] {
  return [...groupBy(builds.toSorted(newestFirst), slotOf).values()].map(([newest]) => newest)
}
