import type { ReactNode } from 'react'
import { useResource } from '../_api/queries'
import { route } from '../_api/routes'
import { ComponentGrid } from '../_pictures/component-grid'
import { componentLegend, FIGURE_LEGEND } from '../_pictures/component-mark'
import { ComponentHistoryTable } from '../_pictures/component-table'
import { Picture } from '../_pictures/picture'
import { axisName, driftUrl } from '../_pictures/urls'
import { Link } from '../_ui/link'
import { Loaded } from '../_ui/states'

export function History({ name }: { name: string }): ReactNode {
  const source = route('/components/{name}/drift', { path: { name } })
  return (
    <Loaded query={useResource(source)}>
      {({ distros }) => {
        const cells = distros.flatMap(({ rows }) => rows.flatMap((row) => row.cells))
        return (
          <Picture
            title={`${name} across distros`}
            note="Its versions, sonames and breaks, oldest first. A cell opens its comparison."
            drawnFrom={source}
            steps={distros.flatMap(({ steps }) => steps)}
            legend={[...componentLegend(cells, false), ...FIGURE_LEGEND]}
            table={<ComponentHistoryTable pictures={distros} />}
          >
            <div className="divide-y divide-line">
              {distros.map((picture) => (
                <div key={picture.distro}>
                  <h3 className="px-4 pt-3 font-semibold">
                    <Link href={driftUrl('components', { distro: picture.distro, component: name })}>
                      {axisName(picture)}
                    </Link>{' '}
                    {picture.total > picture.steps.length && `(the last ${picture.steps.length} of ${picture.total})`}
                  </h3>
                  <ComponentGrid picture={picture} />
                </div>
              ))}
            </div>
          </Picture>
        )
      }}
    </Loaded>
  )
}
