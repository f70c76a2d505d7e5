// What was not checked is emitted as data, and worded once the entries of all packages are merged.
import { compareText, groupBy, sortedDistinct } from '../../collections'
import { CATALOGUE, type Fields, type NoFields, type Topic, type Wording } from './catalogue'

export { TOPICS, type Side, type Topic } from './catalogue'

export type SkippedKind = keyof typeof CATALOGUE
export const SKIPPED_KINDS = Object.keys(CATALOGUE) as SkippedKind[]

type FieldsOf<K extends SkippedKind> = Parameters<(typeof CATALOGUE)[K]['packager']>[1]

/** Something that was not checked. Its fields count and list nothing, so that entries of several packages merge. */
export interface Skipped {
  kind: SkippedKind
  fields: Fields
  /** The packages, libraries or files that it applies to. */
  items: string[]
}

/** A merged entry, with its words for a packager. */
export interface NotChecked extends Skipped {
  what: Topic
  message: string
}

/** One entry, or none if it applies to nothing. */
export function skipped<K extends SkippedKind>(
  kind: K,
  items: string[],
  ...[fields]: FieldsOf<K> extends NoFields ? [] : [FieldsOf<K>]
): Skipped[] {
  return items.length > 0 ? [{ kind, fields: fields ?? {}, items: sortedDistinct(items) }] : []
}

/** `skipped` has checked an entry's fields against its kind. */
function wordingOf({ kind }: Skipped): Wording<Fields> {
  return CATALOGUE[kind] as Wording<Fields>
}

/** Merges the entries of one kind and the same fields, and words them. The order of `entries` does not matter. */
export function notCheckedFrom(entries: Skipped[]): NotChecked[] {
  const keyOf = ({ kind, fields }: Skipped): string => JSON.stringify([kind, Object.entries(fields).sort()])
  const position = ({ kind }: Skipped): number => SKIPPED_KINDS.indexOf(kind)
  return [...groupBy(entries, keyOf)]
    .sort(([a, [first]], [b, [second]]) => position(first) - position(second) || compareText(a, b))
    .map(([, same]) => {
      const [{ kind, fields, items: own }] = same
      const items = same.length > 1 ? sortedDistinct(same.flatMap((each) => each.items)) : own
      const { what, packager } = wordingOf(same[0])
      return {
        what: typeof what === 'string' ? what : what(fields),
        kind,
        fields,
        message: packager(items, fields),
        items,
      }
    })
}

/** The entries that the owner of a machine can meet, each as a sentence. */
export function notCheckedForOwner(entries: Skipped[]): string[] {
  return entries.flatMap((entry) => wordingOf(entry).owner?.(entry.items, entry.fields) ?? [])
}
