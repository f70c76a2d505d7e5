import { sum } from '@/lib/collections'
import type { SizesPicture } from '@/lib/resources'
import type { Series } from '../_charts/chart-card'
import { size } from '../_ui/format'

type Total = SizesPicture['totals'][number]

export interface SizeMeasure {
  title: string
  series: (Series & { valueOf(total: Total): number })[]
}

export const SIZE_MEASURES: [installed: SizeMeasure, download: SizeMeasure] = [
  {
    title: 'Installed',
    series: [
      {
        key: 'shared',
        label: 'Shared by all GPUs',
        colour: 'var(--color-edge)',
        valueOf: (total) => total.sharedBytes,
      },
      {
        key: 'gpus',
        label: 'For particular GPUs',
        colour: 'var(--color-heat-4)',
        valueOf: (total) => total.installedBytes - total.sharedBytes,
      },
    ],
  },
  {
    title: 'Download',
    series: [{ key: 'all', label: 'Download', colour: 'var(--color-heat-3)', valueOf: (total) => total.downloadBytes }],
  },
]

/** A figure that leaves packages out is a least value. */
export function totalText({ series }: SizeMeasure, total: Total): string {
  const bytes = sum(series, ({ valueOf }) => valueOf(total))
  return bytes === 0 && total.partial ? 'not known' : `${total.partial ? '≥ ' : ''}${size(bytes)}`
}
