import { useState, type ReactNode } from 'react'
import { figure } from '@/lib/words'

interface FirstFewProps<T> {
  items: T[]
  count: number
  children: (shown: T[]) => ReactNode
}

export function FirstFew<T>({ items, count, children }: FirstFewProps<T>): ReactNode {
  const [showsAll, setShowsAll] = useState(false)
  return (
    <>
      {children(showsAll ? items : items.slice(0, count))}
      {!showsAll && items.length > count && (
        <button type="button" className="link w-full border-t border-line py-2" onClick={() => setShowsAll(true)}>
          Show all {figure(items.length)}
        </button>
      )}
    </>
  )
}
