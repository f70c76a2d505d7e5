import { distinct, once } from '../collections'
import type { Build } from '../facts'
import { policyFor } from '../policy'
import { componentOf, type PackageNames } from '../release/attribution'
import { componentNames, type ComponentNames } from '../rocm/components'
import { storedPolicy } from './distros'
import { remembered } from './remembering'
import type { Db } from './store'

/** Components as each distro's policy names them. */
export interface Components {
  namesIn(distro: string): ComponentNames | undefined
  of(distro: string, names: PackageNames): string
  ofBuild(distro: string, build: Build): string
  /** The stored packages that some distro counts among these components. */
  packagesOf(components: string[]): Promise<string[]>
}

export async function loadComponents(db: Db): Promise<Components> {
  const distros = await db.distro.findMany()
  const byDistro = new Map(distros.map((each) => [each.name, componentNames(policyFor(storedPolicy(each)).components)]))
  const known = new Map<string, string>()
  const stored = once(async () => db.build.groupBy({ by: ['name', 'format', 'source'] }))
  function of(distro: string, names: PackageNames): string {
    const key = `${distro}\0${names.format}\0${names.source ?? ''}\0${names.name}`
    if (!known.has(key)) known.set(key, componentOf(names, byDistro.get(distro)))
    return known.get(key) as string
  }
  return {
    namesIn: (distro) => byDistro.get(distro),
    of,
    ofBuild: (distro, { name, format, manifest }) => of(distro, { name, format, source: manifest.source }),
    async packagesOf(components) {
      const all = await stored()
      const held = distros.flatMap(({ name }) => all.filter((each) => components.includes(of(name, each))))
      return distinct(held.map(({ name }) => name))
    },
  }
}

/** The packages of each distro's releases as they are now. */
export function currentPackages(db: Db): Promise<(PackageNames & { distro: string })[]> {
  return db.$queryRaw`
    SELECT DISTINCT d.name AS distro, b.name, b.format, b.source
    FROM "Release" r JOIN "Distro" d ON d.id = r."distroId"
    JOIN "SnapshotBuild" held ON held."snapshotId" = r."currentId" AND NOT held.shadowed JOIN "Build" b ON b.id = held."buildId"`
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
export function arrivalsOf(db: Db, component: string): Promise<readonly Arrival[]> {
  return remembered(db, ['arrivals', component], () => readArrivals(db, component))
}

async function readArrivals(db: Db, component: string): Promise<Arrival[]> {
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
