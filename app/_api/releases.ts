import { useQuery } from '@tanstack/react-query'
import type { Distro, Readiness, Release, Snapshot } from '@/lib/api/schemas'
import { judgedRoute, releaseRoute, route, type ReleaseName, type Scope } from './client'
import { readList, REFRESH_MS, useList, useResource, type Query } from './queries'

/** The releases of every distro, each distro's newest first. The fullest distro leads, and so is the default. */
export function useReleases(): Query<Release[]> {
  return useQuery({
    queryKey: ['releases'],
    async queryFn({ signal }) {
      const distros = await readList<Distro>('/distros', signal)
      const lists = distros.map(({ name }) => readList<Release>(route`/distros/${name}/releases?order=desc`, signal))
      const size = (releases: Release[]): number => releases[0]?.packages ?? 0
      return (await Promise.all(lists)).sort((a, b) => size(b) - size(a)).flat()
    },
    refetchInterval: REFRESH_MS,
  })
}

export function useSnapshots(release: ReleaseName): Query<Snapshot[]> {
  return useList(`${releaseRoute(release)}/snapshots`)
}

export function useReadiness(scope: Scope): Query<Readiness> {
  return useResource(judgedRoute(scope, 'readiness'))
}
