import { distinct, groupBy } from '../collections'
import { loadBuilds } from '../db/builds'
import { loadComponents } from '../db/components'
import { listReleases } from '../db/releases'
import { isIndexing, usesOfNames, type NameRow, type NameUse } from '../db/search'
import { snapshotsWithBuilds } from '../db/snapshot-contents'
import { absenceTestOfSnapshots } from '../db/snapshots'
import type { Database } from '../db/store'
import { binaryName, librariesOf, type Build } from '../facts'
import { componentOf } from '../release/attribution'
import { listsKernels } from '../release/gpu-code'
import { exportsByName, isWeak } from '../release/symbols'
import type { Timeline } from '../resources'
import { sonameStem } from '../rocm/components'
import { importsCheckedIn } from './imports-checked'
import { snapshotJson } from './releases'
import { occurrenceOf } from './symbols'

type Presence = Timeline['releases'][number]['presence']

/** A test of whether a build would list the name if it had it. Without such a build, absence says nothing. */
async function witnessTest(db: Database, name: string, providers: NameUse[]): Promise<(build: Build) => boolean> {
  const exporter = providers.findLast(({ role }) => role === 'exports')
  const [example] = exporter ? await loadBuilds(db, [exporter.buildId], ['exports']) : []
  const needsWeak =
    example && librariesOf(example).some(({ exports }) => exportsByName(exports).get(name)?.some(isWeak))
  const isLoose = providers.some((use) => use.role === 'kernels' && use.owner === componentOf(use))
  return (build) => {
    const libraries = librariesOf(build)
    return exporter
      ? libraries.length > 0 && libraries.every(({ knows }) => knows.exports && (knows.weakSymbols || !needsWeak))
      : libraries.some(({ knows, kpack }) => knows.gpuCode && !kpack) ||
          (isLoose && build.sideCode.some(({ targets }) => targets.some(listsKernels)))
  }
}

/** Whether a build is another version of the one that provides a name, and no other package of its component. */
function standsFor(build: Build, provider: NameUse): boolean {
  if (build.name === provider.name) return true
  if (provider.owner === componentOf(provider)) return build.sideCode.length > 0
  return librariesOf(build).some((library) => sonameStem(binaryName(library)) === sonameStem(provider.owner))
}

type Change = 'appeared' | 'vanished' | null

function changeTo(presence: Presence, before: Presence = 'unknown'): Change {
  if (presence === 'unknown' || before === 'unknown' || before === presence) return null
  return presence === 'present' ? 'appeared' : 'vanished'
}

/** Given each presence in order, it says where the name came or went. */
function changeTracker(): (presence: Presence) => Change {
  let known: Presence = 'unknown'
  return (presence) => {
    const change = changeTo(presence, known)
    if (presence !== 'unknown') known = presence
    return change
  }
}

export async function timelineOf(db: Database, { id, name, demangled }: NameRow): Promise<Timeline> {
  const [uses, releases, indexing] = await Promise.all([usesOfNames(db, [id]), listReleases(db), isIndexing(db)])
  const providers = uses.filter(({ role }) => role !== 'imports')
  const components = await loadComponents(db)
  const providingIn = (distro: string): string[] => distinct(providers.map((use) => components.of(distro, use)))
  const packages = await components.packagesOf(distinct(releases.map(({ distro }) => distro)).flatMap(providingIn))
  const snapshots = await snapshotsWithBuilds(
    db,
    packages,
    uses.map(({ buildId }) => buildId),
  )
  const buildIds = distinct(snapshots.flatMap(({ builds }) => builds.map(({ buildId }) => buildId)))
  const [builds, isWitness] = await Promise.all([loadBuilds(db, buildIds), witnessTest(db, name, providers)])
  const buildsById = new Map(buildIds.map((id, at) => [id, builds[at]]))
  const provesAbsence = await absenceTestOfSnapshots(db)
  /** A test of whether a snapshot that has no use of the name shows that the name is absent. */
  const absenceTest = (distro: string, everHeld: Set<number>): ((snapshotId: number, held: number[]) => boolean) => {
    const providing = providingIn(distro)
    const own = providers.filter(({ buildId }) => everHeld.has(buildId))
    const isRelated = (build: Build): boolean =>
      build.binaries.length + build.sideCode.length > 0 &&
      providing.includes(components.of(distro, { ...build, source: build.manifest.source }))
    return (snapshotId, held) => {
      const related = held.flatMap((id) => buildsById.get(id) ?? []).filter(isRelated)
      const witnesses = related.filter(isWitness)
      if (provesAbsence(snapshotId)) return witnesses.length > 0 || (related.length === 0 && own.length > 0)
      const isReplaced = (provider: NameUse): boolean => witnesses.some((build) => standsFor(build, provider))
      return witnesses.length > 0 && (own.length > 0 ? own : providers).every(isReplaced)
    }
  }
  const byRelease = groupBy(snapshots, ({ releaseId }) => releaseId)

  const rows = [...groupBy(releases, ({ distro }) => distro)].flatMap(([distro, ofDistro]) => {
    const everHeld = ofDistro.flatMap(({ id }) => byRelease.get(id) ?? []).flatMap((snapshot) => snapshot.builds)
    const showsAbsence = absenceTest(distro, new Set(everHeld.map(({ buildId }) => buildId)))
    const acrossReleases = changeTracker()
    const presenceIn = new Map<string, Presence>()
    return ofDistro.map(async (release) => {
      const place = { distro, release: release.name }
      const withinRelease = changeTracker()
      const states = (byRelease.get(release.id) ?? []).map((snapshot) => {
        const held = snapshot.builds.map(({ buildId }) => buildId)
        const here = uses
          .filter(({ buildId }) => held.includes(buildId))
          .map((use) => occurrenceOf(use, place, components))
        const presence: Presence = here.some(({ role }) => role !== 'import')
          ? 'present'
          : !indexing && showsAbsence(snapshot.id, held)
            ? 'absent'
            : 'unknown'
        return { snapshot: snapshotJson({ ...snapshot, ...place }), here, presence, change: withinRelease(presence) }
      })
      const { here = [], presence = 'unknown' } =
        states.find(({ snapshot }) => snapshot.id === release.current.id) ?? {}
      presenceIn.set(release.name, presence)
      return {
        snapshot: snapshotJson(release.current),
        presence,
        change: release.base === null ? acrossReleases(presence) : changeTo(presence, presenceIn.get(release.base)),
        providers: here.filter(({ role }) => role !== 'import'),
        importers: here.filter(({ role }) => role === 'import'),
        importsChecked: await importsCheckedIn(db, release.current),
        history: states.flatMap(({ snapshot, change }) => (change ? { snapshot, change } : [])),
      }
    })
  })
  return { name, demangled, indexing, releases: await Promise.all(rows) }
}
