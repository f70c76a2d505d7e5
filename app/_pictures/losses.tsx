import type { ReactNode } from 'react'
import { groupBy } from '@/lib/collections'
import { showsAllPackages } from '@/lib/output/picture-words'
import type { Step, TargetsPicture } from '@/lib/resources'
import { counted, listed } from '@/lib/words'
import { Link } from '../_ui/link'
import { compareUrl } from '../_ui/urls'

function lossesIn({ steps, rows }: TargetsPicture): { step: Step; key: string; library: string; gpus: typeof rows }[] {
  return steps
    .flatMap((step, at) => {
      const lost = rows.flatMap((gpu) => gpu.cells[at]?.lost.map((library) => ({ ...library, gpu })) ?? [])
      return [...groupBy(lost, ({ key }) => key).values()]
        .map((own) => ({ ...own[0], step, gpus: own.map(({ gpu }) => gpu) }))
        .sort((a, b) => a.gpus.length - b.gpus.length)
    })
    .reverse()
}

/** Which GPUs lost code, where and when, newest first. */
export function Losses({ picture, most }: { picture: TargetsPicture; most: number }): ReactNode {
  const { steps, notCompared } = picture
  const losses = lossesIn(picture)
  const unseen = Math.max(0, ...notCompared)
  const doubts = [
    losses.length > most && `${counted(losses.length - most, 'more loss is', 'more losses are')} marked ▼.`,
    unseen > 0 && `GPU code could not be compared for as many as ${counted(unseen, 'library', 'libraries')}.`,
    !steps.every(showsAllPackages) && 'Some snapshots are partial or could not be read in full.',
  ].filter(Boolean)
  const none = steps.some(({ baseline }) => baseline)
    ? `No GPU lost code${doubts[0] ? ' in what could be compared' : ''}.`
    : 'There is nothing earlier to compare with.'
  return (
    <div className="space-y-1">
      {losses.length === 0 && <p className="font-medium">{none}</p>}
      <ul aria-label="Losses" className="empty:hidden">
        {losses.slice(0, most).map(({ step, key, library, gpus }) => {
          const names = gpus.map(({ processor, products: [product] }) =>
            product && gpus.length < 3 ? `${processor} (${product})` : processor,
          )
          const kernels = gpus[0]?.processor
          return (
            <li key={`${step.snapshot.id} ${key}`}>
              <Link
                href={compareUrl(step.baseline ?? step.snapshot, step.snapshot, { library: key, kernels })}
                className="flex gap-2 py-0.5 wrap-anywhere hover:underline"
              >
                <span aria-hidden className="pt-px text-[10px] leading-[18px] text-bad">
                  ▼
                </span>
                <span>
                  <code>{library}</code> lost <strong className="font-semibold">{listed(names, 4)}</strong> in{' '}
                  {step.label}
                </span>
              </Link>
            </li>
          )
        })}
      </ul>
      {doubts[0] && <p className="text-xs text-muted">{doubts.join(' ')}</p>}
    </div>
  )
}
