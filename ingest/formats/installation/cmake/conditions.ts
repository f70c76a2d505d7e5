import type { Word } from './commands'

/** Stands for text that only running the file would tell. */
export const UNKNOWN = '*'

/** Null is unknown. `fresh` holds unless something has been loaded already, as `NOT TARGET x` does, and `loaded` is its opposite. */
export type Truth = boolean | 'fresh' | 'loaded' | null

const FALSE = /^(|0|off|no|false|n|ignore|notfound|.*-notfound)$/i
const TRUE = /^(on|yes|true|y|[1-9]\d*)$/i

export function not(truth: Truth): Truth {
  return truth === 'fresh' ? 'loaded' : truth === 'loaded' ? 'fresh' : truth === null ? null : !truth
}

export function and(a: Truth, b: Truth): Truth {
  const order: Truth[] = [false, 'loaded', null, 'fresh', true]
  return order.find((each) => each === a || each === b) ?? null
}

/** What an `if` makes of its expanded words. Parentheses leave it unknown. */
export function truthOf(words: Word[], variables: ReadonlyMap<string, string>): Truth {
  const texts = words.map(({ text, isQuoted }) => (isQuoted ? '' : text))
  if (texts.includes('(') || words.length > 64) return null
  const of = (start: number, end?: number): Truth => truthOf(words.slice(start, end), variables)
  // CMake gives AND and OR one rank, and goes from the left.
  const at = texts.findLastIndex((text) => text === 'AND' || text === 'OR')
  if (at >= 0) return texts[at] === 'AND' ? and(of(0, at), of(at + 1)) : not(and(not(of(0, at)), not(of(at + 1))))
  if (texts[0] === 'NOT') return not(of(1))
  if (texts[0] === 'TARGET') return 'loaded'
  if (texts[0] === 'IS_SYMLINK' && words[1]?.text === variables.get('CMAKE_CURRENT_LIST_FILE')) return false
  if (texts.join(' ') === 'COMMAND include_guard') return true
  const [first, , second] = words.map(({ text, isQuoted }) =>
    isQuoted || FALSE.test(text) || TRUE.test(text) ? text : (variables.get(text) ?? UNKNOWN),
  )
  if (first === undefined || `${first}${second}`.includes(UNKNOWN)) return null
  if (words.length === 1) return words[0]?.isQuoted ? TRUE.test(first) : !FALSE.test(first)
  return words.length === 3 && texts[1] === 'STREQUAL' ? first === second : null
}
