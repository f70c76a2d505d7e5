import { createRequire } from 'node:module'
import type * as Re2 from 're2js'
import { once } from './collections'

export type Matcher = (name: string) => boolean

/** Most diffs have no glob beyond one star, and are spared loading it. */
const re2 = once((): typeof Re2 => createRequire(import.meta.url)('re2js'))

const TOKEN = /\\.|\[[!^]?\]?(?:\[:\w{1,9}:\]|[^\]]){0,200}\]|\{\w\.\.\w\}|\*+|./gsu

/** With `hasChoices`, `{a,b}` and `(a|b)` stand for either. */
function expressionOf(glob: string, hasChoices: boolean): string {
  const { RE2JS } = re2()
  let braces = 0
  return glob.replaceAll(TOKEN, (token) => {
    if (token.startsWith('*')) return '.*'
    if (token === '?') return '.'
    if (token.startsWith('\\')) return RE2JS.quote(token.slice(1) || token)
    if (!hasChoices) return RE2JS.quote(token)
    if (/^\[./s.test(token)) return token.replace(/^\[!/, '[^')
    if (/^\{./.test(token)) return `[${token[1]}-${token[4]}]`
    braces += Number(token === '{') - Number(token === '}')
    if (token === '{' || token === '(') return '(?:'
    if (token === '}' || token === ')') return ')'
    return token === '|' || (token === ',' && braces > 0) ? '|' : RE2JS.quote(token)
  })
}

/** Globs come from users and packages, so they run on RE2, whose time is linear in the name whatever the glob. */
export function globMatcher(glob: string): Matcher {
  const [start = '', end, ...more] = glob.split('*')
  if (more.length === 0 && !/[?[{(|\\]/.test(glob))
    return end === undefined
      ? (name) => name === glob
      : (name) => name.startsWith(start) && name.slice(start.length).endsWith(end)
  const { RE2JS, RE2JSException } = re2()
  let expression: Re2.RE2JS
  try {
    expression = RE2JS.compile(expressionOf(glob, true), RE2JS.DOTALL)
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error
    // Brackets that do not pair up are plain text, as in a shell.
    expression = RE2JS.compile(expressionOf(glob, false), RE2JS.DOTALL)
  }
  return (name) => name === glob || expression.testExact(name)
}

export function isException(glob: string): boolean {
  return glob.startsWith('!')
}

/** Whether a thing that goes by some names matches one of the globs and none of those that start with `!`. */
export function globsMatcher(globs: string[]): (...names: string[]) => boolean {
  const wanted = globs.filter((glob) => !isException(glob)).map(globMatcher)
  const excepted = globs.filter(isException).map((glob) => globMatcher(glob.slice(1)))
  const anyOf = (matchers: Matcher[], names: string[]): boolean => matchers.some((matches) => names.some(matches))
  return (...names) => anyOf(wanted, names) && !anyOf(excepted, names)
}

/** For a list in which exceptions alone mean everything else. */
export function orEverything(globs: string[]): string[] {
  return globs.length > 0 && globs.every(isException) ? ['*', ...globs] : globs
}
