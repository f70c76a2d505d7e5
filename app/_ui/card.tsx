import type { ReactNode } from 'react'

interface CardProps {
  title: string
  note?: ReactNode
  actions?: ReactNode
  children: ReactNode
}

export function Card({ title, note, actions, children }: CardProps): ReactNode {
  return (
    <section aria-label={title} className="panel">
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 border-b border-line px-4 py-3">
        <div className="min-w-0 flex-1 basis-48">
          <h2 className="text-[14px] font-semibold wrap-anywhere">{title}</h2>
          {note && <div className="mt-0.5 text-xs text-muted">{note}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-x-3 gap-y-2">{actions}</div>}
      </div>
      {children}
    </section>
  )
}
