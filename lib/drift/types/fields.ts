import type { CType, Field, RecordDeclaration } from '../../facts/declarations'
import type { Mark } from './change'
import { fit, flattened, type Use, withExtent } from './fit'
import { extentOf } from './indexing'
import { isBuffer, isReservedField } from './names'
import { partsOf } from './heirs'
import { type Scope, type Sides } from '../../release/headers/scope'
import { spell } from '../../release/headers/spelling'

/** What became of an old field. */
export interface Fate {
  before: Field
  after: Field | undefined
  mark: Mark
  /** It keeps its place and its start, and more follows. */
  grew: boolean
  uses: Use[]
}

const DEEPEST = 8
const MOST_ELEMENTS = 256

export const endOf = ({ bitOffset, bits }: Field): number => bitOffset + bits
export const overlap = (a: Field, b: Field): boolean =>
  !a.virtual && !b.virtual && a.bitOffset < endOf(b) && b.bitOffset < endOf(a)
/** No caller names such a field, so only the room that it takes matters. */
export function isFiller({ name, type, base, bitField, private: isPrivate, inlined }: Field): boolean {
  const isRun = bitField === true || (typeof type === 'object' && 'array' in type)
  return (isPrivate === true && !inlined) || (!base && isReservedField(name, isRun))
}

function membersOf(scope: Scope, field: Field): Field[] | undefined {
  const shape = scope.shape(field.type)
  if (shape.is !== 'record') return undefined
  return shape.tag.fields.map((member) => ({
    ...member,
    bitOffset: field.bitOffset + member.bitOffset,
    ...(field.private && { private: true, inlined: field.inlined }),
  }))
}

/** A record's fields, with those of its anonymous members in their place. */
export function fieldsOf(scope: Scope, { fields }: Pick<RecordDeclaration, 'fields'>, depth = 0): Field[] {
  return fields.flatMap((field) => {
    const members = field.name === '' && depth < DEEPEST ? membersOf(scope, field) : undefined
    return members ? fieldsOf(scope, { fields: members }, depth + 1) : field
  })
}

/** Where a field still lies as it did, among `fields` or in the bases there. */
export function keptIn(sides: Sides, old: Field, fields: Field[], depth = 0): Fate | undefined {
  for (const field of fields) {
    const members = field.base && !field.virtual && depth < DEEPEST ? membersOf(sides.after, field) : undefined
    const fate =
      field.name === old.name
        ? compared(sides, old, field)
        : members && keptIn(sides, old, fieldsOf(sides.after, { fields: members }), depth + 1)
    if (fate?.mark === 'same') return fate
  }
  return undefined
}

function elementOf(field: Field, type: CType, length: number, at: number): Field {
  const bits = field.bits / length
  return { ...field, name: `${field.name}[${at}]`, type, bits, bitOffset: field.bitOffset + at * bits }
}

/** The field and those within it that lie over `place`. */
function nestedAt(scope: Scope, field: Field, place: Field, depth = 0): Field[] {
  if (!overlap(field, place)) return []
  const shape = scope.shape(field.type)
  if (shape.is === 'array' && shape.length && field.bits > place.bits && depth < DEEPEST) {
    const at = Math.floor((place.bitOffset - field.bitOffset) / (field.bits / shape.length))
    return [field, ...nestedAt(scope, elementOf(field, shape.of, shape.length, at), place, depth + 1)]
  }
  const members = (depth < DEEPEST && membersOf(scope, field)) || []
  const named = members.map((member) => ({ ...member, name: [field.name, member.name].filter(Boolean).join('.') }))
  return [field, ...named.flatMap((member) => nestedAt(scope, member, place, depth + 1))]
}

/** For an array or a struct whose parts all lie as they did, in fields of their own. */
function splitAmong(sides: Sides, old: Field, fields: Field[]): Fate | undefined {
  const shape = sides.before.shape(old.type)
  const length = (shape.is === 'array' && shape.length) || 0
  const parts =
    shape.is === 'array' && length <= MOST_ELEMENTS
      ? Array.from({ length }, (_, at) => elementOf(old, shape.of, length, at))
      : (!old.base && membersOf(sides.before, old)) || []
  const fates = fatesOf(sides, parts, fields, false)
  // A slot under another name may be another function, which the fate of the whole would not tell.
  const isWhole = fates.every(
    ({ mark, before }) => mark === 'same' || (mark === 'renamed' && !sides.before.isSlot(before.type)),
  )
  return fates[0] && isWhole ? { ...fates[0], before: old, uses: fates.flatMap(({ uses }) => uses) } : undefined
}

/** Pairs fields by name, and those whose name is gone by their place and type. */
export function fatesOf(sides: Sides, before: Field[], after: Field[], maySplit = true): Fate[] {
  const byName = new Map(after.filter(({ name }) => name !== '').map((field) => [field.name, field]))
  const oldNames = new Set(before.filter((field) => !isFiller(field)).map(({ name }) => name))
  const newcomers = after.filter((field) => !oldNames.has(field.name) && !isFiller({ ...field, inlined: true }))
  const fates = before.map((old): Fate => {
    const namesake = byName.get(old.name)
    if (namesake) {
      const whole = compared(sides, old, namesake)
      const isRegrouped =
        maySplit && whole.mark === 'retyped' && sides.before.shape(old.type).is !== sides.after.shape(namesake.type).is
      const split = isRegrouped && splitAmong(sides, old, [namesake])
      const fate: Fate = split ? { ...whole, mark: 'same', uses: split.uses } : whole
      const extent = extentOf(sides.before, old, before)
      // In a struct, the size beside a buffer is that buffer's.
      const isArray = extent === 'array' || (extent === 'sized' && isBuffer(old.name))
      return {
        ...fate,
        uses: withExtent({ fits: true, uses: fate.uses }, isArray ? 'array' : null).uses,
      }
    }
    const inherited = old.name === '' ? undefined : keptIn(sides, old, after)
    if (inherited) return inherited
    const heirs = isFiller(old) ? [] : newcomers.flatMap((field) => nestedAt(sides.after, field, old))
    const kept =
      heirs.map((heir) => compared(sides, old, heir)).find(({ mark }) => mark === 'same') ??
      (maySplit && heirs.length > 0 && splitAmong(sides, old, newcomers))
    return kept
      ? { ...kept, mark: 'renamed' }
      : { before: old, after: undefined, mark: 'removed', grew: false, uses: [] }
  })
  const renamed = fates.filter(({ mark }) => mark === 'renamed')
  return fates.map((fate) => {
    const other = fate.mark === 'renamed' && renamed.find((each) => haveTraded(fate, each))
    return other && other.after ? compared(sides, fate.before, other.after) : fate
  })
}

/** Such a word says how a field measures, and not what. */
const MEASURE = /^(size|count|num|number|len|length|bytes?|val|value|limit|time|stamp|index|idx|ptr)$/

/** Whether two renamed fields have each the other's subject in their new names, and nothing of their own. */
function haveTraded(a: Fate, b: Fate): boolean {
  const shared = (from: Fate, to: Fate): string[] => {
    const [was = [], is = []] = [from.before, to.after].map((field) =>
      partsOf(field?.name ?? '').filter(({ length }) => length > 2),
    )
    return was.filter((word) => is.some((other) => word.startsWith(other) || other.startsWith(word)))
  }
  const crossed = [shared(a, b), shared(b, a)]
  return (
    crossed.every(({ length }) => length > 0) &&
    crossed.flat().some((word) => !MEASURE.test(word)) &&
    [a, b].every((each) => shared(each, each).length === 0)
  )
}

/** A narrow field uses all its values, so its sign matters where a whole integer's seldom does. */
export function changesSign(sides: Sides, { before, after }: Fate): boolean {
  if (!before.bitField || !after?.bitField || isFiller(before)) return false
  const isUnsigned = (scope: Scope, { type }: Field): boolean | null =>
    scope.shape(type).is === 'integer' ? /unsigned|bool/i.test(spell(scope.layers(type).at(-1) ?? type)) : null
  const was = isUnsigned(sides.before, before)
  return was !== null && isUnsigned(sides.after, after) === !was
}

function isUnknown(scope: Scope, type: CType): boolean {
  return scope.shape(flattened(scope, type).element).is === 'unknown'
}

function compared(sides: Sides, before: Field, after: Field): Fate {
  const { fits, uses } = fit(sides, before.type, after.type)
  const a = sides.before.shape(before.type)
  const b = sides.after.shape(after.type)
  const isLonger =
    a.is === 'array' && b.is === 'array' && fit(sides, a.of, b.of).fits && (b.length ?? 0) > (a.length ?? 0)
  const grew = after.bits > before.bits && (isLonger || (fits && a.is === 'record'))
  // A bit-field's type only says how its neighbours are packed, and their offsets show that.
  const isRetyped = (!fits && !(before.bitField && after.bitField)) || before.virtual !== after.virtual
  // Older facts give no size for a vector or a member pointer.
  const isMeasured = !isUnknown(sides.before, before.type) && !isUnknown(sides.after, after.type)
  const mark =
    before.bitOffset !== after.bitOffset
      ? 'moved'
      : before.bits !== after.bits && isMeasured && !before.virtual
        ? 'resized'
        : isRetyped
          ? 'retyped'
          : 'same'
  return { before, after, mark, grew: grew && mark === 'resized', uses }
}
