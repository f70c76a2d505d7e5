import type { ReactNode } from 'react'
import type { ComponentsPicture } from '@/lib/resources'
import { counted, listed } from '@/lib/words'
import { useResource } from '../_api/queries'
import { route } from '../_api/routes'
import { ComponentGrid } from '../_pictures/component-grid'
import { componentLegend, FIGURE_LEGEND, isBreak } from '../_pictures/component-mark'
import { ComponentHistoryTable } from '../_pictures/component-table'
import { Picture } from '../_pictures/picture'
import { areDense } from '../_pictures/time-grid'
import { Loaded, NoMatch } from '../_ui/states'
import { AxisNote } from './axis-note'
import type { DriftState } from './state'

function answerOf({ steps, rows }: ComponentsPicture): string {
  const brokenAt = steps.map((_, at) => rows.filter(({ cells }) => cells[at] && isBreak(cells[at])))
  const at = brokenAt.findLastIndex((broken) => broken.length > 0)
  const names = brokenAt[at]?.map(({ component }) => component)
  if (names) return `The latest ${names.length > 1 ? 'breaks' : 'break'} came in ${steps[at]?.label}: ${listed(names)}.`
  return steps.some(({ baseline }) => baseline)
    ? `No break was found in what could be compared of ${counted(rows.length, 'component')}.`
    : 'There is nothing earlier to compare with.'
}

export function Components({ state }: { state: DriftState }): ReactNode {
  const source = route('/distros/{distro}/drift/components', state.params)
  return (
    <Loaded query={useResource(source)}>
      {(picture) => {
        const isDense = areDense(picture.steps)
        const cells = picture.rows.flatMap((row) => row.cells)
        return (
          <Picture
            title="Which libraries broke their ABI"
            note={
              <AxisNote axis={picture} component={state.component}>
                A break is a change under the same soname, or a new soname that leaves a package behind.
              </AxisNote>
            }
            drawnFrom={source}
            steps={picture.steps}
            answer={picture.rows[0] && <p className="font-medium">{answerOf(picture)}</p>}
            legend={[...componentLegend(cells, isDense), ...(isDense ? [] : FIGURE_LEGEND)]}
            table={<ComponentHistoryTable pictures={[picture]} />}
          >
            {picture.rows[0] ? (
              <ComponentGrid picture={picture} marked={state.release} />
            ) : (
              <NoMatch what="components" filters={{ component: state.component }} onChange={state.set} />
            )}
          </Picture>
        )
      }}
    </Loaded>
  )
}
