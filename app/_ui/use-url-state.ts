import { parseAsString, useQueryStates, type SetValues } from 'nuqs'

type Parsers<Name extends string> = Record<Name, ReturnType<typeof parseAsString.withDefault>>

/** Parameters of the page's address. One that is absent reads as empty, and one that is set to empty is removed. */
export function useUrlState<Name extends string>(
  ...names: Name[]
): [Record<Name, string>, (values: Partial<Record<Name, string>>) => void] {
  const parsers: Parsers<string> = Object.fromEntries(names.map((name) => [name, parseAsString.withDefault('')]))
  const [values, setValues] = useQueryStates(parsers)
  return [values as Record<Name, string>, setValues as SetValues<Parsers<string>>]
}
