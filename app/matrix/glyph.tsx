import type { ReactNode } from 'react'
import type { MatrixCell } from '@/lib/resources'
import { TONES } from '../_ui/badge'
import { Icon } from '../_ui/icon'
import { COVERAGE_LOOKS, TARGET_CHANGE_LOOKS } from '../_ui/looks'

const CHANGED = { gained: 'bg-good text-surface', lost: 'bg-bad text-surface', narrowed: 'bg-warn text-surface' }

type GlyphProps = Pick<MatrixCell, 'state'> &
  Partial<Pick<MatrixCell, 'change' | 'inheritedChange' | 'via'>> & { promised?: boolean }

function coloursOf({ state, change, inheritedChange, via, promised }: GlyphProps): string {
  if (change) return CHANGED[change]
  if (inheritedChange) return `${TONES[TARGET_CHANGE_LOOKS[inheritedChange].tone]} border border-dashed border-current`
  // Most libraries lack most processors, so that is only loud where the policy promises one.
  if (state === 'missing' && !promised) return 'text-muted'
  const colours = TONES[COVERAGE_LOOKS[state].tone]
  return via ? `${colours} border border-dashed border-current/50 bg-transparent!` : colours
}

export function Glyph(cell: GlyphProps): ReactNode {
  const change = cell.change ?? cell.inheritedChange
  return (
    <span
      aria-hidden
      className={`flex h-6.5 min-w-7 items-center justify-center rounded text-xs font-semibold ${coloursOf(cell)}`}
    >
      {change && <Icon name={TARGET_CHANGE_LOOKS[change].icon} className="text-[10px]" />}
      {COVERAGE_LOOKS[cell.state].glyph}
    </span>
  )
}
