// Code that takes an object for plain numbers, or steps past it, relies on its layout without naming a field.
import { parameterName } from './heads'
import { qualified, type Statement } from './statements'
import { isWord } from './tokens'

const NUMBERS = String.raw`(?:(?:const|volatile|unsigned|signed|char|short|int|long|float|double|void|size_t|u?int\w{1,8}_t|std ::) ){1,5}(?:\* )+`
const CAST = new RegExp(
  String.raw`(?:\( ${NUMBERS}\)|reinterpret_cast < ${NUMBERS}>) (?:[(&] ){0,4}(\w+) (?![.[(]|->)`,
  'g',
)

/** The names that code casts to a pointer to numbers. A cast to `void*` only passes an address on. */
function castNames(tokens: string[]): string[] {
  if (!tokens.includes('*')) return []
  const casts = [...`${tokens.join(' ')} `.matchAll(CAST)].filter(([cast]) => !/void \* [)>]/.test(cast))
  return casts.map(([, name = '']) => name)
}

/** The last part of each type's name that an inline function casts, with the function's name. */
export function castsInCode(statements: Statement[]): [type: string, routine: string][] {
  return statements.flatMap((each) => {
    const { body, callable } = each
    const names = body && callable ? castNames(body) : []
    if (!callable || names.length === 0) return []
    const routine = qualified(each, callable.path)
    const types = callable.parameters.filter((tokens) => names.includes(parameterName(tokens) ?? '')).flat()
    const owner = names.includes('this') ? routine.split('::').slice(-2, -1) : []
    return [...owner, ...types.filter(isWord)].map((type): [string, string] => [type, routine])
  })
}

/** A function that is told where to stop works on its caller's array, which need not be the library's. */
const BOUND = /^(n|end|last)$|count|num|len|size/i

/** The last part of each type's name that an inline function steps past, as in `record + 1`. */
export function steppedInCode(statements: Statement[]): string[] {
  return statements.flatMap(({ body, callable, templates }) => {
    if (!callable || !body?.includes('+')) return []
    const isRange = callable.parameters.some((tokens) => BOUND.test(parameterName(tokens) ?? ''))
    const placeholders = templates.flat(2)
    const text = `${body.join(' ')} `
    return callable.parameters.flatMap((tokens) => {
      const name = parameterName(tokens)
      if (!name || tokens.filter((token) => token === '*').length !== 1 || tokens.includes('<')) return []
      const past = new RegExp(String.raw`(?<![)*.>] )\b${name} \+ 1 [;)]`)
      const walks = new RegExp(String.raw`(?<![)*.>] )\b${name} \+ \+|\+ \+ ${name} [;)]`)
      if (!past.test(text) && (isRange || !walks.test(text))) return []
      return tokens.slice(0, -1).filter((token) => isWord(token) && !placeholders.includes(token))
    })
  })
}

/** A macro's parameters have no types, so it may be meant for any class beside it. */
export function castsParameter(tokens: string[], parameters: string[]): boolean {
  return castNames(tokens).some((name) => parameters.some((each) => each.trim() === name))
}
