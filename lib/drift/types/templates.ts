// What a sample of a class template cannot settle about the instances that a library holds.
import { groupBy } from '../../collections'
import { ownerArguments, withoutArguments } from '../../facts/cxx-names'
import type { CType, SourceDeclaration } from '../../facts/declarations'
import { type Linked, type Sides } from '../../release/headers/scope'
import { spell } from '../../release/headers/spelling'
import { listed } from '../../words'
import { type Judgement, putInDoubt, sentences, type TypeChange } from './change'
import type { Fate } from './fields'
import type { RecordPair } from './records'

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

const IF_HELD = 'That breaks old programs if it holds for the instances that the library has too.'

/** Whether a type is the argument of a sample with this name on one side alone. */
function tradesArgument(sample: string, before: CType, after: CType): boolean {
  const argument = /<.*?\b(float|double)\b/.exec(sample)?.[1]
  const isArgument = (type: CType): boolean =>
    spell(type)
      .split(/\W+/)
      .includes(argument ?? '<')
  return isArgument(before) !== isArgument(after)
}

/** A result that goes from `T` to `int` changes for the sample's `float`, and not for a library that holds `int` alone. */
export function asSample(judged: Judgement | null, before: Linked, after: Linked): Judgement | null {
  if (judged && 'returns' in before && 'returns' in after && tradesArgument(before.name, before.returns, after.returns))
    putInDoubt(judged, IF_HELD)
  return judged
}

/** The same for the fields of a sample, where all of the `symbols` that reach it are of instances for integers. */
export function doubtSample({ before }: Sides, record: RecordPair, symbols: string[], judged: Judgement): void {
  const changed = record.fates.filter(({ mark }) => mark !== 'same')
  const isOfArgument = ({ mark, before: old, after: now }: Fate): boolean =>
    mark === 'retyped' && now !== undefined && tradesArgument(record.before.name, old.type, now.type)
  const isForIntegers = (symbol: string): boolean =>
    !before.declarationOf(symbol) && /^I[ijlmxy]+E$/.test(ownerArguments(symbol))
  const isAlike = record.before.size === record.after.size && changed.length > 0 && changed.every(isOfArgument)
  if (isAlike && symbols.length > 0 && symbols.every(isForIntegers)) putInDoubt(judged, IF_HELD)
}
