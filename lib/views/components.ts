import { attributed, type PackageNames } from '../release/attribution'
import { knownComponent } from '../rocm/components'
import type { Component, ComponentBuild } from '../resources'
import { sortedDistinct, sortedGroups, sum } from '../collections'
import { loadBuilds } from '../db/builds'
import { loadComponents } from '../db/components'
import type { Db } from '../db/store'
import { librariesOf } from '../facts'
import { packageJson } from './packages'
import { snapshotJson } from './releases'

/** The components that any release holds now, by name. */
export async function listComponents(db: Db): Promise<Component[]> {
  const components = await loadComponents(db)
  const held = await db.$queryRaw<(PackageNames & { distro: string })[]>`
    SELECT DISTINCT d.name AS distro, b.name, b.format, b.source
    FROM "Release" r JOIN "Distro" d ON d.id = r."distroId"
    JOIN "SnapshotBuild" held ON held."snapshotId" = r."currentId" AND NOT held.shadowed JOIN "Build" b ON b.id = held."buildId"`
  return sortedGroups(held, (each) => components.of(each.distro, each)).map(([name, packages]) => ({
    name,
    distros: sortedDistinct(packages.map(({ distro }) => distro)),
    packages: sortedDistinct(packages.map((each) => each.name)),
  }))
}

export interface Arrival extends PackageNames {
  buildId: number
  id: number
  distro: string
  release: string
  createdAt: Date
  complete: boolean
  sample: boolean
  current: boolean
}

/** Each build of a component with the snapshot that brought it into a release, by distro and oldest first. */
export async function arrivalsOf(db: Db, component: string): Promise<Arrival[]> {
  const components = await loadComponents(db)
  const arrivals = await db.$queryRaw<Arrival[]>`
    WITH arrival AS (
      SELECT min(b.id) AS "buildId", b.name, b.format, b.source, min(s.id) AS first, max(s.id) AS last
      FROM "Build" b JOIN "SnapshotBuild" held ON held."buildId" = b.id AND NOT held.shadowed JOIN "Snapshot" s ON s.id = held."snapshotId"
      WHERE b.name = ANY (${await components.packagesOf([component])}::text[]) GROUP BY b.hash, b.name, b.format, b.source, s."releaseId")
    SELECT a."buildId", a.name, a.format, a.source, s.id, d.name AS distro, r.name AS release, s."createdAt", s.complete, s.sample,
      a.last = r."currentId" AS current
    FROM arrival a JOIN "Snapshot" s ON s.id = a.first JOIN "Release" r ON r.id = s."releaseId" JOIN "Distro" d ON d.id = r."distroId"
    ORDER BY d.name, r.position, s.id, a.name`
  return arrivals.filter((arrival) => components.of(arrival.distro, arrival) === component)
}

export async function componentBuilds(db: Db, arrivals: Arrival[]): Promise<ComponentBuild[]> {
  const components = await loadComponents(db)
  const builds = await loadBuilds(
    db,
    arrivals.map(({ buildId }) => buildId),
  )
  return arrivals.flatMap((arrival, at) => {
    const build = builds[at]
    if (!build) return []
    const libraries = librariesOf(build)
    const exports = libraries.every(({ knows }) => knows.exports)
      ? sum(libraries, (library) => library.exports.count)
      : null
    return {
      ...packageJson(attributed(build, components.namesIn(arrival.distro))),
      snapshot: snapshotJson(arrival),
      current: arrival.current,
      exports,
    }
  })
}

/** Components by part of their name, of a package's name, or by any other name that they go by. */
export function matchingComponents(components: Component[], query: string): Component[] {
  const text = query.trim().toLowerCase()
  const known = knownComponent(query.trim())
  return components.filter(
    ({ name, packages }) => name === known || [name, ...packages].some((each) => each.toLowerCase().includes(text)),
  )
}
