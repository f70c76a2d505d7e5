// The part of a C++ declaration before its body or its semicolon.
import type { Overload } from '@/lib/facts/declarations'
import { afterGroup, isWord, splitList, undecorated } from './tokens'

export interface Head {
  /** The parameters of each `template <…>` before it. An explicit instantiation has none. */
  templates: string[][][]
  isInstantiation: boolean
  /** All that follows those, without attributes. */
  rest: string[]
}

export interface Callable {
  /** With the classes or namespaces that qualify it, and without template arguments. */
  path: string[]
  before: string[]
  parameters: string[][]
  after: string[]
}

const NO_FUNCTION = /^(typedef|using|static_assert|_Static_assert)$/
const TYPE_WORD = /^(void|int|char|long|short|unsigned|signed|float|double|bool|const|_Atomic|_BitInt|noexcept|sizeof)$/

export function headOf(tokens: string[]): Head {
  const plain = undecorated(tokens)
  const templates = []
  let at = plain[0] === 'extern' && plain[1] === 'template' ? 1 : 0
  while (plain[at] === 'template' && plain[at + 1] === '<') {
    const end = afterGroup(plain, at + 1)
    templates.push(splitList(plain.slice(at + 2, end - 1)))
    at = end
  }
  const isInstantiation = plain[at] === 'template'
  return { templates, isInstantiation, rest: plain.slice(at + Number(isInstantiation)) }
}

/** The class that a head defines or instantiates, and whether it gives template arguments. */
export function classIn({ rest }: Head): { path: string[]; isSpecialized: boolean } | null {
  const start = rest.findIndex((token) => !/^(typedef|static|const|constexpr|inline|extern|__extension__)$/.test(token))
  if (!/^(class|struct|union)$/.test(rest[start] ?? '')) return null
  const path: string[] = []
  let isSpecialized = false
  for (let at = start + 1; at < rest.length && rest[at] !== ':' && rest[at] !== 'final';) {
    const token = rest[at] as string
    if (isWord(token) && (path.length === 0 || rest[at - 1] === '::')) path.push(token)
    else if (token === '<') isSpecialized = true
    else if (token !== '::') return null
    at = token === '<' ? afterGroup(rest, at) : at + 1
  }
  return { path, isSpecialized }
}

/** The function that a head declares. Operators are named as `Names` has them. */
export function callableIn({ rest }: Head): Callable | null {
  if (NO_FUNCTION.test(rest[0] ?? '')) return null
  let path: string[] = []
  for (let at = 0; at < rest.length;) {
    const token = rest[at] as string
    const extend = (name: string): string[] => [...(rest[at - 1] === '::' ? path : []), name]
    if (token === '=' || token === '{' || token === '[') return null
    if (token === 'operator') {
      const open = rest.indexOf('(', at + 2)
      if (open < 0) return null
      const name = rest.slice(at + 1, open).join('')
      const isConversion = /^[\w:]/.test(name) && !/^(new|delete)\b/.test(name)
      path = extend(`operator${isConversion ? ' (conversion)' : /^\w/.test(name) ? ` ${name}` : name}`)
      at = open
    } else if (token === '(') {
      const name = path.at(-1)
      if (!name || TYPE_WORD.test(name) || /^[*&]$/.test(rest[at + 1] ?? '')) return null
      const end = afterGroup(rest, at)
      const list = rest.slice(at + 1, end - 1)
      const parameters = list.join() === 'void' ? [] : splitList(list)
      return { path, before: rest.slice(0, at), parameters, after: rest.slice(end) }
    } else if (token === '<') at = afterGroup(rest, at)
    else if (token === '~') {
      path = extend(`~${rest[at + 1]}`)
      at += 2
    } else {
      if (token !== '::') path = isWord(token) && !TYPE_WORD.test(token) ? extend(token) : []
      at++
    }
  }
  return null
}

/** How many arguments the parameters of a function, a template or a macro take. */
export function arityOf(parameters: string[][]): Overload {
  const fixed = parameters.filter((tokens) => !tokens.includes('...'))
  const defaults = fixed.flatMap((tokens) =>
    tokens.includes('=')
      ? tokens
          .slice(tokens.indexOf('=') + 1)
          .join('')
          .slice(0, 80)
      : [],
  )
  return {
    takes: fixed.length,
    ...(defaults.length > 0 && { defaults }),
    ...(fixed.length < parameters.length && { variadic: true }),
  }
}

/** What the tokens after a function's parameters say of exceptions. Undefined where it may throw. */
export function exceptionPromise(after: string[]): 'noexcept' | 'conditional' | undefined {
  const [found, condition] =
    /^(?:(?:const|volatile|&) )*(?:noexcept (?:\( (\S+ \S+))?|throw \( \))/.exec(`${after.join(' ')} `) ?? []
  if (!found || condition === 'false )') return undefined
  return condition === undefined || condition === 'true )' ? 'noexcept' : 'conditional'
}

/** The fields or variables that a head declares, where it declares no function. */
export function variablesIn({ rest }: Head): string[] {
  if (NO_FUNCTION.test(rest[0] ?? '') || /^(friend|class|struct|union|enum|concept)$/.test(rest[0] ?? '')) return []
  return splitList(rest).flatMap((tokens, at) => {
    const end = tokens.findIndex((token) => /^[={[:(]$/.test(token))
    const [before, name] = ['', ...(end < 0 ? tokens : tokens.slice(0, end))].slice(-2)
    return isWord(name) && tokens[end] !== '(' && before !== '::' && (before || at > 0) ? name : []
  })
}

export function parameterName(tokens: string[]): string | undefined {
  const [before, last] = tokens.slice(-2)
  const isTypesEnd =
    before === '::' || /^(struct|union|enum|class)$/.test(before ?? '') || (before === 'const' && tokens.length === 2)
  return isWord(last) && !TYPE_WORD.test(last) && !isTypesEnd ? last : undefined
}
