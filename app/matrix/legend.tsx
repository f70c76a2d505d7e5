import type { ReactNode } from 'react'
import type { CoverageState, Matrix } from '@/lib/resources'
import { COVERAGE_LOOKS } from '../_ui/looks'
import { Glyph } from './glyph'

export function Legend({ matrix }: { matrix: Matrix }): ReactNode {
  const cells = matrix.rows.flatMap((row) => row.cells)
  const states = (Object.keys(COVERAGE_LOOKS) as CoverageState[]).filter((state) =>
    cells.some((cell) => cell.state === state),
  )
  const samples = [
    ...states.map((state) => [COVERAGE_LOOKS[state].label, { state }] as const),
    [
      'Inherited from a needed library',
      cells.find(
        ({ via, change, inheritedChange, state }) => via && !change && !inheritedChange && state !== 'missing',
      ),
    ] as const,
    ['Gained', cells.find(({ change }) => change === 'gained')] as const,
    ['Lost', cells.find(({ change }) => change === 'lost')] as const,
    ['Narrowed to fewer modes', cells.find(({ change }) => change === 'narrowed')] as const,
    ['Gained in a needed library', cells.find(({ inheritedChange }) => inheritedChange === 'gained')] as const,
    ['Lost in a needed library', cells.find(({ inheritedChange }) => inheritedChange === 'lost')] as const,
  ]
  return (
    <ul
      aria-label="Legend"
      className="flex flex-wrap items-center gap-x-5 gap-y-2 border-t border-line px-4 py-3 text-xs text-muted"
    >
      {samples.map(
        ([label, cell]) =>
          cell && (
            <li key={label} className="flex items-center gap-2">
              <Glyph {...cell} />
              {label}
            </li>
          ),
      )}
      {matrix.targets.some(({ promised }) => promised) && (
        <li>
          <span className="text-accent">★</span> Promised by the policy
        </li>
      )}
    </ul>
  )
}
