/** A line of a package's own headers, after preprocessing. */
export interface CodeLine {
  path: string
  line: number
  text: string
}

const TOKEN =
  /R"(\w{0,16})\(.{0,4096}?\)\1"|"(?:[^"\\]|\\.){0,4096}"|'(?:[^'\\]|\\.){1,8}'|\d[\w.']*|[\w$]+|::|->|\.\.\.|[!=]=|\S/g
const CLOSERS: Record<string, string | undefined> = { '(': ')', '[': ']', '{': '}', '<': '>' }
/** These and their parentheses say nothing of what is declared. */
const DECORATION = /^(__attribute__|__attribute|__declspec|alignas|_Alignas|__asm__|__asm|asm|decltype|__typeof__)$/

/** It runs for each token, often before V8 has compiled anything, and a regular expression costs several times more. */
export function isWord(token: string | undefined): token is string {
  const first = (token?.charCodeAt(0) ?? 0) | 32
  return ((first >= 97 && first <= 122) || token?.[0] === '_') && token?.at(-1) !== '"'
}

export function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? []
}

/** The index after the bracket that closes the one at `start`. A `<` counts only outside other brackets. */
export function afterGroup(tokens: string[], start: number): number {
  const isAngle = tokens[start] === '<'
  let depth = 0
  let angles = 0
  for (let at = start; at < tokens.length; at++) {
    const token = tokens[at]
    if (token === '(' || token === '[' || token === '{') depth++
    else if (token === ')' || token === ']' || token === '}') depth--
    else if (isAngle && depth === 0) angles += token === '<' ? 1 : token === '>' ? -1 : 0
    if (depth <= 0 && angles <= 0) return at + 1
  }
  return tokens.length
}

/** Splits at the commas outside brackets. */
export function splitList(tokens: string[]): string[][] {
  const items: string[][] = []
  let start = 0
  for (let at = 0; at < tokens.length;) {
    const token = tokens[at] as string
    if (token === ',') {
      items.push(tokens.slice(start, at))
      start = at + 1
    }
    const opens = token === '<' ? isWord(tokens[at - 1]) && tokens[at + 1] !== '<' : Object.hasOwn(CLOSERS, token)
    at = opens ? afterGroup(tokens, at) : at + 1
  }
  return tokens.length > 0 ? [...items, tokens.slice(start)] : []
}

export function undecorated(tokens: string[]): string[] {
  const kept: string[] = []
  for (let at = 0; at < tokens.length;) {
    const token = tokens[at] as string
    if (tokens[at + 1] === '(' && DECORATION.test(token)) at = afterGroup(tokens, at + 1)
    else if (token === '[' && tokens[at + 1] === '[') at = afterGroup(tokens, at)
    else kept.push(tokens[at++] as string)
  }
  return kept
}
