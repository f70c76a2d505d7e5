import { once } from '../../collections'
import type { EnumDeclaration, Enumerator } from '../../facts/declarations'
import { isForTools } from '../../facts/header-paths'
import { counted, listed } from '../../words'
import { judgeAnswer } from './answers'
import { type EnumeratorView, type Judgement, sentences } from './change'
import { sharesValues } from './fit'
import { isSameName, type Meaning, reuseOf, Succession, unsettledReuse } from './heirs'
import { isReserved, isVersion, isWiderUnion, wordsOf } from './names'
import { type Sides, scopeOfName } from '../../release/headers/scope'
import { Bounds, isPlaceholder, isSentinel, QUERY } from './sentinels'

const SENTENCES = {
  renumbered: 'Renumbered',
  sentinel: 'Moved, but only a bound or a placeholder',
  sign: 'Changed in sign alone',
  macro: 'Now a macro of the same value',
  elsewhere: 'Now in another enum, with the same value',
  renamed: 'Renamed, with the same value',
  removed: 'No longer declared',
  added: 'Added',
}

export function judgeEnum(
  before: EnumDeclaration,
  after: EnumDeclaration,
  { before: earlier, after: later }: Sides,
): Judgement {
  const prefix = before.scoped ? `${earlier.knownAs(before)}::` : scopeOfName(before.name)
  // Scoped enums can share names, so where the facts do not tell them, a namesake counts only with the same value.
  const moved = (name: string, value: string): string | undefined =>
    earlier.isDetailed
      ? later.integers.get(prefix + name)
      : (later.macros.get(name) ?? (later.enumerators.get(name) === value ? value : undefined))
  const isTaken = (value: string): boolean =>
    after.enumerators.some((each) => each.value === value && !isVersion(each.name))
  const bits = (value: string): bigint =>
    BigInt.asUintN(8 * Math.min(Math.max(before.size, after.size), 16), BigInt(value))
  const oldNames = new Set(before.enumerators.map(({ name }) => name))
  const newValues = new Map(after.enumerators.map(({ name, value }) => [name, value]))
  const added = new Set(after.enumerators.filter(({ name }) => !oldNames.has(name)))
  const membersChanged = added.size > 0 || newValues.size !== oldNames.size
  const moves = new Set(before.enumerators.map(({ name, value }) => `${value} ${newValues.get(name)}`))
  const bounds = once(() => [new Bounds(before), new Bounds(after)] as const)
  // The plural tells it from `hipLimit_t`, which lists things to ask for.
  const isOfLimits = wordsOf(earlier.knownAs(before)).some((word) => /^(limits|constants)$/.test(word))
  // Among a tracer's IDs, a call that is not traced has that of `NONE`, and a call's old version keeps its ID under a suffix.
  const isSameId = (name: string, value: string): boolean =>
    isForTools(before.header) &&
    after.enumerators.some(
      (each) => each.value === value && (each.name.endsWith('_NONE') || each.name.replace(/(R|_v)\d+$/, '') === name),
    )
  const found = new Map<keyof typeof SENTENCES, string[]>()
  const say = (what: keyof typeof SENTENCES, text: string): unknown =>
    found.get(what)?.push(text) ?? found.set(what, [text])

  const out = sentences()
  const { reasons, breakage, witness } = out
  const succession = once(() => new Succession(before.enumerators, after.enumerators))
  const isBound = (name: string): boolean => bounds()[0].rolesOf(name).length > 0
  // It lives on under a new prefix or as `_LEGACY`, with another value.
  const displaced = (name: string, value: string): string | undefined => {
    const namesakes = after.enumerators.filter(
      (other) =>
        !oldNames.has(other.name) && isSameName(succession().oldWords(name), succession().newWords(other.name)),
    )
    const isKept = namesakes.some((other) => bits(other.value) === bits(value))
    return isKept || isReserved(name) || isBound(name) ? undefined : namesakes[0]?.value
  }
  const meaningOf = (old: Enumerator, heir: Enumerator): Meaning =>
    [old.name, heir.name].some(isReserved) || [old.name, heir.name].every(isVersion) || isBound(old.name)
      ? 'same'
      : succession().meaningOf(old, heir)
  const unsettled: [old: string, heir: string][] = []
  const reused: { old: Enumerator; heir: Enumerator; sign: string }[] = []

  const enumerators = before.enumerators.map((old): EnumeratorView => {
    const { name, value } = old
    const now = newValues.get(name) ?? moved(name, value) ?? displaced(name, value)
    const row = { name, before: value, after: now ?? null }
    if (now === undefined) {
      const heir = [...added].find((other) => bits(other.value) === bits(value))
      const meaning = heir ? meaningOf(old, heir) : 'unknown'
      if (!heir) say('removed', name)
      else if (typeof meaning === 'object') reused.push({ old, heir, ...meaning })
      else {
        say('renamed', `${name} to ${heir.name}`)
        added.delete(heir)
        if (meaning === 'unknown') unsettled.push([name, heir.name])
        return { ...row, name: `${name} → ${heir.name}`, after: heir.value, mark: 'renamed' }
      }
      return { ...row, mark: 'removed' }
    }
    if (bits(now) !== bits(value)) {
      const isSwapped = moves.has(`${now} ${value}`)
      // One that left the enum, as for a macro, has only its old place to be judged by.
      const [older, newer] = bounds()
      const isHarmless =
        !isSwapped &&
        (isReserved(name) ||
          isSameId(name, value) ||
          isPlaceholder(name, [value, now], before) ||
          (isWiderUnion(name, BigInt(value), BigInt(now)) && !isTaken(value)) ||
          (isOfLimits && BigInt(now) > BigInt(value) && wordsOf(name).some((word) => /^(max|limit)$/.test(word))) ||
          (isVersion(name) &&
            /major|minor|patch|current|latest|version$/i.test(name) &&
            !isTaken(value) &&
            !wordsOf(`${before.name} ${name}`).some((word) => QUERY.test(word))) ||
          isSentinel(name, older, newValues.has(name) ? newer : older, membersChanged))
      say(isHarmless ? 'sentinel' : 'renumbered', `${name} (${value} → ${now})`)
      return { ...row, mark: isHarmless ? 'adjusted' : 'renumbered' }
    }
    if (!newValues.has(name)) say(later.macros.has(name) ? 'macro' : 'elsewhere', name)
    else if (now !== value) say('sign', name)
    return { ...row, mark: 'same' }
  })
  for (const { name, value } of added) {
    say('added', name)
    enumerators.push({ name, before: null, after: value, mark: 'added' })
  }

  const renumbered = found.get('renumbered') ?? []
  const rows = enumerators.filter(({ mark }) => mark === 'renumbered')
  breakage.push(...rows.map((row) => `${row.name} ${row.before} ${row.after}`).sort())
  for (const row of rows.slice(0, 1))
    witness.push(
      `static_assert((long long)${prefix}${row.name} == ${BigInt.asIntN(64, BigInt(row.before ?? 0))}, "now ${row.after}");`,
    )
  if (before.size !== after.size) {
    reasons.push(`Its size went from ${before.size} to ${after.size} bytes.`)
    breakage.push(['size', before.size, after.size])
    witness.push(`static_assert(sizeof(${earlier.inSource(before)}) == ${before.size}, "now ${after.size}");`)
  }
  if (renumbered.length > 0) {
    reasons.push(
      `${counted(renumbered.length, 'enumerator was', 'enumerators were')} renumbered: ${listed(renumbered)}.`,
    )
  } else if (before.name !== after.name && !sharesValues(before, after)) {
    reasons.push(`${after.name} took its place, and lacks most of its values.`)
    breakage.push(['replaced', after.name])
    witness.push(`auto used = ${prefix}${before.enumerators[0]?.name};`)
  }
  for (const { old, heir, sign } of reused) {
    reasons.push(reuseOf(old, heir, sign))
    breakage.push(['reused', old.name, old.value])
    witness.push(`auto used = ${prefix}${old.name}; // The library now takes ${old.value} for ${heir.name}.`)
  }
  const answering = new Map(after.enumerators.filter(({ answer }) => answer).map((each) => [each.name, each]))
  for (const old of before.enumerators)
    judgeAnswer({ before: earlier, after: later }, old, answering.get(old.name), out)
  if (unsettled[0]) {
    out.doubts.push(unsettledReuse(unsettled))
    witness.push(`auto used = ${prefix}${unsettled[0][0]};`)
  }
  found.delete('renumbered')
  const notes = [...found].map(([what, names]) => `${SENTENCES[what]}: ${listed(names)}.`)
  return { ...out, notes, view: { form: 'enumerators', enumerators } }
}
