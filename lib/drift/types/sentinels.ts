import { sum } from '../../collections'
import type { EnumDeclaration } from '../../facts/declarations'
import { isReserved, wordsOf } from './names'

/** How a value can bound the others: it repeats one, comes next after a run or counts them, or lies above or below all. */
type Role = 'alias' | 'next' | 'ceiling' | 'floor' | 'invalid'

interface Entry {
  value: bigint
  words: readonly string[]
}

const LOWER = /^(first|begin|start|min|minimum)$/
/** `num` and `max` are also run together with what follows: `NUMHEAPTYPES`, `MAXID`. */
const UPPER = /^(invalid|range|last|end|count|cnt|max|maximum|maxid|num|number|num[a-z]*[^c]s|total|sentinel|size)$/
/** What a bound may call the enumerators. */
const GENERIC =
  /^(.{1,2}|(type|kind|code|value|val|enum|id|op|item|element|mode|option)s?|index|entry|entries|valid|(un)?known|(un)?defined|supported)$/
/** Beside one of these, `Max` is an operation. */
export const OPERATION = /^(sum|add|prod|mul|avg|average|mean)$/
/** Among things to ask for, `SIZE` is one of them. */
export const QUERY = /^(info|attr|attribute|prop|property|param|parameter|query)$/

/** Elsewhere, an `INVALID` that comes last stands for whatever is no member. */
export const OUTCOME = /^(status|error|err|errno|result|ret|return|code)$/

const isBoundWord = (word: string): boolean => LOWER.test(word) || UPPER.test(word)
const singular = (word: string): string => word.replace(/s$/, '')

function commonPrefix([first = [], ...others]: (readonly string[])[]): readonly string[] {
  const end = first.findIndex((word, at) => others.some((words) => words[at] !== word))
  return first.slice(0, end < 0 ? -1 : end)
}

/** One side of an enum, which tells its bounds from its members by their names and their values. */
export class Bounds {
  private readonly entries = new Map<string, Entry>()
  private readonly sharers = new Map<bigint, Entry[]>()
  private readonly named = new Set<Entry>()
  /** The values of the enumerators that stand for something. */
  private readonly members = new Set<bigint>()
  private readonly operations = new Set<string>()
  private readonly lowest: bigint | undefined
  private readonly highest: bigint | undefined

  constructor({ name: title, enumerators }: Pick<EnumDeclaration, 'name' | 'enumerators'>) {
    for (const { name, value } of enumerators) this.entries.set(name, { value: BigInt(value), words: wordsOf(name) })
    const all = [...this.entries.values()]
    const plain = all.filter(({ words }) => !isBoundWord(words.at(-1) ?? '') && !words.some((word) => word === 'num'))
    const prefix = commonPrefix(plain.map(({ words }) => words))
    const hasSuccess = all.some(({ words }) => /^(ok|success)$/.test(words.at(-1) ?? ''))
    let previous: Entry[] = []
    for (const [name, entry] of this.entries) {
      const { value, words } = entry
      if (!this.sharers.get(value)?.push(entry)) this.sharers.set(value, [entry])
      if (OPERATION.test(words.at(-1) ?? '')) this.operations.add(words.slice(0, -1).join())
      const isOutcome =
        words.includes('invalid') &&
        (hasSuccess ||
          !/invalid( type| kind)?$/.test(words.join(' ')) ||
          [...words, ...wordsOf(title)].some((word) => OUTCOME.test(word)))
      if (!isOutcome && namesBound(words, prefix, wordsOf(title), previous)) this.named.add(entry)
      else if (!isReserved(name)) {
        this.members.add(value)
        previous = [...previous.slice(-1), entry]
      }
    }
    const sorted = [...this.members].sort((a, b) => Number(a - b))
    this.lowest = sorted[0]
    this.highest = sorted.at(-1)
  }

  rolesOf(name: string): Role[] {
    const entry = this.entries.get(name)
    const { lowest, highest, members } = this
    if (!entry?.words.some(isBoundWord) || lowest === undefined || highest === undefined) return []
    const { value, words } = entry
    const isAlias = this.named.has(entry)
      ? members.has(value)
      : words.some((word) => /^(first|last)$/.test(word)) && this.isShared(value)
    const roles: Role[] = isAlias ? ['alias'] : []
    if (!this.named.has(entry) || (!isAlias && this.isOneOfAKind(entry))) return roles
    if (words.some((word) => UPPER.test(word))) {
      if ((this.sharers.has(value - 1n) && !members.has(value + 1n)) || value === BigInt(members.size))
        roles.push('next')
      if (value >= highest) roles.push('ceiling')
    }
    if (words.some((word) => LOWER.test(word)) && value <= lowest) roles.push('floor')
    if (words.includes('invalid') && (value < lowest || value > highest)) roles.push('invalid')
    return roles
  }

  private isShared(value: bigint): boolean {
    return (this.sharers.get(value)?.length ?? 0) > 1
  }

  /** `Max` beside `Sum`, or `END` right after its `BEGIN`, encloses nothing. */
  private isOneOfAKind({ value, words }: Entry): boolean {
    const stem = words.slice(0, -1).join()
    const [below] = this.isShared(value - 1n) ? [] : (this.sharers.get(value - 1n) ?? [])
    return (
      (/^(max|min)/.test(words.at(-1) ?? '') && this.operations.has(stem)) ||
      (below !== undefined && LOWER.test(below.words.at(-1) ?? '') && below.words.slice(0, -1).join() === stem)
    )
  }
}

/** A bound's name adds no subject of its own to those of its enum and its neighbours, as `ATTR_WAVE_COUNT` does. */
function namesBound(
  words: readonly string[],
  prefix: readonly string[],
  title: readonly string[],
  previous: Entry[],
): boolean {
  const isOfFamily = prefix.length > 0 && prefix.every((word, at) => words[at] === word)
  const own = isOfFamily ? words.slice(prefix.length) : words
  const isEcho = (word: string): boolean => {
    const isIn = (others: readonly string[]): boolean => others.some((other) => singular(other) === singular(word))
    return isIn(title) || isIn(prefix) || (previous.length > 1 && previous.every((entry) => isIn(entry.words)))
  }
  const subjects = sum(own, (word) => Number(!isBoundWord(word) && !GENERIC.test(word) && !isEcho(word)))
  if (own.includes('size')) return subjects === 0 && !own.includes('max') && !words.some((word) => QUERY.test(word))
  return own.some(isBoundWord) && (subjects === 0 || !isOfFamily)
}

/** Whether an enumerator is there only to give its enum a width, an end or a member at all. */
export function isPlaceholder(name: string, values: string[], { enumerators }: EnumDeclaration): boolean {
  const words = wordsOf(name)
  const isWidest = (value: string): boolean => /^(7f|ff)(ff)+$/.test(BigInt.asUintN(64, BigInt(value)).toString(16))
  return (
    words.at(-1) === 'tbd' ||
    (words.includes('force') && values.every(isWidest)) ||
    (words.includes('dummy') && enumerators.length === 1)
  )
}

/** Whether an enumerator bounds the others in one way on both sides, and has a cause to move. */
export function isSentinel(name: string, before: Bounds, after: Bounds, membersChanged: boolean): boolean {
  const was = before.rolesOf(name)
  const kept = after.rolesOf(name).filter((role) => was.includes(role))
  return (
    kept.includes('alias') || kept.includes('invalid') || (kept.length > 0 && (membersChanged || !was.includes('next')))
  )
}
