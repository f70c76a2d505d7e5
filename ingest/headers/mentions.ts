import { distinct, groupBy } from '@/lib/collections'
import type { Declaration } from '@/lib/facts/declarations'
import { ELSEWHERE } from '@/lib/facts/mentions'
import { COMMENT_OR_STRING } from './directives'
import type { HeaderFile } from './sources'

/** A name before a parenthesis, also from within a pair of its own, or the last one of an `extern` line. */
const FUNCTION_OR_VARIABLE =
  /\b([A-Za-z_]\w{0,255})\s{0,64}(?:\)\s{0,64})?\(|\bextern\b[^;(){}]{0,256}?\b(\w{1,256})\s{0,64}[;[]/g
const SCOPE = /\b(?:namespace|class|struct|union)\s([\w\s:]{1,256})[{<]/g
const TEMPLATE = /\btemplate\b([^;{}]{1,2048});/g
const TEMPLATE_NAME = /\b(\w{1,256})\s{0,64}(?:<[^()]{0,256}>\s{0,64})?\(/g
const INSTANTIATED_CLASS = /^\s*(?:class|struct)\s[\w\s:]{0,256}?\b(\w{1,256})\s{0,64}</
const MACRO = /^[ \t]{0,64}#[ \t]{0,64}define[ \t]{1,64}(\w{1,256})\(([^()\n]{0,256})\)(.{0,4096})/gm
const PASTED = /\b\w{1,256}(?:[ \t]{0,64}##[ \t]{0,64}\w{1,256}){1,8}/g
const CALL = /\b(\w{1,256})\s{0,64}\((?=([^()]{0,256}))/g
const INLINE_DEFINITION = /\binline\b[^;(){}]{0,256}?\b(\w{1,256})\s{0,64}\([^;(){}]{0,1024}\)\s{0,64}\{/g
/** After these, a name and a parenthesis declare nothing. */
const SURE_CALL = /(?:\breturn\s|=)\s{0,64}\w{1,256}\s{0,64}\(/g
/** Each use of a macro can give as many names as its body pastes. */
const MOST_PASTED = 200_000

/**
 * Names that a header may declare where the compiler did not look, as under `#ifdef`. Their removal is not excused
 * as that of something undeclared. A namespace or a class is given as `name::`, and a template that the headers
 * leave to the library to instantiate as `name<>`. A function that they only define inline and call is `name{}`.
 */
export function mentionedNames(files: HeaderFile[], declarations: Declaration[]): string[] {
  const texts = files.flatMap((file) =>
    'text' in file ? file.text.replace(/\\\r?\n/g, '').replace(COMMENT_OR_STRING, ' ') : [],
  )
  const names = pastedNames(texts)
  for (const code of texts) {
    for (const [, called, variable] of code.matchAll(FUNCTION_OR_VARIABLE)) names.add(called ?? variable ?? '')
    for (const [, head = ''] of code.matchAll(SCOPE)) for (const [word] of head.matchAll(/\w+/g)) names.add(`${word}::`)
    for (const [, head = ''] of code.matchAll(TEMPLATE))
      for (const name of templatesIn(head)) names.add(name).add(`${name}<>`)
  }
  for (const name of inlineOnly(texts)) names.add(`${name}{}`)
  for (const { name, kind } of declarations) if (kind !== 'source' && !names.has(`${name}<>`)) names.delete(name)
  return [...names]
}

/** A declaration may move to a package that this one includes, as hipBLAS's did to hipblas-common, and keep its prefix. */
export function namesElsewhere(others: HeaderFile[], declarations: Declaration[]): string[] {
  const prefixOf = (name: string): string => (/^(?:[A-Z]?[a-z]+|[A-Z]+)/.exec(name)?.[0] ?? '').toLowerCase()
  const own = declarations.filter((each) => each.own)
  const families = [...groupBy(own, ({ name }) => prefixOf(name))]
    .filter(([prefix, members]) => prefix !== '' && 5 * members.length > own.length)
    .map(([prefix]) => prefix)
  if (families.length === 0) return []
  const member = new RegExp(`\\b(?:${families.join('|')})\\w{0,255}`, 'gi')
  const words = others.flatMap(
    (file) =>
      ('text' in file && file.text.search(member) >= 0 && file.text.replace(COMMENT_OR_STRING, ' ').match(member)) ||
      [],
  )
  return distinct(words)
    .filter((name) => families.includes(prefixOf(name)))
    .map((name) => name + ELSEWHERE)
}

/** C++ gives each program its own copy of an inline function. C leaves that to the library, so it does not count. */
function inlineOnly(texts: string[]): Set<string> {
  const defined = new Set<string>()
  const rest = texts.map((code) => {
    const isCxx = /\b(namespace|template)\b/.test(code) && !code.includes('__cplusplus')
    if (isCxx) for (const [, name = ''] of code.matchAll(INLINE_DEFINITION)) defined.add(name)
    return (isCxx ? code.replace(INLINE_DEFINITION, '{') : code).replace(SURE_CALL, '(')
  })
  if (defined.size === 0) return defined
  for (const name of pastedNames(texts)) defined.delete(name)
  for (const code of rest)
    for (const [, called, variable] of code.matchAll(FUNCTION_OR_VARIABLE)) defined.delete(called ?? variable ?? '')
  return defined
}

/** The names in a template's declaration that has no body. Attributes come along, and match no symbol. */
function templatesIn(head: string): string[] {
  const [, instantiated] = INSTANTIATED_CLASS.exec(head) ?? []
  if (instantiated) return [instantiated]
  const withoutParameters = head.replace(/^\s*<[^<>]*(?:<[^<>]*>[^<>]*)*>/, '')
  return Array.from(withoutParameters.matchAll(TEMPLATE_NAME), ([, name = '']) => name)
}

/** What each use of a macro pastes together from its arguments. */
function pastedNames(texts: string[]): Set<string> {
  const macros = new Map<string, { parameters: string[]; pieces: string[] }[]>()
  const split = (list: string, by: string): string[] => list.split(by).map((part) => part.trim())
  for (const code of texts) {
    for (const [, name = '', list = '', body = ''] of code.matchAll(MACRO)) {
      const pastes = macros.get(name) ?? []
      for (const [paste] of body.matchAll(PASTED))
        pastes.push({ parameters: split(list, ','), pieces: split(paste, '##') })
      macros.set(name, pastes)
    }
  }
  const names = new Set<string>()
  let left = MOST_PASTED
  for (const code of texts) {
    for (const [, name = '', list = ''] of code.matchAll(CALL)) {
      for (const { parameters, pieces } of macros.get(name) ?? []) {
        if (left-- === 0) return names
        const values = split(list, ',')
        const pasted = pieces.map((piece) => values[parameters.indexOf(piece)] ?? piece).join('')
        if (/^\w{1,256}$/.test(pasted)) names.add(pasted)
      }
    }
  }
  return names
}
