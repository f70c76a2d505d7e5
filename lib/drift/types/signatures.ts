import type { CType, Signature } from '../../facts/declarations'
import { counted } from '../../words'
import type { Judgement, Mark, ParameterView, SignatureView } from './change'
import { fit, resultFit } from './fit'
import { type Sides, spell } from '../../release/headers/scope'
import { machineType } from './machine-type'

const HARMLESS = 'which an old binary cannot tell apart'

/** Null where nothing changed. */
export function judgeSignature(sides: Sides, before: Signature, after: Signature): Judgement | null {
  const reasons: string[] = []
  const notes: string[] = []
  const breakage: unknown[] = []
  const markOf = (subject: string, place: number, a: CType, b: CType, fits: boolean): Mark => {
    if (!fits) breakage.push([place, machineType(sides.before, a), machineType(sides.after, b)])
    const was = spell(a)
    const is = spell(b)
    if (fits && was === is) return 'same'
    const change = `${subject} went from ${was} to ${is}`
    if (fits) notes.push(`${change}, ${HARMLESS}.`)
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
  const marks = new Map<object, Mark>()
  for (const [at, a] of before.parameters.entries()) {
    const b = isSameCount || !a.name ? after.parameters[at] : after.parameters.find(({ name }) => name === a.name)
    if (!b) continue
    const subject = `Parameter ${at + 1}${a.name ? ` (${a.name})` : ''}`
    const mark = markOf(subject, at + 1, a.type, b.type, fit(sides, a.type, b.type, ['parameter']).fits)
    for (const parameter of [a, b]) marks.set(parameter, mark === 'same' && after.parameters[at] !== b ? 'moved' : mark)
  }
  if (reasons.length + notes.length === 0) return null

  const view = ({ returns, parameters, variadic }: Signature, unpaired: Mark): SignatureView => ({
    returns: { name: '', type: spell(returns), mark: result },
    parameters: [
      ...parameters.map((one) => ({ name: one.name ?? '', type: spell(one.type), mark: marks.get(one) ?? unpaired })),
      ...(variadic ? [{ name: '', type: '...', mark: 'same' } satisfies ParameterView] : []),
    ],
  })
  return {
    reasons,
    breakage,
    notes,
    view: { form: 'signature', before: view(before, 'removed'), after: view(after, 'added') },
  }
}

/** For a variable or a typedef. */
export function judgeType(sides: Sides, before: CType, after: CType, fits: boolean): Judgement {
  const view = { form: 'text', before: spell(before), after: spell(after) } as const
  const change = `It went from ${view.before} to ${view.after}`
  if (!fits) {
    const breakage = [machineType(sides.before, before), machineType(sides.after, after)]
    return { reasons: [`${change}.`], breakage, notes: [], view }
  }
  return { reasons: [], breakage: [], notes: view.before === view.after ? [] : [`${change}, ${HARMLESS}.`], view }
}
