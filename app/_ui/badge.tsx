import type { ReactNode } from 'react'
import { Icon, type IconName } from './icon'

export const TONES = {
  good: 'bg-good-soft text-good',
  warn: 'bg-warn-soft text-warn',
  bad: 'bg-bad-soft text-bad',
  accent: 'bg-accent-soft text-accent',
  plain: 'bg-sunken text-muted',
}
export type Tone = keyof typeof TONES

export interface Look {
  label: string
  tone: Tone
  icon?: IconName
  title?: string
}

export function Badge({ label, tone, icon, title }: Look): ReactNode {
  return (
    <span
      title={title}
      className={`inline-flex h-5 shrink-0 items-center gap-1 rounded px-1.5 align-middle text-xs font-medium whitespace-nowrap ${TONES[tone]}`}
    >
      {icon && <Icon name={icon} />}
      {label}
    </span>
  )
}
