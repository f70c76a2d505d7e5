import type { ReactNode } from 'react'

interface PageProps {
  title: string
  /** Shown in place of the title, which then only names the browser's tab. */
  heading?: ReactNode
  lead?: ReactNode
  actions?: ReactNode
  children: ReactNode
}

export function Page({ title, heading = title, lead, actions, children }: PageProps): ReactNode {
  return (
    <div className="flex flex-col gap-5">
      <title>{`${title} · rocm-health`}</title>
      <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
        <div className="min-w-0">
          <h1 className="text-[22px] leading-8 font-semibold tracking-tight wrap-anywhere">{heading}</h1>
          {lead && <div className="mt-0.5 max-w-3xl text-muted">{lead}</div>}
        </div>
        {actions && <div className="toolbar max-w-full">{actions}</div>}
      </div>
      {children}
    </div>
  )
}

export function WithSidebar({ sidebar, children }: { sidebar: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[minmax(0,1fr)_22rem]">
      <div className="flex flex-col gap-5">{children}</div>
      <div className="flex flex-col gap-5">{sidebar}</div>
    </div>
  )
}
