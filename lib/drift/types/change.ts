export type Mark =
  'same' | 'moved' | 'resized' | 'retyped' | 'renamed' | 'renumbered' | 'adjusted' | 'added' | 'removed'

/** Offsets and sizes are in bytes, and have fractions for a bit-field. */
interface FieldView {
  name: string
  type: string
  offset: number
  size: number
  mark: Mark
}

export interface LayoutView {
  size: number | null
  alignment: number | null
  fields: FieldView[]
}

export interface EnumeratorView {
  name: string
  before: string | null
  after: string | null
  mark: Mark
}

export interface ParameterView {
  name: string
  type: string
  mark: Mark
}

export interface SignatureView {
  returns: ParameterView
  /** The last has the type `...` where the function is variadic. */
  parameters: ParameterView[]
}

type ChangeView =
  | { form: 'layout'; before: LayoutView; after: LayoutView }
  | { form: 'enumerators'; enumerators: EnumeratorView[] }
  | { form: 'signature'; before: SignatureView; after: SignatureView }
  | { form: 'text'; before: string; after: string }

export interface TypeChange {
  /** As the old headers' users know it: the typedef, where there is one. */
  name: string
  kind: 'struct' | 'union' | 'enum' | 'typedef' | 'callback' | 'function' | 'variable' | 'macro' | 'constant'
  header: string
  /** In the old header, where the facts have it. */
  line: number | null
  /** A binary built against the old headers would misbehave with the new library. */
  breaks: boolean
  /** Sentences on what breaks. */
  reasons: string[]
  /** The same as data, which no harmless change alters. Waivers hold a digest of it, so its form must stay. */
  breakage: unknown[]
  /** Sentences on what breaks old binaries or not, depending on what the headers do not say. */
  doubts: string[]
  /** Sentences on what stops old source from compiling. */
  stopsRebuild: string[]
  /** Lines of C++ that show it. Where they assert or use something, they compile with the old headers alone. */
  witness: string[]
  /** The same for what stops a rebuild. */
  sourceWitness: string[]
  /** Sentences on what changed and does no harm. */
  notes: string[]
  /** The exports that reach it, nearest first, each with a shortest path from `name` to the function. None for a macro. */
  reachedBy: { symbol: string; path: string[] }[]
  view: ChangeView
}

export type Sentences = Pick<TypeChange, 'reasons' | 'breakage' | 'doubts' | 'witness' | 'notes'>

/** What a rule says of one pair of declarations. */
export type Judgement = Sentences & Pick<TypeChange, 'view'>

export function sentences(): Sentences {
  return { reasons: [], breakage: [], doubts: [], witness: [], notes: [] }
}

/** Turns what would break into doubts, with the sentence that says what it depends on. */
export function putInDoubt(judged: Sentences, condition: string): void {
  if (judged.reasons.length > 0) judged.doubts.unshift(...judged.reasons.splice(0), condition)
}

const STANDARD_HEADERS = {
  cstddef: /offsetof/,
  string_view: /string_view/,
  type_traits: /std::(is|add)_/,
  utility: /declval/,
}
const MOST_WITNESSES = 3

export function witnessOf(header: string, lines: string[]): string[] {
  const shown = lines.slice(0, MOST_WITNESSES)
  const needed = Object.entries(STANDARD_HEADERS).flatMap(([name, use]) => (use.test(shown.join()) ? name : []))
  return [...[...needed, header].map((name) => `#include <${name}>`), ...shown]
}

export function changeOf(
  { name, kind, header, line }: Pick<TypeChange, 'name' | 'kind' | 'header'> & { line?: number },
  { witness, ...judged }: Judgement,
  reachedBy: TypeChange['reachedBy'],
): TypeChange {
  const breaks = judged.reasons.length > 0
  const shown = breaks || judged.doubts.length > 0 ? witnessOf(header, witness) : []
  return {
    name,
    kind,
    header,
    line: line ?? null,
    breaks,
    ...judged,
    stopsRebuild: [],
    sourceWitness: [],
    witness: shown,
    reachedBy,
  }
}

export function weightOf({ breaks, doubts, stopsRebuild }: TypeChange): number {
  return breaks ? 3 : doubts.length > 0 ? 2 : Math.sign(stopsRebuild.length)
}
