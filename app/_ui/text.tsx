import type { ReactNode } from 'react'
import { figure } from '@/lib/words'
import { fromNow, minute } from './format'
import { Link } from './link'

export function Ago({ time }: { time: string }): ReactNode {
  return (
    <time dateTime={time} title={minute(time)} className="whitespace-nowrap">
      {fromNow(time)}
    </time>
  )
}

/** Text that marks code with backticks. */
export function Prose({ text }: { text: string }): ReactNode {
  return text.split('`').map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))
}

export function CodeBlock({ children }: { children: ReactNode }): ReactNode {
  return (
    <pre
      tabIndex={0}
      className="max-h-80 w-full overflow-auto rounded-md bg-sunken px-3 py-2 text-left text-xs leading-5 wrap-anywhere whitespace-pre-wrap text-ink [text-indent:2ch_hanging_each-line]"
    >
      {children}
    </pre>
  )
}

/** Null for no names, so that a list of facts leaves the row out. */
export function chips(names: string[], hrefOf?: (name: string) => string): ReactNode {
  if (names.length === 0) return null
  return (
    <ul className="flex flex-wrap gap-1">
      {names.map((name, index) => (
        <li key={index} className="rounded bg-sunken px-1.5 py-0.5 font-mono text-xs wrap-anywhere">
          {hrefOf ? <Link href={hrefOf(name)}>{name}</Link> : name}
        </li>
      ))}
    </ul>
  )
}

const COUNT_STYLES = {
  added: ['+', 'text-good'],
  removed: ['−', 'text-bad'],
  changed: ['~', 'text-warn'],
  bad: ['', 'font-semibold text-bad'],
  warn: ['', 'text-warn'],
  plain: ['', ''],
} as const

/** A figure that recedes when it is zero. */
export function Count({ of, kind = 'plain' }: { of: number; kind?: keyof typeof COUNT_STYLES }): ReactNode {
  const [sign, colour] = of === 0 ? ['', 'text-muted'] : COUNT_STYLES[kind]
  return <span className={`tabular-nums ${colour}`}>{sign + figure(of)}</span>
}

/** `old → new`, or the one value where both are the same. */
export function transition(before: string | number | null | undefined, after: typeof before): string {
  const [from, to] = [before, after].map((value) => (typeof value === 'number' ? figure(value) : value || 'none'))
  return from === to ? `${to}` : `${from} → ${to}`
}
