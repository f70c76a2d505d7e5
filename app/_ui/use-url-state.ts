import { parseAsString, useQueryStates } from 'nuqs'

let history: 'push' | 'replace' = 'push'

/** What `change` sets in the address is no step for Back to undo, as a typed letter or an unfolded row is not. */
export function inPlace(change: () => void): void {
  history = 'replace'
  try {
    change()
  } finally {
    history = 'push'
  }
}

/**
 * Parameters of the page's address. One that is absent reads as empty, and one that is set to empty is removed.
 * Each change is a step in the browser's history, unless it is made `inPlace`.
 */
export function useUrlState<Name extends string>(
  ...names: Name[]
): [Record<Name, string>, (values: Partial<Record<Name, string>>) => void] {
  const parsers = Object.fromEntries(names.map((name) => [name, parseAsString.withDefault('')]))
  const [values, setValues] = useQueryStates(parsers)
  return [values as Record<Name, string>, (changed) => void setValues(changed, { history })]
}

interface NavigationHistory {
  currentEntry: { index: number }
  entries(): { url: string | null; sameDocument: boolean }[]
}

/** Closes a dialog that these parameters opened, so that Back does not open it again. */
export function useClosing(...names: string[]): () => void {
  const [, set] = useUrlState(...names)
  return () => {
    const { navigation } = window as { navigation?: NavigationHistory }
    const previous = navigation?.entries()[navigation.currentEntry.index - 1]
    const from = previous?.sameDocument ? URL.parse(previous.url ?? '') : null
    const wasOpenedHere = from?.pathname === location.pathname && !names.some((name) => from.searchParams.has(name))
    if (wasOpenedHere) window.history.back()
    else inPlace(() => set(Object.fromEntries(names.map((name) => [name, '']))))
  }
}
