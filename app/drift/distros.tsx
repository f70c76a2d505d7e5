import type { ReactNode } from 'react'
import type { Step } from '@/lib/resources'
import { useResource } from '../_api/queries'
import { route } from '../_api/routes'
import { Picture } from '../_pictures/picture'
import { COVERAGE_LEGEND, CUT_OFF_LEGEND } from '../_pictures/target-mark'
import { Loaded } from '../_ui/states'
import { gpuUrl } from '../_ui/urls'
import { HeatMap, HeatMapTable, OpenedCell } from './heat-map'
import type { DriftState } from './state'

function nameOf({ snapshot, label }: Step): string {
  return `${snapshot.distro} ${label}`
}

export function Distros({ state }: { state: DriftState }): ReactNode {
  const source = route('/coverage', { query: { last: state.last } })
  return (
    <Loaded query={useResource(source)}>
      {(picture) => {
        const map = { picture, state, view: 'distros' as const, nameOf, rowUrl: gpuUrl }
        return (
          <>
            <Picture
              title="Which distro ships code for which GPU"
              note="A cell counts the distro’s own libraries, so a small stack can be full with few."
              drawnFrom={source}
              steps={picture.steps}
              legend={[...COVERAGE_LEGEND, CUT_OFF_LEGEND]}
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
