'use client'

import type { ReactNode } from 'react'
import type { Release } from '@/lib/resources'
import { groupBy } from '@/lib/collections'
import { Breaks } from './_overview/breaks'
import { DistroTabs } from './_overview/distro-tabs'
import { GpuBox } from './_overview/gpu-box'
import { DistrosCard, GpuLosses } from './_overview/gpu-cards'
import { Questions } from './_overview/questions'
import { ReleaseList } from './_overview/release-list'
import { WhatChanged } from './_overview/what-changed'
import { SourceFaults } from './_release/notices'
import { WithReleases } from './_release/with-releases'
import { Page } from './_ui/page'
import { NoMatch } from './_ui/states'
import { useUrlState } from './_ui/use-url-state'

export default function OverviewPage(): ReactNode {
  return <WithReleases>{(releases) => <Overview releases={releases} />}</WithReleases>
}

function Overview({ releases }: { releases: [Release, ...Release[]] }): ReactNode {
  const [chosen, set] = useUrlState('distro')
  const distro = chosen.distro || releases[0].distro
  const byDistro = groupBy(releases, (release) => release.distro)
  const own = byDistro.get(distro)
  return (
    <Page title="Overview" heading="What changed, and who is hit">
      <SourceFaults />
      {byDistro.size > 1 && <DistroTabs distros={[...byDistro.values()]} chosen={distro} />}
      {own ? (
        // On a narrow screen the two columns dissolve, and their cards take turns.
        <div key={distro} className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[minmax(0,7fr)_minmax(0,5fr)]">
          <div className="flex flex-col gap-5 max-lg:contents max-lg:*:last:order-1">
            <WhatChanged release={own[0]} />
            <ReleaseList releases={own} />
          </div>
          <div className="flex flex-col gap-5 max-lg:contents">
            <GpuLosses distro={distro} />
            <Breaks distro={distro} />
            <GpuBox />
            {byDistro.size > 1 && <DistrosCard />}
          </div>
        </div>
      ) : (
        <NoMatch what="releases" filters={chosen} onChange={set} />
      )}
      <Questions release={own?.[0] ?? releases[0]} />
    </Page>
  )
}
