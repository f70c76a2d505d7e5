import type { ReactNode } from 'react'
import { Icon } from '../_ui/icon'

export function IndexingNote(): ReactNode {
  return (
    <p role="status" className="flex items-center gap-2.5 rounded-lg bg-accent-soft px-4 py-2.5 text-accent">
      <Icon name="clock" />
      Some symbols are still being indexed, so this may be incomplete. It updates by itself.
    </p>
  )
}
