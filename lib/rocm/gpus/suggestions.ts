import { wordsOf } from './words'

/** AMD's models of three digits end at the RX 640. A higher number is the start of one of four. */
const HIGHEST_SHORT_MODEL = 640

function isStartOf(typed: string, word: string): boolean {
  const isWholeNumber = /^\d{3}$/.test(typed) && Number(typed) <= HIGHEST_SHORT_MODEL
  return word.startsWith(typed) && !(isWholeNumber && /\d/.test(word.charAt(typed.length)))
}

/** The names that have each word of a text whose last word may be unfinished. Those that end with it come first. */
export function suggestionsFor<T extends { text: string }>(text: string, names: T[]): T[] {
  const typed = wordsOf(text).filter((word) => word !== 'gpu')
  const last = typed.pop()
  if (last === undefined) return []
  return names
    .map((name) => ({ name, words: wordsOf(name.text) }))
    .filter(({ words }) => typed.every((word) => words.includes(word)) && words.some((word) => isStartOf(last, word)))
    .sort((a, b) => Number(b.words.at(-1) === last) - Number(a.words.at(-1) === last))
    .map(({ name }) => name)
}
