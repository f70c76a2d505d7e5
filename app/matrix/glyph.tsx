import type { ReactNode } from 'react'
import type { MatrixCell } from '@/lib/api/schemas'
import { TONES } from '../_ui/badge'
import { Icon } from '../_ui/icon'
import { COVERAGE_LOOKS, TARGET_CHANGE_LOOKS } from '../_ui/looks'

const CHANGED = { gained: 'bg-good text-surface', lost: 'bg-bad text-surface' }

type GlyphProps = Pick<MatrixCell, 'state'> & Partial<Pick<MatrixCell, 'change' | 'via'>>

export function Glyph({ state, change, via }: GlyphProps): ReactNode {
  const { glyph, tone } = COVERAGE_LOOKS[state]
  const inherited = via ? 'border border-dashed border-current/50 bg-transparent!' : ''
  return (
    <span
      aria-hidden
      className={`flex h-6.5 min-w-8 items-center justify-center gap-0.5 rounded text-xs font-semibold ${change ? CHANGED[change] : `${TONES[tone]} ${inherited}`}`}
    >
      {change && <Icon name={TARGET_CHANGE_LOOKS[change].icon} />}
      {glyph}
    </span>
  )
}
