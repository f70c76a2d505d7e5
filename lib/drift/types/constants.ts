// Numbers that programs compile in, outside the enums that are compared as types.
import { groupBy, once, oncePerText } from '../../collections'
import { lastPart, withoutArguments } from '../../facts/cxx-names'
import type { CType, Declaration, Enumerator } from '../../facts/declarations'
import { type Scope, type Sides, scopeOfName } from '../../release/headers/scope'
import { judgeAnswer } from './answers'
import type { Audience } from './audience'
import { changeOf, type Sentences, sentences, type TypeChange } from './change'
import { followsBound, type Standing, standingsIn } from './constant-lists'
import { reuseOf, Succession, unsettledReuse } from './heirs'
import { isReserved, isVersion, isWiderUnion, tellsExtent, wordsOf } from './names'
import { OUTCOME, QUERY } from './sentinels'

interface Constant extends Enumerator {
  at: Declaration
}

/** After one of these, a word such as `SIZE` or `VERSION` names what is asked for or went wrong. */
const SELECTS =
  /^(info|attr|attribute|prop|property|param|query|opt|option|flags?|status|err|error|cmd|op|mode|kind|type)$/
const UPPER = /^(max[a-z]*|limit|count|cnt|num|number|last|end|total|capacity|all)$/
const LIMIT = /^(max[a-z]*|min|minimum|count|cnt|num|number|last|total|capacity)$/
const AMOUNT = /^(slots|entries|depth|bits)$/
const TEXT = /^(string|str|msg|message|text|log)$/
const LOWER = /^(min|minimum|first)$/
const LENGTH = /^(size|len|length|bytes)$/
const BUILT_WITH = /^(have|has|use|uses|with|enable|enabled|disable|disabled|supports?|supported|available|config)$/
const TUNING = /^(timeout|seed|threshold|interval|retries|delay|unroll)$/
const OF_MACHINE = /\b(cache ?line|align|alignment|granularity)$/
const SPECIAL = /^(infinite|forever|none|never|invalid|auto)$/

/** Headers that the build system writes. */
const OF_BUILD = /(^|[/_-])(config|version|export|build_?info)\.\w+$/

type Verdict = 'breaks' | 'doubt' | 'harmless'

interface Move {
  name: string
  before: bigint
  after: bigint
  /** A constant of its family now has its old value, as happens when a list is renumbered. */
  isTakenOver: boolean
  /** The two traded values. */
  isSwapped: boolean
  was: Standing
  is: Standing
  /** It is the length of a buffer that the library fills without being told its size. */
  sizesBuffer: boolean
}

function verdictOn({ name, before, after, isTakenOver, isSwapped, was, is, sizesBuffer }: Move): Verdict {
  // `ResizeToMax` and `NO_LIMIT` name an action and no bound.
  const words = wordsOf(lastPart(name)).filter((_, at, all) => !/^(to|no)$/.test(all[at - 1] ?? ''))
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word))
  const selector = words.findIndex((word) => SELECTS.test(word))
  const subjects = words.slice(selector + 1).filter((word) => !UPPER.test(word) && !LOWER.test(word))
  const isBoundFirst = words.slice(0, selector).some((word) => UPPER.test(word))
  const last = words.at(-1) ?? ''
  const isTextLength = has(TEXT) && (LENGTH.test(last) || UPPER.test(last)) && !words.includes('invalid')
  const isCode = /^(status|err|error|flags?)$/.test(words[selector] ?? '') && !isTextLength && last !== 'max'
  const isMeasure = (has(LENGTH) || has(UPPER) || isVersion(name)) && !isCode
  const isSelected = selector >= 0 && subjects.length > 0 && !isBoundFirst
  const isLimit = has(LIMIT) || (words.includes('limit') && !has(LENGTH))
  if (isReserved(name) || (isWiderUnion(name, before, after) && !isTakenOver)) return 'harmless'
  if (isSwapped && !words.slice(0, 2).some((word) => UPPER.test(word)) && !isVersion(name)) return 'breaks'
  if (followsBound(name, was, is)) return 'harmless'
  const isWider = last === 'mask' ? before > 0n && (after & before) === before : AMOUNT.test(last) && after > before
  if (isWider && !isTakenOver && !was.isListed && !has(OUTCOME) && !has(QUERY) && !has(UPPER)) return 'doubt'
  if (isSelected && (isTakenOver || !isMeasure)) return 'breaks'
  // Whatever its name, one of a list is a code. A limit, a version or a setting may lie among small numbers by chance.
  const mayBeChance = isLimit || isVersion(name) || (has(TUNING) && last !== 'timeout')
  if (mayBeChance ? isSelected && has(QUERY) && (was.isListed || was.isEnd) : was.isListed) return 'breaks'
  if (words.includes('all') && !isLimit && (after & before) !== before) return 'breaks'
  if (/^(max|min)$/.test(last) && was.isOperation) return 'breaks'
  if (isVersion(name)) return 'harmless'
  // A build writes its options in capitals, and `hipIpcMemLazyEnablePeerAccess` is a flag.
  if (has(BUILT_WITH) && before + after === 1n && !isTakenOver) {
    const isRequest = words.slice(2, -1).some((word) => /^(en|dis)able$/.test(word))
    return /[a-z][A-Z]/.test(name) ? (isRequest ? 'breaks' : 'doubt') : isRequest ? 'doubt' : 'harmless'
  }
  if (has(LENGTH)) return (isTakenOver && !has(UPPER)) || (sizesBuffer && after > before) ? 'breaks' : 'doubt'
  if (has(UPPER)) return after > before ? 'harmless' : 'doubt'
  if (has(LOWER)) return after < before ? 'harmless' : 'doubt'
  // Among others of its kind, a name that ends in `DEFAULT` is one more flag.
  const isDefault = (was.family.length > 1 ? words.slice(0, -1) : words).includes('default')
  const isTuning =
    (has(TUNING) && !has(SPECIAL) && (before >= 0n || after >= 0n)) || isDefault || OF_MACHINE.test(words.join(' '))
  return isTuning && !isTakenOver ? 'doubt' : 'breaks'
}

function constantsOf(scope: Scope, isWanted: (enumeration: Declaration) => boolean): Constant[] {
  return scope.declarations.flatMap((at): Constant[] => {
    if (at.kind === 'macro') return [{ name: at.name, value: at.value, gist: at.gist, answer: at.answer, at }]
    if (at.kind !== 'enum' || at.scoped || !isWanted(at)) return []
    return at.enumerators.map((each) => ({ ...each, name: scopeOfName(at.name) + each.name, at }))
  })
}

const familyOf = ({ name }: Constant): string => wordsOf(name).slice(0, 2).join()

/** A sign is no change: `0x80000000` as an `int` and as an `unsigned` are the same bits. */
function isSame(a: bigint, b: bigint): boolean {
  return a === b || [32, 64].some((bits) => (a < 0n ? b - a : b < 0n ? a - b : 0n) === 1n << BigInt(bits))
}

function sizesBuffer(scope: Scope, at: Declaration): boolean {
  const isBytes = ({ type }: { type: CType }): boolean => {
    const shape = scope.shape(type)
    const target = shape.is === 'pointer' && !scope.isConst(shape.to) ? scope.shape(shape.to) : undefined
    return target?.is === 'void' || (target?.is === 'integer' && target.size === 1)
  }
  const isSize = ({ name, type }: { name?: string; type: CType }): boolean =>
    name ? tellsExtent(name) : !isBytes({ type })
  return (at.kind === 'macro' ? (at.namedBy ?? []) : [])
    .flatMap((name) => scope.functions.get(name) ?? [])
    .some(({ parameters }) => parameters.some(isBytes) && !parameters.some(isSize))
}

/** Without an audience the facts do not tell what is public, so changes are only listed. */
export function changedConstants(
  { before, after }: Sides,
  audience: Audience | null,
  isCompared: (at: Declaration) => boolean,
  /** `HEADER OLD NEW` for each array whose new length is reported as a break of its struct. */
  lengths: ReadonlySet<string>,
): TypeChange[] {
  // The members of an instance are its template's, where the library holds instances of that.
  const inTemplate = (at: Declaration): Declaration => {
    const outer = at.name.includes('<') && before.tags.get(scopeOfName(at.name).slice(0, -2))
    return outer && isCompared(outer) ? { ...at, name: withoutArguments(at.name) } : at
  }
  const later = constantsOf(after, () => true)
  const holders = groupBy(later, (each) => `${familyOf(each)} ${each.value}`)
  const earlier = constantsOf(before, (at) => audience !== null && !isCompared(at))
  const oldValues = new Map(earlier.map(({ name, value }) => [name, value]))
  const standings = once(() => [standingsIn(earlier), standingsIn(later)] as const)
  const byName = new Map(later.map((each) => [each.name, each]))
  const families = once(() => [groupBy(earlier, familyOf), groupBy(later, familyOf)] as const)
  const successionIn = oncePerText(
    (family) => new Succession(families()[0].get(family) ?? [], families()[1].get(family) ?? []),
  )
  /** One whose value is as it was, or that is gone, can still have another meaning. */
  const judgeMeaning = (old: Constant, out: Sentences): void => {
    judgeAnswer({ before, after }, old, byName.get(old.name), out)
    if (after.declares(old.name)) return
    const heir = holders.get(`${familyOf(old)} ${old.value}`)?.find(({ name }) => !before.declares(name))
    const isCode = ({ name }: Constant): boolean =>
      !isReserved(name) &&
      !isVersion(name) &&
      !wordsOf(name).some((word) => [LIMIT, LENGTH, TUNING, BUILT_WITH].some((each) => each.test(word)))
    if (!heir || heir.at.header !== old.at.header || ![old, heir].every(isCode)) return
    const peers = new Set(standings()[0](old).family.map(({ value }) => value))
    // The fields of registers and packets share their small numbers, and are no list.
    if (peers.size < standings()[0](old).family.length) return
    const meaning = successionIn(familyOf(old)).meaningOf(old, heir)
    // The members of an enum that is gone share their small numbers with any other enum's by chance.
    if (meaning === 'same' || (meaning === 'unknown' && old.at.kind === 'enum')) return
    if (meaning === 'unknown') out.doubts.push(unsettledReuse([[old.name, heir.name]]))
    else {
      out.reasons.push(reuseOf(old, heir, meaning.sign))
      out.breakage.push(['reused', old.value])
    }
    out.witness.push(`auto used = ${old.name}; // The library now takes ${old.value} for ${heir.name}.`)
  }
  return earlier.flatMap((constant): TypeChange[] => {
    const { name, value, at } = constant
    const now = byName.get(name)?.value ?? value
    const out = sentences()
    const kind = at.kind === 'macro' && !at.constant ? 'macro' : 'constant'
    const found = (): TypeChange[] => [
      changeOf(
        { ...at, name, kind },
        { ...out, view: { form: 'text', before: value, after: byName.has(name) ? now : '' } },
        [],
      ),
    ]
    const isPublic = (): boolean =>
      Boolean(
        audience?.isPublic(inTemplate(at)) &&
        audience.isInterface(at.header) &&
        (!OF_BUILD.test(at.header) || audience.declaresExports(at.header)),
      )
    const inCode = 'inCode' in at && audience?.isInterface(at.header) ? at.inCode : undefined
    const isShared = (): boolean => inCode !== undefined || isPublic()
    if (isSame(BigInt(value), BigInt(now))) {
      judgeMeaning(constant, out)
      return out.witness.length > 0 && isShared() ? found() : []
    }
    const takers = (holders.get(`${familyOf(constant)} ${value}`) ?? []).filter(
      (other) =>
        oldValues.get(other.name) !== value && !isVersion(other.name) && !UPPER.test(wordsOf(other.name).at(-1) ?? ''),
    )
    const presumed = isShared()
      ? verdictOn({
          name,
          before: BigInt(value),
          after: BigInt(now),
          isTakenOver: takers.length > 0,
          isSwapped: takers.some((other) => oldValues.get(other.name) === now),
          was: standings()[0](constant),
          is: standings()[1]({ name, value: now }),
          sizesBuffer: sizesBuffer(after, byName.get(name)?.at ?? at),
        })
      : 'harmless'
    // The library may have no use for a hidden constant that inline code reads, or take any value of it.
    const verdict = presumed === 'breaks' && inCode === 'read' && !isPublic() ? 'doubt' : presumed
    if (verdict === 'harmless' && (isVersion(name) || !at.own)) return []
    const change = `Its value went from ${value} to ${now}`
    if (verdict === 'harmless') out.notes.push(`${change}.`)
    else if (verdict === 'doubt' && lengths.has(`${at.header} ${value} ${now}`))
      out.notes.push(`${change}, as did the length of an array in a struct that broke.`)
    else if (verdict === 'doubt')
      out.doubts.push(`${change}. That breaks old programs if the library relies on the new value.`)
    else {
      out.reasons.push(`${change}, and programs have the old one compiled in.`)
      out.breakage.push([value, now])
    }
    out.witness.push(`static_assert((long long)(${name}) == ${BigInt.asIntN(64, BigInt(value))}, "now ${now}");`)
    return found()
  })
}

/** Strings, fractions and structs. Only the library knows whether it compares a program's copy with its own. */
export function changedLiterals({ before, after }: Sides, audience: Audience): TypeChange[] {
  return [...before.sources.values()].flatMap((old) => {
    const { name, text: was = '', header, form } = old
    const now = after.sources.get(name)?.text ?? was
    const isOfBuild =
      isVersion(name) ||
      OF_BUILD.test(header) ||
      was.startsWith('"/') ||
      wordsOf(name).some((word) => /^(path|dir|prefix|copyright|url|string|str)$/.test(word))
    if (now === was || !/^["({\d.-]/.test(was) || isOfBuild || !audience.isPublic(old) || !audience.isInterface(header))
      return []
    const out = sentences()
    out.doubts.push(
      `Its value went from ${was} to ${now}. That breaks old programs if the library relies on the new value.`,
    )
    const asserted = `static_assert(${was.startsWith('"') ? `std::string_view(${name})` : name} == ${was});`
    out.witness.push(was.startsWith('{') ? `auto used = ${name}; // Old programs have ${was}.` : asserted)
    return changeOf(
      { ...old, kind: form === 'macro' ? form : 'constant' },
      { ...out, view: { form: 'text', before: was, after: now } },
      [],
    )
  })
}
