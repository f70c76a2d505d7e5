import type { Release, ReleaseChanges } from '@/lib/resources'
import { useResource, type Query } from '../_api/queries'
import { releaseRoute } from '../_api/routes'
import { releaseUrl } from '../_ui/urls'

export function useChanges({ snapshot }: Release): Query<ReleaseChanges> {
  return useResource(releaseRoute(snapshot, 'changes', { quick: 'true' }))
}

/** To prove a break fixed can take seconds, so the rest shows first. */
export function useChangesWithFixes(release: Release): Query<ReleaseChanges> {
  const quick = useChanges(release)
  const whole = useResource(quick.data ? releaseRoute(release.snapshot, 'changes') : null)
  return whole.error || (whole.data && !whole.isPlaceholderData) ? whole : quick
}

/** Whether the changes are those of an upload to the release, and not of the release against the one before. */
export function isUpload({ step: { snapshot, baseline } }: ReleaseChanges): boolean {
  return baseline?.release === snapshot.release
}

/** A release with no baseline would show no target that its last upload gained or lost. */
export function useMatrixUrl(release: Release): string {
  const { data: changes } = useChanges(release)
  const baseline = !release.baseline && changes && isUpload(changes) ? '@previous' : null
  return releaseUrl('/matrix', { distro: release.distro, release: release.name, baseline })
}
