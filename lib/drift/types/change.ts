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
  kind: 'struct' | 'union' | 'enum' | 'typedef' | 'callback' | 'function' | 'variable' | 'macro'
  header: string
  /** A binary built against the old headers would misbehave with the new library. */
  breaks: boolean
  /** Sentences on what breaks. */
  reasons: string[]
  /** The same as data, which no harmless change alters. Waivers hold a digest of it, so its form must stay. */
  breakage: unknown[]
  /** Sentences on what changed and does no harm. */
  notes: string[]
  /** The exports that reach it, nearest first, each with a shortest path from `name` to the function. None for a macro. */
  reachedBy: { symbol: string; path: string[] }[]
  view: ChangeView
}

/** What a rule says of one pair of declarations. */
export type Judgement = Pick<TypeChange, 'reasons' | 'breakage' | 'notes' | 'view'>
