// An enumerator that is gone may have been renamed, or have lost its value to another. Names and comments tell which.
import { oncePerText } from '../../collections'
import type { Enumerator } from '../../facts/declarations'
import { stemsOf } from '../../facts/gist'
import { listed } from '../../words'
import { wordsOf } from './names'
import { OUTCOME } from './sentinels'

/** What marks a name that is only kept for old source. */
const RETIRED = /^(legacy|deprecated|old|obsolete|compat)$/

/** The words that tell each name from the rest of its enum. */
function ownWordsIn(enumerators: { name: string }[]): (name: string) => string[] {
  const all = enumerators.map(({ name }) => partsOf(name))
  const counts = new Map<string, number>()
  for (const words of all) for (const word of new Set(words)) counts.set(word, (counts.get(word) ?? 0) + 1)
  const isCommon = (word: string): boolean => all.length > 1 && (counts.get(word) ?? 0) > Math.max(1, all.length * 0.75)
  return oncePerText((name) => {
    const words = partsOf(name)
    return words.slice(words.findIndex((word, at) => !isCommon(word) || at === words.length - 1))
  })
}

/** `FP16` and `FP32` differ only in their numbers. */
export function partsOf(name: string): string[] {
  return name.split(/(\d+)/).flatMap((part, at) => (at % 2 ? part : wordsOf(part)))
}

/** Whether two names say the same, whatever the prefixes of their enums. */
export function isSameName(old: string[], now: string[]): boolean {
  return old.join('') === now.filter((word) => !RETIRED.test(word)).join('')
}

/** Whether one word may be the other cut short or spelled otherwise: `cfg` and `config`, `grey` and `gray`. */
function isVariant(a: string, b: string): boolean {
  const [short = '', long = ''] = [a, b].sort((x, y) => x.length - y.length)
  if (short === long) return true
  if (short.length < 3 || short[0] !== long[0] || /\d/.test(short)) return false
  if (short.length === long.length) return [...short].filter((letter, at) => letter !== long[at]).length === 1
  return [...long].reduce((found, letter) => found + Number(letter === short[found]), 0) === short.length
}

/** Whether all that one of the names says is in the other too. */
export function isAkin(old: string[], now: string[]): boolean {
  const covers = (a: string[], b: string[]): boolean => a.every((word) => b.some((other) => isVariant(word, other)))
  return covers(old, now) || covers(now, old) || isVariant(old.join(''), now.join(''))
}

/** No rename goes from one word of a group to another. */
const RIVALS = [
  'read write',
  'load store',
  'send recv',
  'host device',
  'cpu gpu',
  'start stop',
  'start end',
  'begin end',
  'open close',
  'create destroy',
  'alloc free',
  'enable disable',
  'min max sum',
  'low high',
  'input output',
  'src dst',
  'sync async',
  'fine coarse',
  'upper lower',
  'row column',
].map((group) => group.split(' '))

/** Whether two names differ in one part alone, and that is an opposite, or another width or model as in `FP16` and `FP32`. */
export function areRivals(old: string[], now: string[]): boolean {
  const [pair, ...more] = old.flatMap((word, at) => (word === now[at] ? [] : [[word, now[at] ?? '']]))
  if (!pair || more.length > 0 || old.length !== now.length) return false
  return pair.every((part) => Number(part) >= 8) || RIVALS.some((group) => pair.every((word) => group.includes(word)))
}

/** A `sign` says what shows that the meaning is another. */
export type Meaning = 'same' | 'unknown' | { sign: string }

export function reuseOf(old: Enumerator, heir: Enumerator, sign: string): string {
  return `${old.name} is gone, and its value ${old.value} went to ${heir.name}. That is no rename: ${sign}.`
}

export function unsettledReuse(pairs: [old: string, heir: string][]): string {
  return `Values that went to another name: ${listed(pairs.map((names) => names.join(' to ')))}. That breaks old programs unless the meaning is the same.`
}

/** The two sides of an enum, or of a family of constants. */
export class Succession {
  readonly oldWords: (name: string) => string[]
  readonly newWords: (name: string) => string[]
  private readonly newcomers: Enumerator[]
  /** How many of those that stayed have a stem in their name or their comment. */
  private readonly usage = new Map<string, number>()
  private readonly stayed: number

  constructor(
    private readonly before: Enumerator[],
    private readonly after: Enumerator[],
  ) {
    this.oldWords = ownWordsIn(before)
    this.newWords = ownWordsIn(after)
    const oldNames = new Set(before.map(({ name }) => name))
    this.newcomers = after.filter(({ name }) => !oldNames.has(name))
    this.stayed = after.length - this.newcomers.length
    for (const { name, gist = '' } of after.filter(({ name }) => oldNames.has(name)))
      for (const stem of new Set([...stemsOf(name), ...gist.split(' ')]))
        this.usage.set(stem, (this.usage.get(stem) ?? 0) + 1)
  }

  /** Whether the constant that has the value of one that is gone means the same. */
  meaningOf(old: Enumerator, heir: Enumerator): Meaning {
    const was = this.oldWords(old.name)
    const is = this.newWords(heir.name)
    const holders = this.after.filter(({ value }) => value === heir.value)
    const told = this.toldOf(old)
    const tells = this.toldOf(heir)
    if (told.length > 0 && told.join() === tells.join()) return areRivals(was, is) ? 'unknown' : 'same'
    if (holders.length === 1 && areRivals(was, is)) return { sign: 'the names exclude each other' }
    if (holders.some(({ name }) => isAkin(was, this.newWords(name)))) return 'same'
    // An alias may keep the meaning, and a list with no name left may have been rewritten in other terms.
    if (holders.length > 1 || this.stayed === 0) return 'unknown'
    const subjects = [...was, ...this.distinctive(old.gist)]
    const isRelated = (word: string): boolean =>
      subjects.some(
        (each) =>
          isVariant(word, each) ||
          (Math.min(word.length, each.length) > 3 && (word.includes(each) || each.includes(word))),
      )
    if ([...is, ...this.distinctive(heir.gist)].some(isRelated)) return 'unknown'
    if (told.length > 0 && tells.length > 0) return { sign: 'their comments have nothing in common' }
    if (told.includes('depr')) return { sign: 'the old one was deprecated with no successor' }
    const sibling = was.length > 1 && this.siblingOf(heir)
    return sibling ? { sign: `it came with ${sibling.name}, on a new subject` } : 'unknown'
  }

  private distinctive(gist = ''): string[] {
    return gist.split(' ').filter((stem) => stem !== '' && 2 * (this.usage.get(stem) ?? 0) <= this.stayed)
  }

  /** What a comment adds to the name. */
  private toldOf({ name, gist }: Enumerator): string[] {
    const named = stemsOf(name)
    return this.distinctive(gist).filter((stem) => !named.includes(stem))
  }

  /** One with a value of its own that came with the heir, and differs from it in the last word, as `MIGRATE_END` does from `MIGRATE_START`. */
  private siblingOf(heir: Enumerator): Enumerator | undefined {
    const words = this.newWords(heir.name)
    const subject = words.slice(0, -1)
    const isKnown = (word: string): boolean => this.before.some(({ name }) => this.oldWords(name).includes(word))
    if (subject.every(isKnown) || /\d/.test(words.at(-1) ?? '')) return undefined
    // Errors come in families, such as `INVALID_*`, and an old one is often renamed into one.
    const isOfOutcomes = this.before.some(({ name }) =>
      wordsOf(name).some((word) => OUTCOME.test(word) || /^(ok|success)$/.test(word)),
    )
    return this.newcomers.find(
      ({ name, value }) =>
        (!isOfOutcomes || areRivals(words, this.newWords(name))) &&
        this.newWords(name).slice(0, -1).join() === subject.join() &&
        this.before.every((each) => each.value !== value),
    )
  }
}
