import type { ReactNode } from 'react'
import type { Release, ReleaseReadiness } from '@/lib/resources'
import { counted } from '@/lib/words'
import { write } from '../_api/client'
import { useResource } from '../_api/queries'
import { RELEASE, route } from '../_api/routes'
import { Card } from '../_ui/card'
import { Field } from '../_ui/fields'
import { minute } from '../_ui/format'
import { WriteButton } from '../_writing/write-button'

export function ShippingCard({ readiness }: { readiness: ReleaseReadiness }): ReactNode {
  const path = { distro: readiness.distro, release: readiness.release }
  const { data: release } = useResource(route(RELEASE, { path }))
  if (!release || !readiness.isVerdict) return null
  const { shipped, baseline } = release
  return (
    <Card title="Shipping">
      <div className="space-y-3 p-4">
        <p className="text-muted">
          {shipped
            ? `${shipped.by} marked snapshot @${baseline?.id} as shipped on ${minute(shipped.at)}. Drift up to it is accepted.`
            : 'No snapshot is marked as shipped. What an upload breaks stays until it is fixed or waived.'}
        </p>
        <div className="flex flex-wrap gap-2">
          {baseline?.id !== readiness.snapshot.id && <ShipButton readiness={readiness} />}
          {shipped && <UnshipButton release={release} />}
        </div>
      </div>
    </Card>
  )
}

/** It names the snapshot on screen, so that an upload that lands meanwhile is not accepted unseen. */
function ShipButton({ readiness: { distro, release, snapshot, counts } }: { readiness: ReleaseReadiness }): ReactNode {
  return (
    <WriteButton
      label="Mark as shipped"
      title={`Mark snapshot @${snapshot.id} as shipped`}
      send={({ author }) =>
        write('post', `${RELEASE}/shipped`, { path: { distro, release }, body: { snapshot: snapshot.id, author } })
      }
    >
      <p>
        It becomes the baseline of {release}. Removed symbols, changed types and lost GPU targets up to it leave the
        verdict. A fault of the release itself, such as a missing dependency, stays.
      </p>
      {counts.blockers > 0 && (
        <p className="font-medium text-bad">This snapshot has {counted(counts.blockers, 'blocker')}.</p>
      )}
      <Field label="Author">
        <input name="author" placeholder="The token's name" className="field" />
      </Field>
    </WriteButton>
  )
}

function UnshipButton({ release: { distro, name, baseline } }: { release: Release }): ReactNode {
  return (
    <WriteButton
      label="Take the mark back"
      title={`Take back the mark of snapshot @${baseline?.id}`}
      send={() => write('delete', `${RELEASE}/shipped`, { path: { distro, release: name } })}
    >
      <p>The drift that it accepted counts again. The history keeps both steps.</p>
    </WriteButton>
  )
}
