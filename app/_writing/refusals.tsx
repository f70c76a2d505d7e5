import { createContext, useState, type ReactNode } from 'react'
import { Dialog } from '../_ui/dialog'
import { Failure } from '../_ui/states'

interface Refusal {
  title: string
  error: Error
}

export const ShowRefusal = createContext<(refusal: Refusal) => void>(() => {})

/** A write is often refused because its subject has changed, and then its form leaves the page. This keeps the cause on it. */
export function Refusals({ children }: { children: ReactNode }): ReactNode {
  const [refusal, setRefusal] = useState<Refusal | null>(null)
  return (
    <ShowRefusal value={setRefusal}>
      {children}
      {refusal && (
        <Dialog title={refusal.title} onClose={() => setRefusal(null)}>
          <Failure error={refusal.error} />
          <p className="text-muted">The page now shows things as they stand.</p>
        </Dialog>
      )}
    </ShowRefusal>
  )
}
