import type { ReactNode } from 'react'
import type { NotChecked } from '@/lib/resources'
import { Card } from '../_ui/card'
import { Fold } from '../_ui/fold'
import { Icon } from '../_ui/icon'
import { chips, Prose } from '../_ui/text'

export function NotCheckedCard({ entries }: { entries: NotChecked[] }): ReactNode {
  return (
    <Card title="Not checked" note={entries.length > 0 && 'The verdict says nothing about these.'}>
      {entries.length === 0 && <p className="px-4 py-2.5 text-muted">No check was skipped.</p>}
      <div>
        {entries.map(({ message, items }) =>
          items.length > 0 ? (
            <Fold key={message} summary={<Prose text={message} />}>
              {chips(items)}
            </Fold>
          ) : (
            <p key={message} className="flex gap-2.5 border-line px-4 py-2.5 not-first:border-t">
              <Icon name="info" className="mt-0.5 text-muted" />
              <span>
                <Prose text={message} />
              </span>
            </p>
          ),
        )}
      </div>
    </Card>
  )
}
