'use client'

import type { ReactNode } from 'react'
import type { Support } from '@/lib/resources'
import { isKnownGpu } from '@/lib/rocm/gpus'
import { groupBy } from '@/lib/collections'
import { useResource } from '../_api/queries'
import { useReleases, useSupport } from '../_api/resources'
import { route } from '../_api/routes'
import { ArchitecturePicker } from '../_release/architecture-picker'
import { WithReleases } from '../_release/with-releases'
import { Card } from '../_ui/card'
import { FirstFew } from '../_ui/first-few'
import { Link } from '../_ui/link'
import { Page } from '../_ui/page'
import { Empty, Loaded } from '../_ui/states'
import { useUrlState } from '../_ui/use-url-state'
import { ApplicationSupport } from './application-support'
import { Finder } from './finder'
import { ReleaseSupport } from './release-support'

export default function GpuPage(): ReactNode {
  const [{ target }] = useUrlState('target')
  return target ? <WithReleases>{() => <TargetView key={target} target={target} />}</WithReleases> : <Finder />
}

/** Distros with an answer come before those of which nothing is known. */
function distrosOf(releases: Support[]): [string, Support[]][] {
  const isSilent = (own: Support[]): number => Number(own.every(({ answer }) => answer === 'unknown'))
  return [...groupBy(releases, ({ snapshot }) => snapshot.distro)].sort(([, a], [, b]) => isSilent(a) - isSilent(b))
}

/** To say "No code" of a target that may not exist would pass a slip of the hand off as a gap. */
function hasAnswer({ target, libraries }: Support): boolean {
  return isKnownGpu(target) || libraries.some(({ own }) => own === 'native')
}

function TargetView({ target }: { target: string }): ReactNode {
  const [{ architecture }] = useUrlState('architecture')
  const releases = useReleases().data ?? []
  const gpu = useResource(route('/targets/{target}', { path: { target } })).data
  return (
    <Page
      title={target}
      lead={gpu?.known && [gpu.family, gpu.products.join(', ')].filter(Boolean).join(' · ')}
      actions={
        <>
          <ArchitecturePicker releases={releases} />
          <Link className="button" href="/gpu">
            Find another GPU
          </Link>
        </>
      }
    >
      {gpu?.known === false && (
        <div className="panel">
          <Empty title={`${target} is not a known GPU`}>
            <p>
              Check the spelling against what <code>rocminfo</code> prints. If the GPU is newer than this version of
              rocm-health, the releases that ship code for it are listed here.
            </p>
          </Empty>
        </div>
      )}
      <Loaded query={useSupport(target, undefined, architecture)}>
        {(releases) => (
          <>
            <ApplicationSupport target={target} answers={releases.filter(hasAnswer)} />
            {distrosOf(releases.filter(hasAnswer)).map(([distro, own]) => (
              <Card key={distro} title={distro}>
                <FirstFew items={own} count={6}>
                  {(shown) => (
                    <div>
                      {shown.map((support) => (
                        <ReleaseSupport key={support.snapshot.id} support={support} />
                      ))}
                    </div>
                  )}
                </FirstFew>
              </Card>
            ))}
          </>
        )}
      </Loaded>
      <p className="text-xs text-muted">
        This says what the packages ship code for, through each library's whole dependency chain. Nothing was run on a
        GPU.
      </p>
    </Page>
  )
}
