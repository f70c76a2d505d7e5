import type { ReactNode } from 'react'
import type { Step } from '@/lib/resources'
import { useResource } from '../_api/queries'
import { route } from '../_api/routes'
import { Losses } from '../_pictures/losses'
import { Picture } from '../_pictures/picture'
import { COVERAGE_LEGEND, CUT_OFF_LEGEND, GAIN_LEGEND, LOSS_LEGEND } from '../_pictures/target-mark'
import { Loaded } from '../_ui/states'
import { AxisNote } from './axis-note'
import { HeatMap, HeatMapTable, OpenedCell } from './heat-map'
import type { DriftState } from './state'

export function Targets({ state }: { state: DriftState }): ReactNode {
  const source = route('/distros/{distro}/drift/targets', state.params)
  return (
    <Loaded query={useResource(source)}>
      {(picture) => {
        const map = {
          picture,
          state,
          view: 'targets' as const,
          nameOf: ({ label }: Step) => label,
          rowUrl: (target: string) => state.urlOf('target', { target }),
        }
        return (
          <>
            <Picture
              title="Which GPUs have code"
              note={
                <AxisNote axis={picture} component={state.component}>
                  A library counts when it and all that it needs ship code for the GPU.
                </AxisNote>
              }
              drawnFrom={source}
              steps={picture.steps}
              answer={<Losses picture={picture} most={5} />}
              legend={[...COVERAGE_LEGEND, LOSS_LEGEND, GAIN_LEGEND, CUT_OFF_LEGEND]}
              table={<HeatMapTable {...map} />}
            >
              <HeatMap {...map} />
            </Picture>
            <OpenedCell {...map} />
          </>
        )
      }}
    </Loaded>
  )
}
