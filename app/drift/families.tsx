import type { ReactNode } from 'react'
import type { TargetPicture } from '@/lib/resources'
import { figure } from '@/lib/words'
import { Card } from '../_ui/card'
import { Facts } from '../_ui/facts'
import { FirstFew } from '../_ui/first-few'
import { Fold } from '../_ui/fold'
import { chips } from '../_ui/text'

export function Families({ picture: { steps, cells } }: { picture: TargetPicture }): ReactNode {
  const changes = cells
    .flatMap(({ kernels }, at) =>
      kernels?.familiesAdded[0] || kernels?.familiesRemoved[0] ? { label: steps[at]?.label, ...kernels } : [],
    )
    .reverse()
  if (changes.length === 0) return null
  return (
    <Card
      title="Kernel families by name"
      note="A family is a kernel’s name without its template arguments. It counts when a library gains or loses all of its instances for this GPU."
    >
      <FirstFew items={changes} count={5}>
        {(shown) => (
          <div>
            {shown.map(({ label, familiesAdded: came, familiesRemoved: went }) => (
              <Fold key={label} summary={`${label}: ${figure(went.length)} went, ${figure(came.length)} came`}>
                <div tabIndex={0} className="max-h-80 overflow-y-auto">
                  <Facts facts={{ Went: chips(went), Came: chips(came) }} />
                </div>
              </Fold>
            ))}
          </div>
        )}
      </FirstFew>
    </Card>
  )
}
