// What a check saw of each thing that it lists, where the thing's name does not say it all. Waivers hold these lines,
// in databases and in people's files, so a line that is written in another way voids them.
import { groupBy } from '../collections'
import { contentHash } from '../facts/fact-set'

/** For each aspect, how to speak of a line that a waiver lacks. */
const ASPECTS = {
  change: (thing) => `another change to ${thing}`,
  size: (thing, value) => `another size of ${thing} (${value})`,
  arguments: (thing) => `other arguments of ${thing}`,
  pressure: (thing) => `more spills or scratch memory in ${thing}`,
  lacks: (thing, value) =>
    value === ALL ? `the lack of all code for ${thing}` : `another gap for ${thing} (${value})`,
  through: (thing, value) => `the lack of ${thing} in ${value}`,
  shared: (thing, value) => `another clash over ${thing} (${value})`,
  accepts: (thing, value) => `an older ${thing} (${value})`,
  target: (thing, value) => `another target of ${thing} (${value})`,
  named: (thing, value) => `the use of ${thing} in ${value}`,
  used: (thing, value) => `another use of ${thing} (${value})`,
  program: (thing) => `the same fault in the program ${thing}`,
  in: (thing, value) => `${thing} in ${value}`,
} satisfies Record<string, (thing: string, value: string) => string>

type Aspect = keyof typeof ASPECTS

/** What a target `lacks` where its name alone is given. That covers the lack of any part. */
export const ALL = 'all'

const LINE = new RegExp(`^(.*?): (${Object.keys(ASPECTS).join('|')})(?: (.*))?$`, 's')
const BOUND = /^(.* [<>]=)([\d.]+)$/s

/** A value that ends in ` <=N` or ` >=N` also covers the milder ones, so that a partial fix is no new break. */
export function seen(thing: string, aspect: Aspect, value = ''): string {
  return `${thing}: ${aspect} ${value}`.trimEnd()
}

export function digestOf(facts: unknown): string {
  return contentHash(JSON.stringify(facts)).slice(0, 12)
}

export function partsOf(line: string): { thing: string; aspect?: Aspect; value: string } {
  const [, thing = line, aspect, value = ''] = LINE.exec(line) ?? []
  return { thing, aspect: aspect as Aspect | undefined, value }
}

export function saysMoreThanName(line: string): boolean {
  return line !== seen(partsOf(line).thing, 'lacks', ALL)
}

export function seenInWords(line: string): string {
  const { thing, aspect, value } = partsOf(line)
  return aspect ? ASPECTS[aspect](thing, value) : line
}

/** The lines that no known one covers. */
export function unseen(known: string[], lines: string[]): string[] {
  const same = new Set(known)
  const others = lines.filter((line) => !same.has(line))
  if (others.length === 0) return []
  const bounds = groupBy(known, (line) => BOUND.exec(line)?.[1])
  return others.filter((line) => {
    const { thing, aspect } = partsOf(line)
    if (aspect === 'lacks' && same.has(seen(thing, aspect, ALL))) return false
    const [, start] = BOUND.exec(line) ?? []
    if (!start) return true
    const worse = start.endsWith('<=') ? 1 : -1
    return (bounds.get(start) ?? []).every((bound) => worse * line.localeCompare(bound, 'en', { numeric: true }) > 0)
  })
}
