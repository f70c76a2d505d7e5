import type { CType, Signature } from '../../facts/declarations'
import { type Scope, type Sides } from '../../release/headers/scope'
import { spell } from '../../release/headers/spelling'
import { counted, listed } from '../../words'
import { type Judgement, type Mark, type ParameterView, sentences, type SignatureView } from './change'
import { fit, isOpaque, reordered, resultFit } from './fit'
import { machineType } from './machine-type'

const HARMLESS = 'which an old binary cannot tell apart'

/** Compilers for x86-64 pass a narrower integer as 32 bits, though the ABI does not bind them to. */
function isPromoted(sides: Sides, before: CType, after: CType): boolean {
  const a = sides.before.shape(before)
  const b = sides.after.shape(after)
  return a.is === 'integer' && (b.is === 'integer' || b.is === 'enum') && a.size < b.size && b.size <= 4
}

/** Null where nothing changed. */
export function judgeSignature(
  sides: Sides,
  before: Signature,
  after: Signature,
  witness: string,
  isExport = false,
): Judgement | null {
  const out = sentences()
  const { reasons, notes, breakage } = out
  const markOf = (subject: string, place: number, a: CType, b: CType, fits: boolean): Mark => {
    const isWidened = !fits && isExport && place > 0 && isPromoted(sides, a, b)
    if (!fits && !isWidened) breakage.push([place, machineType(sides.before, a), machineType(sides.after, b)])
    const was = spell(a)
    const is = spell(b)
    if (fits && was === is) return 'same'
    const change = `${subject} went from ${was} to ${is}`
    if (fits) notes.push(`${change}, ${HARMLESS}.`)
    else if (isWidened)
      out.doubts.push(`${change}. That breaks old calls unless their compiler widened it, as those for x86-64 do.`)
    else reasons.push(`${change}.`)
    return 'retyped'
  }

  const result = markOf(
    'The result',
    0,
    before.returns,
    after.returns,
    resultFit(sides, before.returns, after.returns).fits,
  )
  const isSameCount = before.parameters.length === after.parameters.length
  if (!isSameCount) {
    reasons.push(`It takes ${counted(after.parameters.length, 'parameter')}, and took ${before.parameters.length}.`)
    breakage.push(machineType(sides.before, before), machineType(sides.after, after))
  }
  if (before.convention !== after.convention) {
    reasons.push(
      `Its calling convention went from ${before.convention ?? 'the default'} to ${after.convention ?? 'the default'}.`,
    )
    breakage.push(['convention', after.convention])
  }
  const marks = new Map<object, Mark>()
  for (const [at, a] of before.parameters.entries()) {
    const b = isSameCount || !a.name ? after.parameters[at] : after.parameters.find(({ name }) => name === a.name)
    if (!b) continue
    const subject = `Parameter ${at + 1}${a.name ? ` (${a.name})` : ''}`
    const mark = markOf(subject, at + 1, a.type, b.type, fit(sides, a.type, b.type, ['parameter']).fits)
    if (a.length && b.length && a.length !== b.length) {
      const change = `${subject} went from an array of ${a.length} to one of ${b.length}`
      if (b.length < a.length) out.doubts.push(`${change}. That breaks a program that relies on the rest.`)
      else {
        reasons.push(`${change}.`)
        breakage.push([at + 1, a.length, b.length])
      }
      out.witness.push(
        `${spell(a.type).replace(/\*$/, '')} ${a.name ?? 'argument'}[${a.length}]; // The library now takes it to have ${b.length} elements.`,
      )
    }
    for (const parameter of [a, b]) marks.set(parameter, mark === 'same' && after.parameters[at] !== b ? 'moved' : mark)
  }
  const moved = reordered(before, after)
  if (reasons.length === 0 && moved.length > 0) {
    reasons.push(`Parameters changed their order: ${listed(moved)}.`)
    breakage.push(['order', after.parameters.map(({ name }) => name)])
    out.witness.push(
      `// Old calls pass (${before.parameters.map(({ name }) => name).join(', ')}), and the library reads (${after.parameters.map(({ name }) => name).join(', ')}).`,
    )
  }
  if (reasons.length === 0 && before.variadic !== after.variadic)
    out.doubts.push(
      after.variadic
        ? 'It became variadic. That breaks old calls if it reads further arguments, which they do not pass.'
        : 'It is no longer variadic, so it ignores the further arguments of old calls.',
    )
  if (reasons.length + notes.length + out.doubts.length === 0) return null
  if (out.witness.length === 0) out.witness.push(witness)

  const view = ({ returns, parameters, variadic }: Signature, unpaired: Mark): SignatureView => ({
    returns: { name: '', type: spell(returns), mark: result },
    parameters: [
      ...parameters.map((one) => ({ name: one.name ?? '', type: spell(one.type), mark: marks.get(one) ?? unpaired })),
      ...(variadic
        ? [
            {
              name: '',
              type: '...',
              mark: before.variadic === after.variadic ? 'same' : unpaired,
            } satisfies ParameterView,
          ]
        : []),
    ],
  })
  return {
    ...out,
    view: { form: 'signature', before: view(before, 'removed'), after: view(after, 'added') },
  }
}

/** For a variable or a typedef. */
export function judgeType(sides: Sides, before: CType, after: CType, fits: boolean, subject: string): Judgement {
  const view = { form: 'text', before: spell(before), after: spell(after) } as const
  const change = `It went from ${view.before} to ${view.after}`
  if (!fits) {
    const breakage = [machineType(sides.before, before), machineType(sides.after, after)]
    const witness = [`static_assert(std::is_same_v<${subject}, ${view.before}>);`]
    return { ...sentences(), reasons: [`${change}.`], breakage, witness, view }
  }
  return { ...sentences(), notes: view.before === view.after ? [] : [`${change}, ${HARMLESS}.`], view }
}

/** The library folds a constant into its code and keeps it in read-only memory, so a program's write is lost or faults. */
export function judgeVariable(sides: Sides, before: CType, after: CType, fits: boolean, name: string): Judgement {
  const isConst = (scope: Sides['before'], type: CType): boolean => {
    const shape = scope.shape(type)
    return scope.isConst(type) || (shape.is === 'array' && scope.isConst(shape.of))
  }
  const isFrozen = !isConst(sides.before, before) && isConst(sides.after, after)
  return judgeType(sides, before, after, fits && !isFrozen, `decltype(${name})`)
}

export function callbackOf(scope: Scope, type: CType): Signature | undefined {
  const outer = scope.shape(type)
  const shape = outer.is === 'pointer' ? scope.shape(outer.to) : outer
  return shape.is === 'function' ? shape.signature : undefined
}

/** A caller only passes a handle on, so a 64-bit number serves as well as a pointer to something opaque. */
export function isSameHandle(sides: Sides, before: CType, after: CType): boolean {
  const isHandle = (scope: Scope, type: CType): boolean => {
    const shape = scope.shape(type)
    return shape.is === 'pointer' ? isOpaque(scope.shape(shape.to)) : shape.is === 'integer' && shape.size === 8
  }
  return isHandle(sides.before, before) && isHandle(sides.after, after)
}
