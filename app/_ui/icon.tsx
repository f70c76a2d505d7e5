import type { ReactNode } from 'react'

const PATHS = {
  check: 'M3.5 8.5l3 3 6-7',
  cross: 'M4 4l8 8M12 4l-8 8',
  question: 'M5.5 5.8a2.5 2.5 0 1 1 3.8 2.1C8.5 8.4 8 8.8 8 9.8M8 12.6v.1',
  warning: 'M8 2.2l6.2 11H1.8zM8 6.7v2.6M8 11.3v.1',
  info: 'M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8zM8 7.5V11M8 5.1v.1',
  clock: 'M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8zM8 4.8V8l2.2 1.4',
  chevron: 'M6 3.5L10.5 8 6 12.5',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5L14 14',
  copy: 'M5.5 5.5h8v8h-8zM2.5 10.5v-8h8',
  up: 'M8 13V3M3.8 7.2L8 3l4.2 4.2',
  down: 'M8 3v10M3.8 8.8L8 13l4.2-4.2',
}
export type IconName = keyof typeof PATHS

export function Icon({ name, className = '' }: { name: IconName; className?: string }): ReactNode {
  return (
    <svg aria-hidden viewBox="0 0 16 16" className={`size-[1.15em] shrink-0 fill-none stroke-current ${className}`}>
      <path d={PATHS[name]} strokeWidth={1.6} strokeLinecap="round" strokeLinejoin="round" />
    </svg>
  )
}
