// castxml says nothing of templates, bodies and calling conventions. The compiler has accepted the preprocessed text
// by now, so its brackets are enough to tell them.
import { type Callable, callableIn, classIn, type Head, headOf } from './heads'
import { afterGroup, type CodeLine, isWord, tokensOf } from './tokens'

interface Enclosure {
  name: string
  is: 'namespace' | 'inline namespace' | 'class' | 'template'
}

/** One declaration in a namespace or a class. */
export interface Statement extends Head {
  scope: Enclosure[]
  access: 'public' | 'protected' | 'private'
  path: string
  lines: [first: number, last: number]
  /** With its attributes. */
  tokens: string[]
  callable: Callable | null
  /** A function's, with its member initializers. */
  body: string[] | null
  /** The name of the class that it defines. */
  defines?: string
}

/** No declaration that people write has so many braces before its body, and each costs a reading of its head. */
const MOST_BRACES = 256
/** Clang refuses deeper brackets too. */
const DEEPEST = 256

export function statementsIn(code: CodeLine[]): Statement[] {
  const tokens: string[] = []
  const places: CodeLine[] = []
  for (const line of code) {
    for (const token of tokensOf(line.text)) {
      tokens.push(token)
      places.push(line)
    }
  }
  const found: Statement[] = []
  let at = 0
  let depth = 0

  function block(scope: Enclosure[], access: Statement['access']): void {
    depth++
    while (at < tokens.length && tokens[at] !== '}') {
      if (tokens[at + 1] === ':' && /^(public|protected|private)$/.test(tokens[at] as string)) {
        access = tokens[at] as Statement['access']
        at += 2
      } else statement(scope, access)
    }
    depth--
    at++
  }

  function statement(scope: Enclosure[], access: Statement['access']): void {
    const start = at
    const read = (): Statement => {
      const own = tokens.slice(start, at)
      const head = headOf(own)
      const { path, line } = places[start] as CodeLine
      const lines: Statement['lines'] = [line, places[at]?.line ?? line]
      // Spreading the head would cost more than reading it.
      const { templates, isInstantiation, rest } = head
      return {
        templates,
        isInstantiation,
        rest,
        scope,
        access,
        path,
        lines,
        tokens: own,
        callable: callableIn(head),
        body: null,
      }
    }
    for (let braces = 0; at < tokens.length && tokens[at] !== ';' && tokens[at] !== '}';) {
      const token = tokens[at]
      if (token === '{' && braces++ < MOST_BRACES && depth <= DEEPEST && opened(read())) return
      at = token === '{' || token === '(' || token === '[' ? afterGroup(tokens, at) : at + 1
    }
    if (at > start) found.push(read())
    if (tokens[at] === ';') at++
  }

  /** Reads what the brace at hand opens, unless it is an initializer or a list of enumerators. */
  function opened(head: Statement): boolean {
    const { scope, rest, callable, templates } = head
    const isInline = rest[0] === 'inline'
    const defined = classIn(head)
    if (rest[Number(isInline)] === 'namespace') {
      const names = rest.slice(1 + Number(isInline)).filter(isWord)
      at++
      block(
        [...scope, ...names.map((name): Enclosure => ({ name, is: isInline ? 'inline namespace' : 'namespace' }))],
        'public',
      )
    } else if (rest.length === 2 && rest[0] === 'extern' && rest[1]?.startsWith('"')) {
      at++
      block(scope, 'public')
    } else if (defined) {
      const is = templates.length > 0 ? 'template' : 'class'
      found.push({ ...head, ...(!defined.isSpecialized && { defines: defined.path.join('::') }) })
      at++
      const inner = (defined.path.length > 0 ? defined.path : ['']).map((name): Enclosure => ({ name, is }))
      block([...scope, ...inner], rest.includes('class') ? 'private' : 'public')
    } else if (callable) {
      const initializers = callable.after.indexOf(':')
      if (initializers >= 0 && !/^([)}]|\.\.\.)$/.test(rest.at(-1) ?? '')) return false
      const end = afterGroup(tokens, at)
      found.push({
        ...head,
        body: [...(initializers < 0 ? [] : callable.after.slice(initializers)), ...tokens.slice(at, end)],
      })
      at = end
    } else return false
    return true
  }

  while (at < tokens.length) block([], 'public')
  return found
}

export function isTemplated({ templates, scope }: Statement): boolean {
  return templates.length > 0 || scope.some(({ is }) => is === 'template')
}

/** As programs write it, or with `inSymbols` as symbols spell it, where inline namespaces show. */
export function qualified(
  { scope, rest }: Pick<Statement, 'scope' | 'rest'>,
  path: string[],
  inSymbols = false,
): string {
  const outer = scope.filter(
    ({ is }) => (inSymbols || is !== 'inline namespace') && (rest[0] !== 'friend' || is.endsWith('namespace')),
  )
  return [...outer.map(({ name }) => name), ...path].join('::')
}
