import { InputError } from '@/lib/errors'
import type { Hunk, HunkLine } from './hunks'
import { quoted, type Line } from './lines'

/**
 * Applies hunks as `git apply` does: at an offset if need be, and never with less context.
 * Blank lines take no part, and are not in the result.
 */
export function applyHunks(oldLines: string[], hunks: Hunk[]): string[] {
  const old = oldLines.flatMap((text, index) => (text ? [{ number: index + 1, text }] : []))
  const pieces: string[][] = []
  let done = 0
  for (const [index, hunk] of hunks.entries()) {
    const before = side(hunk, '-')
    const stated = statedPosition(old, hunk, before, done)
    const position = nearestMatch(old, before, stated, done)
    if (position === null) {
      const cause = mismatch(old, hunk, stated, done)
      throw new InputError(`hunk ${index + 1}, at line ${hunk.line} of the patch, does not apply: ${cause}`)
    }
    pieces.push(texts(old.slice(done, position)), side(hunk, '+'))
    done = position + before.length
  }
  return [...pieces, texts(old.slice(done))].flat()
}

function texts(lines: { text: string }[]): string[] {
  return lines.map(({ text }) => text)
}

function side(hunk: Hunk, own: HunkLine['sign']): string[] {
  return texts(hunk.lines.filter(({ sign, text }) => text && (sign === ' ' || sign === own)))
}

/** A hunk without old lines states the line that it follows, and any other its first line. */
function statedPosition(old: Line[], hunk: Hunk, before: string[], from: number): number {
  const first = hunk.oldStart + (before.length === 0 ? 1 : 0)
  let position = from
  while ((old[position]?.number ?? Infinity) < first) position++
  return position
}

function nearestMatch(old: Line[], wanted: string[], stated: number, from: number): number | null {
  const matchesAt = (position: number): boolean =>
    position >= from && wanted.every((text, offset) => old[position + offset]?.text === text)
  for (let distance = 0; distance <= old.length; distance++) {
    if (matchesAt(stated + distance)) return stated + distance
    if (matchesAt(stated - distance)) return stated - distance
  }
  return null
}

function mismatch(old: Line[], hunk: Hunk, stated: number, from: number): string {
  const before = side(hunk, '-')
  const offset = before.findIndex((text, index) => old[stated + index]?.text !== text)
  const found = old[stated + offset]
  const expected = quoted(before[offset] ?? '')
  const difference = found
    ? `it expects ${expected} at line ${found.number}, which is ${quoted(found.text)}`
    : `it expects ${expected} after the file's end`
  const after = side(hunk, '+')
  const isApplied = after.length > 0 && nearestMatch(old, after, stated, from) !== null
  return isApplied ? `${difference}. The patch seems to be applied already` : difference
}
