// What a sample of a class template cannot settle about the instances that a library holds.
import { groupBy } from '../../collections'
import { withoutArguments } from '../../facts/cxx-names'
import type { SourceDeclaration } from '../../facts/declarations'
import { type Linked, spell } from '../../release/headers/scope'
import { listed } from '../../words'
import { type Judgement, sentences, type TypeChange } from './change'

/** For a template that has no sample. */
export function judgeTemplate(before: SourceDeclaration, after: SourceDeclaration | undefined): Judgement | null {
  if (!after?.layout || after.layout === before.layout) return null
  return {
    ...sentences(),
    doubts: [
      'Its bases, fields or virtual methods changed, and no instance could be laid out. That breaks old programs if the layout did.',
    ],
    witness: [`// Compare sizeof and offsetof for an instance of ${before.name} that the library exports.`],
    view: { form: 'text', before: before.name, after: after.name },
  }
}

/** One edit of a template changes all its instances, so the first tells of it. `changes` are sorted, worst first. */
export function oncePerTemplate(changes: TypeChange[]): TypeChange[] {
  const editOf = (change: TypeChange): unknown =>
    change.line && change.name.includes('<')
      ? `${change.header}:${change.line} ${withoutArguments(change.name)}`
      : change
  return [...groupBy(changes, editOf).values()].map(([first, ...others]) => {
    if (others.length === 0) return first
    const paths = groupBy(
      [first, ...others].flatMap(({ reachedBy }) => reachedBy),
      ({ symbol }) => symbol,
    )
    return {
      ...first,
      notes: [...first.notes, `Other instances that changed: ${listed(others.map(({ name }) => name))}.`],
      reachedBy: [...paths.values()].map(([nearest]) => nearest),
    }
  })
}

/** A result that goes from `T` to `int` changes for the sample's `float`, and not for a library that holds `int` alone. */
export function asSample(judged: Judgement | null, before: Linked, after: Linked): Judgement | null {
  const isArgument = (each: Linked): boolean => 'returns' in each && /\bfloat\b/.test(spell(each.returns))
  if (!judged?.reasons.length || isArgument(before) === isArgument(after)) return judged
  const doubts = [...judged.reasons, 'That breaks old programs if it holds for the instances that the library has too.']
  return { ...judged, reasons: [], breakage: [], doubts }
}
