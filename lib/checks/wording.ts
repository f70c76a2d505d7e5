import { distinct } from '../collections'

type Value = string | number | boolean | null | string[]

/** The particulars of a finding. Long lists stay in its `Lists`. */
export type Fields = Record<string, Value | Record<string, Value>[]>

/** The fields of each of a check's kinds. */
export type Kinds = Record<string, Fields>

/** The library, program or package that a finding speaks of. */
export type Named = { name: string }

export type Lists = Record<'targets' | 'symbols' | 'types' | 'items', string[]>

/** What the doctor tells the owner of a machine. The packager's message and details stand in for those left out. */
export interface OwnerWords {
  message?: string
  details?: string[]
  remedy: string
  /** It blocks a release, and yet may never trouble this machine. */
  isWarning?: true
}

/** The words for one kind of finding. */
export interface Wording<F extends Fields = Fields> {
  message(finding: F & Lists): string
  /** The one thing to do. Given nothing, it speaks in general, for the description of the check. */
  remedy(finding: Partial<F & Lists>): string
  /** What tells this kind from the check's others, as in `For a leftover`. */
  when?: string
  /** For a kind that leaves the verdict unknown until it is waived: why, given the packages that have it. */
  doubt?: (packages: string[]) => string
  /** Without it, the doctor leaves the finding out. `source` is the installed package or file. */
  owner?(source: string, finding: F & Lists): OwnerWords
}

/** The remedies of all of a check's kinds, in general terms. */
export function generalRemedy({ kinds }: { kinds: Record<string, Wording> }): string {
  const sentences = Object.values(kinds).map(({ when, remedy }) => {
    const text = remedy({})
    return when ? `${when}, ${text.charAt(0).toLowerCase()}${text.slice(1)}` : text
  })
  return distinct(sentences).join(' ')
}
