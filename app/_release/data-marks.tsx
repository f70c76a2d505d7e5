import type { ReactNode } from 'react'
import type { SnapshotRef } from '@/lib/resources'
import { listed } from '@/lib/words'
import { useReleases } from '../_api/resources'
import { Badge } from '../_ui/badge'
import { day, fromNow } from '../_ui/format'

/** A failed or held pull shows as stale. */
const FAULT_LABELS = [
  ['empty', 'empty source'],
  ['unreadable', 'unreadable input'],
] as const

/** What to know before trusting a snapshot: that it is an overlay, the sample, partial or stale, or that a source is at fault. */
export function DataMarks({ snapshot }: { snapshot: SnapshotRef }): ReactNode {
  const release = useReleases().data?.find(
    ({ distro, name }) => distro === snapshot.distro && name === snapshot.release,
  )
  const freshness = release?.freshness
  return (
    <span className="inline-flex flex-wrap gap-1 align-middle font-normal tracking-normal empty:hidden">
      {release?.base && (
        <Badge
          tone="accent"
          label={`overlay on ${release.base}`}
          title={`Shown and judged as installed on ${release.base}, and against it`}
        />
      )}
      {snapshot.sample && (
        <Badge
          tone="accent"
          label={`sample of ${day(snapshot.createdAt)}`}
          title="Shipped with rocm-health, and not kept current"
        />
      )}
      {!snapshot.complete && (
        <Badge
          tone="plain"
          label="partial release"
          title="Only some packages were ingested. An absent one is not checked."
        />
      )}
      {FAULT_LABELS.map(([kind, label]) => {
        const sources = freshness?.faults.filter((each) => each.kind === kind).map(({ source }) => source) ?? []
        return (
          sources.length > 0 && (
            <Badge key={kind} tone="warn" icon="warning" label={label} title={`From ${listed(sources)}`} />
          )
        )
      })}
      {freshness?.stale && (
        <Badge
          tone="warn"
          icon="clock"
          label="stale"
          title={`Last confirmed ${fromNow(freshness.checkedAt)}. Behind: ${listed(freshness.staleSources)}.`}
        />
      )}
    </span>
  )
}
