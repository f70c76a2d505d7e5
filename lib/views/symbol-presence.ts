// Whether a snapshot has a name: in one library at one version, or in any.
import { distinct, groupBy, once, oncePer, oncePerText } from '../collections'
import { loadBuilds } from '../db/builds'
import { loadComponents, type Components } from '../db/components'
import type { NameUse } from '../db/search'
import { snapshotFinder, type SnapshotWithBuilds } from '../db/snapshot-contents'
import { absenceTestOfSnapshots } from '../db/snapshots'
import type { Database } from '../db/store'
import { binaryName, librariesOf, type Build, type Library } from '../facts'
import { componentOf } from '../release/attribution'
import { listsKernels } from '../release/gpu-code'
import { exportsByName, isWeak } from '../release/symbols'
import type { Presence } from '../resources'
import { sonameStem } from '../rocm/components'

interface Provider extends NameUse {
  /** The symbol versions of the name there, with null for none. Empty where the evidence has no versions. */
  versions: (string | null)[]
}

/** All that is stored about one name. */
export interface Sightings {
  providers: Provider[]
  importers: NameUse[]
  components: Components
  /** Each with those of its builds that bear on the name. */
  snapshots: SnapshotWithBuilds[]
  /** The builds that could have or import the name without the index showing it yet. */
  unindexed: Map<number, NameUse['role'][]>
  builds: Map<number, Build | undefined>
  /** Whether a build would list the name if it had it as these do. Without such a build, absence says nothing. */
  isWitness(build: Build, providers: Provider[]): boolean
  provesAbsence(snapshotId: number): boolean
}

const librariesByName = oncePer((build: Build) => groupBy(librariesOf(build), binaryName))

function librariesBehind(builds: Map<number, Build | undefined>, { buildId, owner, role }: NameUse): Library[] {
  const build = builds.get(buildId)
  return build && role === 'exports' ? (librariesByName(build).get(owner) ?? []) : []
}

/** What the sightings of all names share, so that many names load it once. */
export interface Lookout extends Pick<Sightings, 'components' | 'provesAbsence'> {
  snapshotsWith: ReturnType<typeof snapshotFinder>
  distros: string[]
  packagesOf(components: string[]): Promise<string[]>
  buildsOf(ids: number[], roles?: ['exports']): Promise<Sightings['builds']>
}

export async function lookoutOn(db: Database, distros: string[]): Promise<Lookout> {
  const [components, provesAbsence] = await Promise.all([loadComponents(db), absenceTestOfSnapshots(db)])
  const packages = oncePerText((names) => components.packagesOf(JSON.parse(names) as string[]))
  const lean: Sightings['builds'] = new Map()
  const unpacked: Sightings['builds'] = new Map()
  return {
    snapshotsWith: snapshotFinder(db),
    distros,
    components,
    provesAbsence,
    packagesOf: (names) => packages(JSON.stringify(names)),
    async buildsOf(ids, roles) {
      const kept = roles ? unpacked : lean
      const absent = ids.filter((id) => !kept.has(id))
      const loaded = await loadBuilds(db, absent, roles)
      absent.forEach((id, at) => kept.set(id, loaded[at]))
      return new Map(ids.map((id) => [id, kept.get(id)]))
    },
  }
}

export async function sightingsOf(
  { snapshotsWith, distros, components, provesAbsence, packagesOf, buildsOf }: Lookout,
  name: string,
  uses: NameUse[],
  unindexed: Sightings['unindexed'],
): Promise<Sightings> {
  const providing = uses.filter(({ role }) => role !== 'imports')
  const ofProviders = distros.flatMap((distro) => providing.map((use) => components.of(distro, use)))
  const awaited = [...unindexed].flatMap(([buildId, roles]) => (roles.includes('imports') ? buildId : []))
  const snapshots = await snapshotsWith(await packagesOf(distinct(ofProviders)), [
    ...uses.map(({ buildId }) => buildId),
    ...awaited,
  ])
  const builds = await buildsOf(distinct(snapshots.flatMap(({ buildIds }) => buildIds)))

  // Unpacking exports is the cost here, so it is left to the libraries that have versions, and one example.
  const hasVersions = ({ symbolVersions }: Library): boolean => symbolVersions.length > 0
  const example = providing.findLast((use) => librariesBehind(builds, use).length > 0)
  const read = providing.filter((use) => use === example || librariesBehind(builds, use).some(hasVersions))
  const unpacked = await buildsOf(distinct(read.map(({ buildId }) => buildId)), ['exports'])
  const exportsOf = ({ exports }: Library): ReturnType<Library['exports']['items']> =>
    exportsByName(exports).get(name) ?? []
  const versionsOf = (use: NameUse): Provider['versions'] => {
    const libraries = librariesBehind(builds, use)
    if (libraries.some(hasVersions))
      return distinct(librariesBehind(unpacked, use).flatMap((each) => exportsOf(each).map(({ version }) => version)))
    return libraries.every(({ knows }) => knows.symbolVersions) ? [null] : []
  }
  const needsWeak = once(() => example && librariesBehind(unpacked, example).flatMap(exportsOf).some(isWeak))
  return {
    providers: providing.map((use) => ({ ...use, versions: versionsOf(use) })),
    importers: uses.filter(({ role }) => role === 'imports'),
    components,
    snapshots,
    unindexed,
    builds,
    isWitness(build, providers) {
      const libraries = librariesOf(build)
      if (providers.some(({ role }) => role === 'exports'))
        return (
          libraries.length > 0 && libraries.every(({ knows }) => knows.exports && (knows.weakSymbols || !needsWeak()))
        )
      const isLoose = providers.some((use) => use.owner === componentOf(use))
      return (
        libraries.some(({ knows, kpack }) => knows.gpuCode && !kpack) ||
        (isLoose && build.sideCode.some(({ targets }) => targets.some(listsKernels)))
      )
    },
    provesAbsence,
  }
}

/** Whether a build is another version of the one that provides a name, and no other package of its component. */
function standsFor(build: Build, provider: NameUse): boolean {
  if (build.name === provider.name) return true
  if (provider.owner === componentOf(provider)) return build.sideCode.length > 0
  return librariesOf(build).some((library) => sonameStem(binaryName(library)) === sonameStem(provider.owner))
}

/** What is followed through a distro's snapshots. */
export interface Followed {
  distro: string
  /** The providers that count, in any distro. */
  providers: Provider[]
  /** Those of them that this distro has ever held. */
  own: Provider[]
  /** Null for any. */
  version: string | null
}

export function presenceTest(
  { components, builds, unindexed, isWitness, provesAbsence }: Sightings,
  { distro, providers, own, version }: Followed,
): (snapshotId: number, held: number[]) => Presence {
  const providing = providers.map((use) => components.of(distro, use))
  const roles = distinct(providers.map(({ role }) => role))
  const isRelated = (build: Build | undefined): build is Build =>
    build !== undefined &&
    build.binaries.length + build.sideCode.length > 0 &&
    providing.includes(components.ofBuild(distro, build))
  return (snapshotId, held) => {
    const here = own.filter(({ buildId }) => held.includes(buildId))
    if (here.some(({ versions }) => version === null || versions.includes(version))) return 'present'
    if (here.some(({ versions }) => versions.length === 0)) return 'unknown'
    const related = held.filter((id) => isRelated(builds.get(id)))
    if (related.some((id) => unindexed.get(id)?.some((role) => roles.includes(role)))) return 'unknown'
    const witnesses = related.flatMap((id) => builds.get(id) ?? []).filter((build) => isWitness(build, providers))
    const isReplaced = (provider: NameUse): boolean => witnesses.some((build) => standsFor(build, provider))
    const isAbsent = provesAbsence(snapshotId)
      ? witnesses.length > 0 || (related.length === 0 && own.length > 0)
      : witnesses.length > 0 && (own.length > 0 ? own : providers).every(isReplaced)
    return isAbsent ? 'absent' : 'unknown'
  }
}
