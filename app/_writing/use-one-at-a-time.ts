import { useRef } from 'react'

/** A button is disabled only at the next render, which the second click of a double click can precede. */
export function useOneAtATime(): (work: () => Promise<unknown>) => void {
  const isBusy = useRef(false)
  return (work) => {
    if (isBusy.current) return
    isBusy.current = true
    // The mutation shows its own error.
    const done = (): boolean => (isBusy.current = false)
    work().then(done, done)
  }
}
