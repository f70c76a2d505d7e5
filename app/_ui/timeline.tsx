import type { ReactNode } from 'react'
import { Badge, TONES, type Look } from './badge'
import { FirstFew } from './first-few'
import { Icon, type IconName } from './icon'

export const PRESENCE_LOOKS = {
  appeared: { label: 'appeared', tone: 'good', icon: 'up' },
  vanished: { label: 'vanished', tone: 'bad', icon: 'down' },
  changed: { label: 'changed', tone: 'warn', icon: 'warning' },
  present: { label: 'present', tone: 'good', icon: 'check' },
  absent: { label: 'absent', tone: 'plain', icon: 'cross' },
  unknown: { label: 'unknown', tone: 'plain', icon: 'question' },
} satisfies Record<string, Look>

interface StepsProps<T> {
  /** Oldest first. */
  entries: T[]
  children: (entry: T) => ReactNode
}

/** Shows the newest entries, and folds away no change. */
export function Steps<T extends { change: unknown }>({ entries, children }: StepsProps<T>): ReactNode {
  const items = entries.toReversed()
  return (
    <FirstFew items={items} count={Math.max(10, items.findLastIndex(({ change }) => change) + 2)}>
      {(shown) => <ol className="px-4 py-2">{shown.map(children)}</ol>}
    </FirstFew>
  )
}

interface StepProps {
  title: string
  look: Look & { icon: IconName }
  marks: ReactNode
  children: ReactNode
}

export function Step({ title, look, marks, children }: StepProps): ReactNode {
  return (
    <li className="relative flex gap-3 py-2 before:absolute before:top-8 before:-bottom-2 before:left-3 before:w-px before:bg-edge last:before:hidden">
      <span className={`grid size-6 shrink-0 place-items-center rounded-full text-xs ${TONES[look.tone]}`}>
        <Icon name={look.icon} />
      </span>
      <div className="grid min-w-0 flex-1 grid-cols-1 gap-x-4 gap-y-1 pt-0.5 md:grid-cols-[13rem_minmax(0,1fr)_auto]">
        <p className="font-semibold">
          {title} <Badge tone={look.tone} label={look.label} />
        </p>
        <div className="space-y-1">{children}</div>
        <div>{marks}</div>
      </div>
    </li>
  )
}
