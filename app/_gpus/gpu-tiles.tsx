import type { ReactNode } from 'react'
import type { Gpu } from '@/lib/resources'
import { listed } from '@/lib/words'
import { Link } from '../_ui/link'
import { gpuUrl } from '../_ui/urls'

const SHOWN_PRODUCTS = 6

export function GpuTiles({ gpus }: { gpus: Gpu[] }): ReactNode {
  return (
    <ul aria-label="GPUs" className="grid grid-cols-[repeat(auto-fill,minmax(16rem,1fr))] gap-3">
      {gpus.map(({ processor, family, products, known, override }) => (
        <li key={processor}>
          <Link href={gpuUrl(processor)} className="panel block h-full px-4 py-3 hover:border-accent">
            <span className="flex items-baseline justify-between">
              <span className="text-[14px] font-semibold">{processor}</span>{' '}
              <span className="caption">{known && family}</span>
            </span>{' '}
            <span className="mt-1 block text-xs leading-5 text-muted">
              {known ? listed(products, SHOWN_PRODUCTS) : 'Not a known GPU'}
            </span>
            {override && <span className="mt-2 block text-xs leading-5 font-medium"> {override.note}</span>}
          </Link>
        </li>
      ))}
    </ul>
  )
}
