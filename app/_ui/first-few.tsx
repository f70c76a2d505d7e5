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
        <ShowMore label={`Show all ${figure(items.length)}`} onClick={() => setShowsAll(true)} />
      )}
    </>
  )
}

export function ShowMore({ label, onClick }: { label: string; onClick: () => void }): ReactNode {
  return (
    <button type="button" className="link w-full border-t border-line py-2 -outline-offset-2" onClick={onClick}>
      {label}
    </button>
  )
}
