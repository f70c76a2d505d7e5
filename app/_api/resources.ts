import { useQuery } from '@tanstack/react-query'
import type { Check, ComponentBuild, ReleaseReadiness, Release, Snapshot, Support } from '@/lib/resources'
import type { ReleaseName, Scope } from './paths'
import { readList, REFRESH_MS, useList, useResource, type Query } from './queries'
import { judgedRoute, releaseRoute, route } from './routes'

/** The releases of every distro, each distro's newest first and its overlays last. The fullest distro leads, and so is the default. */
export function useReleases(): Query<Release[]> {
  return useQuery({
    queryKey: ['releases'],
    async queryFn({ signal }) {
      const distros = await readList(route('/distros'), signal)
      const lists = distros.map(({ name }) =>
        readList(route('/distros/{distro}/releases', { path: { distro: name }, query: { order: 'desc' } }), signal),
      )
      const size = (releases: Release[]): number => releases[0]?.packages ?? 0
      const overlaysLast = (releases: Release[]): Release[] =>
        releases.toSorted((a, b) => Number(a.base !== null) - Number(b.base !== null))
      return (await Promise.all(lists))
        .map(overlaysLast)
        .sort((a, b) => size(b) - size(a))
        .flat()
    },
    refetchInterval: REFRESH_MS,
  })
}

export function useSnapshots(release: ReleaseName): Query<Snapshot[]> {
  return useList(releaseRoute(release, 'snapshots'))
}

export function useReadiness(scope: Scope): Query<ReleaseReadiness> {
  return useResource(judgedRoute(scope, 'readiness'))
}

/** What each release ships for a target, each distro's newest first. */
export function useSupport(target: string, distro?: string, architecture?: string): Query<Support[]> {
  return useList(route('/targets/{target}/releases', { path: { target }, query: { distro, architecture } }))
}

/** By distro, oldest first. */
export function useBuilds(component: string, distro?: string): Query<ComponentBuild[]> {
  return useList(route('/components/{name}/builds', { path: { name: component }, query: { distro } }))
}

export function useChecks(): Map<string, Check> {
  return new Map(useList(route('/checks')).data?.map((check) => [check.id, check]))
}
