import type { ReactNode } from 'react'

/** Labelled values. One without a value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="grid grid-cols-1 gap-x-5 sm:grid-cols-[7rem_minmax(0,1fr)] sm:gap-y-2.5">
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-muted">{name}</dt>
            <dd className="wrap-anywhere max-sm:pb-2.5">{value}</dd>
          </div>
        ))}
    </dl>
  )
}
