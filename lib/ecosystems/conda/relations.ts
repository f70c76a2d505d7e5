// A match spec, as in CEP 29: `a >=1,<2|3.* build`, `channel::a=1.2=build` or `a[version='>=1', build=x]`.
import { commonRelations } from '../common-relations'
import { allows, type Term } from '../relation'
import { compareCondaVersions } from './version-order'

type Test = (text: string) => boolean

/** Each `*` stands for any text. */
function fitsGlob(glob: string, text: string): boolean {
  const [first = '', ...rest] = glob.split('*')
  const last = rest.pop()
  if (last === undefined) return text === glob
  let at = text.startsWith(first) ? first.length : Infinity
  for (const piece of rest) at = text.includes(piece, at) ? text.indexOf(piece, at) + piece.length : Infinity
  return at <= text.length - last.length && text.endsWith(last)
}

/** `1.2`, `1.2.3` and `1.2a` start with `1.2`, and `1.20` does not. */
function startsWith(version: string, prefix: string): boolean {
  const runsOf = (each: string): string[][] => each.split(/[._]/).map((part) => part.match(/\d+|\D+/g) ?? [])
  const wanted = runsOf(prefix.replace(/^\d+!/, ''))
  const [, epoch = '', rest = ''] =
    /^(\d+!)?(.*)$/s.exec(prefix.includes('+') ? version : version.replace(/\+.*/, '')) ?? []
  const kept = runsOf(rest)
    .slice(0, wanted.length)
    .map((runs, at) => (at === wanted.length - 1 ? runs.slice(0, wanted[at]?.length) : runs).join(''))
  return compareCondaVersions(epoch + kept.join('.'), prefix) === 0
}

function comparisonOf(text: string): Test | null {
  if (/^(==?|>=)?\*(\.\*)*$/.test(text)) return () => true
  const [, sign = '', version, star] = /^([<>=!~]=|[<>=])?([\w.+!*]+?)(\.?\*)?$/.exec(text) ?? []
  if (!version) return null
  if (version.includes('*')) return sign ? null : (each) => fitsGlob(text, each)
  const order = (each: string): number => compareCondaVersions(each, version)
  if (sign === '~=') return (each) => order(each) >= 0 && startsWith(each, version.replace(/\.[^.]*$/, ''))
  if (/^[<>]/.test(sign)) return (each) => allows(sign, order(each))
  return (each) => (star || sign === '=' ? startsWith(each, version) : order(each) === 0) !== (sign === '!=')
}

/** Takes a list off the front of the tokens. A comma binds tighter than a bar. */
function listOf(tokens: string[], separator: '|' | ',' = '|'): Test | null {
  const tests: Test[] = []
  do {
    const test = separator === '|' ? listOf(tokens, ',') : operandOf(tokens)
    if (!test) return null
    tests.push(test)
  } while (tokens[0] === separator && tokens.shift())
  return (version) => tests[separator === '|' ? 'some' : 'every']((test) => test(version))
}

function operandOf(tokens: string[]): Test | null {
  const first = tokens.shift() ?? ''
  if (first !== '(') return comparisonOf(first)
  const group = listOf(tokens)
  return tokens.shift() === ')' ? group : null
}

function parse(spec: string): Term | null {
  const [, name, rest = '', brackets = ''] = /^(?:[^\s[]*::)?([\w.+-]+)([^[]*)(?:\[(.*)\])?$/.exec(spec) ?? []
  const keys = new Map(
    [...brackets.matchAll(/(\w+)=(?:(["'])(.*?)\2|([^\s,]+))/g)].map(([, key, , quoted, bare]) => [
      key,
      quoted ?? bare,
    ]),
  )
  const tight = (text: string): string => text.trim().replace(/\s*([,|])\s*|([<>=(])\s+/g, '$1$2')
  const [stated, statedBuild, ...more] = tight(rest).split(/\s+|(?<=[\w*])=/)
  const version = tight(keys.get('version') ?? (stated || '*'))
  const build = keys.get('build') ?? statedBuild ?? '*'
  const tokens = version.match(/[(),|]|[^(),|]+/g) ?? []
  const fitsVersion = listOf(tokens)
  const fitsNumber = comparisonOf(keys.get('build_number') ?? '*')
  // A regular expression and a condition are not evaluated.
  const isBeyond = build.startsWith('^') || keys.has('when')
  if (!name || !fitsVersion || !fitsNumber || isBeyond || tokens.length + more.length > 0) return null
  const exact = /^={0,2}([\w.+!]+)$/.exec(version)?.[1]
  return {
    operator: 'term',
    name: name.toLowerCase(),
    bound: exact ? { comparison: '=', version: exact } : null,
    accepts: ({ by }) =>
      fitsVersion(by.version) &&
      fitsGlob(build, by.relations.buildString ?? '') &&
      fitsNumber(String(by.relations.buildNumber ?? 0)),
  }
}

export const relations = commonRelations({
  parse,
  runtimes: { glibc: ['__glibc'], 'libstdc++': ['libstdcxx', 'libstdcxx-ng'], libgcc: ['libgcc', 'libgcc-ng'] },
})
