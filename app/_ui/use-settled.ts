import { useEffect, useState } from 'react'

/** The text once typing has paused, so that not every key makes a request. */
export function useSettled(text: string): string {
  const [settled, setSettled] = useState(text)
  useEffect(() => {
    const timer = setTimeout(setSettled, 200, text)
    return () => clearTimeout(timer)
  }, [text])
  return settled
}
