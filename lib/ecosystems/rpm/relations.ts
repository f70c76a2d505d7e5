// rpm-software-management.github.io/rpm/manual/boolean_dependencies.html
import { commonRelations } from '../common-relations'
import { compareNumbers, epochVersionRevision } from '../common-versions'
import type { Relations, Runtime } from '../ecosystem'
import type { Bound, Relation, Term } from '../relation'
import { compareRpmParts } from './version-order'

/** rpmbuild requires each symbol version that a binary uses, as in `libc.so.6(GLIBC_2.38)(64bit)`. */
const SYMBOL_VERSION: Record<Runtime, RegExp> = {
  glibc: /^[\w.-]+\((GLIBC_[\d.]+)\)/,
  'libstdc++': /^libstdc\+\+\.so\.6\((\w+_[\d.]+)\)/,
  libgcc: /^libgcc_s\.so\.1\((GCC_[\d.]+)\)/,
}

/** A name keeps its own brackets, as in `libhsakmt.so.1()(64bit)`. Any other bracket groups. */
const TOKEN = /[^\s()]+(?:\([^\s()]*\)[^\s()]*)*|[()]/g
const COMPARISON = /^(<=?|>=?|==?)$/

/** As `rpmverOverlap`: both sides are ranges, and `= 1` stands for every release of that version. */
function overlap(a: Bound, b: Bound): boolean {
  const [aEpoch, aVersion, aRelease] = epochVersionRevision(a.version)
  const [bEpoch, bVersion, bRelease] = epochVersionRevision(b.version)
  const has = ({ comparison }: Bound, sign: string): boolean => comparison.includes(sign)
  let order = compareNumbers(aEpoch, bEpoch) || compareRpmParts(aVersion, bVersion)
  if (order === 0 && aRelease && bRelease) order = compareRpmParts(aRelease, bRelease)
  else if (order === 0 && ((aRelease && has(b, '=')) || (bRelease && has(a, '=')))) return true
  if (order === 0) return [...'<=>'].some((sign) => has(a, sign) && has(b, sign))
  return order < 0 ? has(a, '>') || has(b, '<') : has(a, '<') || has(b, '>')
}

function termOf(name: string, sign?: string, version?: string): Term {
  const bound = sign && version ? { comparison: sign.replace('==', '='), version } : null
  return { operator: 'term', name, bound, accepts: (offer) => !bound || !offer.bound || overlap(offer.bound, bound) }
}

function joined(words: string[], operands: Relation[]): Relation | null {
  const [first, condition, otherwise] = operands
  const [word] = words
  if (!first || !condition) return first ?? null
  if ((word === 'and' || word === 'or' || word === 'with' || word === 'without') && words.every((w) => w === word))
    return { operator: word, operands }
  if (!/^(if|unless)( else)?$/.test(words.join(' '))) return null
  const not = (each: Relation): Relation => ({ operator: 'not', operands: [each] })
  const [inner, outer] = word === 'if' ? (['or', 'and'] as const) : (['and', 'or'] as const)
  const then: Relation = { operator: inner, operands: [first, not(condition)] }
  if (!otherwise) return then
  // Negated twice, the condition is still none of the wanted terms.
  return { operator: outer, operands: [then, { operator: inner, operands: [otherwise, not(not(condition))] }] }
}

/** Takes one operand off the front of the tokens. */
function operand(tokens: string[]): Relation | null {
  const first = tokens.shift()
  if (first === undefined || first === ')') return null
  if (first !== '(') return COMPARISON.test(tokens[0] ?? '') ? termOf(first, ...tokens.splice(0, 2)) : termOf(first)
  const operands: Relation[] = []
  const words: string[] = []
  for (let next = operand(tokens); next; next = operand(tokens)) {
    operands.push(next)
    const word = tokens.shift() ?? ''
    if (word === ')') return joined(words, operands)
    words.push(word)
  }
  return null
}

function parse(relation: string): Relation | null {
  if (!relation.startsWith('(')) {
    const [, name = relation, sign, version] = /^(.+) ([<>]=?|=) (\S+)$/.exec(relation) ?? []
    return termOf(name, sign, version)
  }
  const tokens = relation.match(TOKEN) ?? []
  const rich = operand(tokens)
  return tokens.length === 0 ? rich : null
}

export const relations: Relations = {
  ...commonRelations({
    parse,
    plainName: (name) => name.replace(/\(.*/, ''),
    runtimes: {
      glibc: ['glibc'],
      'libstdc++': ['libstdc++', 'libstdc++6'],
      libgcc: ['libgcc', 'libgcc_s1'],
    },
  }),
  floorOf(relation, runtime) {
    const symbolVersion = SYMBOL_VERSION[runtime].exec(relation)?.[1]
    return symbolVersion ? { symbolVersion } : null
  },
}
