import { sum } from '../../collections'
import type { CType, Field, Signature, TypedefDeclaration } from '../../facts/declarations'
import { instanceNamed } from '../../release/headers/template-arguments'
import { extentOf } from './indexing'
import { isReservedField } from './names'
import { DEEPEST, type Scope, type Shape, type Sides, type Tag } from '../../release/headers/scope'

/** A step on the way from a declaration to a type that it uses. */
export type Step = 'pointer' | 'const pointer' | 'array' | 'sized' | 'parameter' | 'result'

/** Two types that stand in the same place on both sides, and that are judged as a change of their own. */
export interface Use {
  before: Tag | TypedefDeclaration
  after: Tag | TypedefDeclaration
  steps: Step[]
}

export interface Fit {
  /** Whether code built for the old type works with the new one, apart from what `uses` may show. */
  fits: boolean
  uses: Use[]
}

const FITS: Fit = { fits: true, uses: [] }
const MISFITS: Fit = { fits: false, uses: [] }

function all(parts: Fit[]): Fit {
  return { fits: parts.every(({ fits }) => fits), uses: parts.flatMap(({ uses }) => uses) }
}

/** Compares types by what a machine sees of them, so that a sign, a qualifier or a name makes no difference. */
export function fit(sides: Sides, before: CType, after: CType, steps: Step[] = []): Fit {
  if (steps.length > DEEPEST) return FITS
  const a = sides.before.shape(before)
  const b = sides.after.shape(after)
  const areTags = 'tag' in a && a.is === b.is
  const shared = sharedTypedef(sides, before, after)
  if (shared && !areTags) return { fits: true, uses: [{ ...shared, steps }] }

  if ('tag' in a && 'tag' in b && areTags) {
    const byArguments = argumentsFit(sides, a.tag, b.tag, steps)
    if (byArguments) return shared && !byArguments.fits ? { fits: true, uses: [{ ...shared, steps }] } : byArguments
    const isSame = shared !== undefined || a.tag.name === b.tag.name
    if (isSame || isSuccessor(sides, a.tag, b.tag))
      return { fits: true, uses: [{ before: a.tag, after: b.tag, steps }] }
    return isInterchangeable(sides, a.tag, b.tag, steps) ? FITS : MISFITS
  }
  if (a.is === 'unknown' || b.is === 'unknown') return FITS
  if (a.is === 'pointer' && b.is === 'pointer') {
    const targets = [sides.before.shape(a.to), sides.after.shape(b.to)]
    if (isLevelOfVoid(sides.before, a.to, targets[1]) || isLevelOfVoid(sides.after, b.to, targets[0])) return MISFITS
    if (targets.some(isOpaque) && targets[0]?.is !== targets[1]?.is) return FITS
    return fit(sides, a.to, b.to, [...steps, sides.before.isConst(a.to) ? 'const pointer' : 'pointer'])
  }
  if (a.is === 'array' && b.is === 'array') {
    const was = flattened(sides.before, before)
    const is = flattened(sides.after, after)
    // Rows of another length move elements, and no rows at all do not.
    if (was.count > 0 && was.count === is.count && (was.rank === 1) !== (is.rank === 1))
      return fit(sides, was.element, is.element, [...steps, 'array'])
    const elements = fit(sides, a.of, b.of, a.length === 1 ? steps : [...steps, 'array'])
    return { ...elements, fits: elements.fits && (a.length === b.length || a.length === null || b.length === null) }
  }
  if (a.is === 'function' && b.is === 'function') return signatureFit(sides, a.signature, b.signature, steps)
  if ('size' in a && 'size' in b) {
    const [was, is] = [a, b].map((each) => `${each.size} ${each.is === 'float'} ${'format' in each && each.format}`)
    return was === is ? FITS : MISFITS
  }
  if (a.is === b.is || (isAddress(sides.before, before) && isAddress(sides.after, after))) return FITS

  const [wrapped, wrapping] = [a, b].map(contentOf)
  if (wrapped === undefined && wrapping === undefined) return MISFITS
  return { fits: fit(sides, wrapped ?? before, wrapping ?? after, [...steps, 'array']).fits, uses: [] }
}

/** An array of arrays as one. `count` is 0 where a length is not stated. */
export function flattened(scope: Scope, element: CType): { element: CType; count: number; rank: number } {
  let count = 1
  let rank = 0
  for (let shape = scope.shape(element); shape.is === 'array' && rank < DEEPEST; shape = scope.shape(element)) {
    element = shape.of
    count *= shape.length ?? 0
    rank++
  }
  return { element, count, rank }
}

/** Any other integer in a pointer's place may as well be an index or a handle. */
function isAddress(scope: Scope, type: CType): boolean {
  const isForPointers = (layer: CType): boolean => typeof layer === 'string' && /^(std::)?u?intptr_t$/.test(layer)
  return scope.shape(type).is === 'pointer' || scope.layers(type).some(isForPointers)
}

/** `void**` against `void*`. A pointer to a named handle is another matter. */
function isLevelOfVoid(scope: Scope, target: CType, other: Shape | undefined): boolean {
  return (
    other?.is === 'void' &&
    typeof target === 'object' &&
    'pointer' in target &&
    scope.shape(target.pointer).is === 'void'
  )
}

const POINTER_LIKE = /(_ptr|reference_wrapper)$/
const FUNCTION_LIKE = /function(_ref)?$/

/** For instances of templates whose fields are not recorded, such as the standard library's. */
function argumentsFit(sides: Sides, a: Tag, b: Tag, steps: Step[]): Fit | null {
  if (a.own && b.own && a.size !== null && b.size !== null) return null
  const was = instanceNamed(a.name)
  const is = instanceNamed(b.name)
  if (!was || !is) return null
  if (was.template !== is.template)
    return was.template.startsWith('std::') && is.template.startsWith('std::') ? MISFITS : null
  const parts = was.types.map((type, at) => {
    const now = is.types[at] ?? type
    if (FUNCTION_LIKE.test(was.template)) return fit(sides, type, now, steps)
    if (a.kind === 'record' && b.kind === 'record' && a.trivial !== undefined && b.trivial === !a.trivial)
      return fit(sides, type, now, steps)
    // Without a layout, nothing says that a template of the package's own holds its argument by value.
    const isPointer = POINTER_LIKE.test(was.template) || !was.template.startsWith('std::')
    return isPointer
      ? fit(sides, { pointer: type }, { pointer: now }, steps)
      : fit(sides, type, now, [...steps, 'array'])
  })
  const { fits, uses } = all(parts)
  return {
    fits: fits && (a.own || was.types.length === is.types.length),
    uses: a.own && a.size !== null ? [...uses, { before: a, after: b, steps }] : uses,
  }
}

/** Adds what the names around a pointer tell of how much it leads to. */
export function withExtent({ fits, uses }: Fit, extent: ReturnType<typeof extentOf>): Fit {
  const extended = extent ? uses.map((use) => ({ ...use, steps: [...use.steps, extent] })) : []
  return { fits, uses: extent === 'sized' ? extended : [...uses, ...extended] }
}

export function resultFit(sides: Sides, before: CType, after: CType, steps: Step[] = []): Fit {
  // A caller that expects no result ignores one that comes in a register.
  const isIgnored = sides.before.shape(before).is === 'void' && sides.after.shape(after).is !== 'record'
  return isIgnored && !steps.includes('parameter') ? FITS : fit(sides, before, after, [...steps, 'result'])
}

/** The parameters that traded places, which only their names show where their types agree. */
export function reordered(before: Signature, after: Signature): string[] {
  const moved = before.parameters.flatMap(({ name }, at) => {
    const now = name ? after.parameters.findIndex((other) => other.name === name) : -1
    return now >= 0 && now !== at && before.parameters.some((other) => other.name === after.parameters[at]?.name)
      ? `${name}`
      : []
  })
  return moved.length > 1 ? moved : []
}

export function signatureFit(sides: Sides, before: Signature, after: Signature, steps: Step[] = [], name = ''): Fit {
  const { parameters, returns } = before
  return all([
    withExtent(
      resultFit(sides, returns, after.returns, steps),
      extentOf(sides.before, { name, type: returns }, parameters, true),
    ),
    parameters.length === after.parameters.length && before.convention === after.convention ? FITS : MISFITS,
    reordered(before, after).length > 0 ? MISFITS : FITS,
    ...parameters.map((parameter, at) => {
      const other = after.parameters[at]
      if (!other) return MISFITS
      const extent = (parameter.length ?? 0) > 1 ? 'array' : extentOf(sides.before, parameter, parameters)
      const { fits, uses } = withExtent(fit(sides, parameter.type, other.type, [...steps, 'parameter']), extent)
      return { fits: fits && (other.length ?? 0) <= (parameter.length ?? Infinity), uses }
    }),
  ])
}

function sharedTypedef(sides: Sides, before: CType, after: CType): Omit<Use, 'steps'> | undefined {
  const later = sides.after.layers(after)
  const name = sides.before.layers(before).find((layer) => typeof layer === 'string' && later.includes(layer))
  if (typeof name !== 'string') return undefined
  const a = sides.before.typedefs.get(name)
  const b = sides.after.typedefs.get(name)
  return a && b && { before: a, after: b }
}

/** An own type whose name is gone was renamed. One that is still there was replaced, in this place, by another. */
function isSuccessor({ before, after }: Sides, a: Tag, b: Tag): boolean {
  return a.own && b.own && !(after.tags.has(a.name) && before.tags.has(b.name) && !/[.{]/.test(a.name))
}

/** For two different types, neither of which changed into the other. */
function isInterchangeable(sides: Sides, a: Tag, b: Tag, steps: Step[]): boolean {
  if (a.size === null || b.size === null) return true
  if (a.size !== b.size) return false
  if (a.kind === 'enum' && b.kind === 'enum') return sharesValues(a, b)
  // The fields of libc's types are not recorded.
  if (a.kind === 'enum' || b.kind === 'enum' || a.fields.length === 0 || b.fields.length === 0) return true
  const hasMoved = ({ name, bitOffset }: Field): boolean =>
    !isReservedField(name, true) && b.fields.some((other) => other.name === name && other.bitOffset !== bitOffset)
  if (a.fields.some(hasMoved)) return false
  const later = runsOf(sides.after, b.fields)
  return runsOf(sides.before, a.fields).every((run) => {
    // What the fields point to is left alone, since it can lead back here.
    const isPointer = sides.before.shape(run.type).is === 'pointer'
    const covered = sum(later, (other) => {
      const isFloat = sides.after.shape(other.type).is === 'float'
      const shared = Math.min(run.end, other.end) - Math.max(run.start, other.start)
      if (shared <= 0) return 0
      const fits = isPointer
        ? !isFloat && other.unit === run.unit
        : fit(sides, run.type, other.type, [...steps, 'array']).fits
      return fits ? shared : 0
    })
    return run.isReserved || covered >= run.end - run.start
  })
}

/** Bits of a record that hold one or more values of one type, each of `unit` bits. */
interface Run {
  start: number
  end: number
  unit: number
  type: CType
  isReserved: boolean
}

/** A layout without its grouping, so that `int x, y` and `int xy[2]` can be told to be the same. */
export function runsOf(scope: Scope, fields: Field[], offset = 0, depth = 0): Run[] {
  return fields.flatMap(({ name, type, bitOffset, bits }): Run[] => {
    const start = offset + bitOffset
    const { element, count } = flattened(scope, type)
    const unit = bits / (count || 1)
    const shape = scope.shape(element)
    if (shape.is === 'record' && unit === bits && shape.tag.fields.length > 0 && depth < DEEPEST)
      return runsOf(scope, shape.tag.fields, start, depth + 1)
    return [{ start, end: start + bits, unit, type: element, isReserved: isReservedField(name, unit < bits) }]
  })
}

export function sharesValues(a: Extract<Tag, { kind: 'enum' }>, b: Extract<Tag, { kind: 'enum' }>): boolean {
  const values = new Set(b.enumerators.map(({ value }) => value))
  return 2 * a.enumerators.filter(({ value }) => values.has(value)).length >= a.enumerators.length
}

export function isOpaque(shape: Shape): boolean {
  return shape.is === 'void' || (shape.is === 'record' && shape.tag.size === null)
}

/** What a struct of one field, or an array of one element, holds: `struct { uint64_t handle; }` is a `uint64_t`. */
function contentOf(shape: Shape): CType | undefined {
  if (shape.is === 'array') return shape.length === 1 ? shape.of : undefined
  if (shape.is !== 'record' || shape.tag.trivial === false) return undefined
  const { fields, size, union, name } = shape.tag
  const [held, count] = (/^std::(array|atomic)</.test(name) && instanceNamed(name)?.types) || []
  if (held) return typeof count === 'object' && 'array' in count ? { array: held, length: count.length } : held
  // A complex number lies and travels as a struct of its two parts does.
  const part = /^std::complex<(float|double)>$/.exec(name)?.[1]
  if (part) return { builtin: `_Complex ${part}`, size }
  return union || fields.length === 1 ? fields.find(({ bits }) => bits === (size ?? 0) * 8)?.type : undefined
}
