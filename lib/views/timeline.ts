import { distinct, groupBy, oncePer, sortedDistinct, sortedGroups } from '../collections'
import { listReleases, type StoredRelease } from '../db/releases'
import { buildsAwaitingIndex, isIndexing, usesOfNames, type NameRow, type NameUse } from '../db/search'
import { verdictOf } from '../db/selection'
import type { Store } from '../db/store'
import type { Presence, Timeline, TimelineEntry } from '../resources'
import { sonameStem } from '../rocm/components'
import { versioned } from '../search-text'
import { findingsFor } from '../use-cases/assess'
import { importsCheckedIn } from './imports-checked'
import { snapshotJson } from './releases'
import { lookoutOn, presenceTest, sightingsOf, type Followed, type Lookout, type Sightings } from './symbol-presence'
import { occurrenceOf } from './symbols'

type Change = TimelineEntry['change']
type Entry = Omit<TimelineEntry, 'importsChecked' | 'findings'> & { release: StoredRelease }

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

function follow(sightings: Sightings, releases: StoredRelease[], followed: Followed): Entry[] {
  const presenceAt = presenceTest(sightings, followed)
  const byRelease = groupBy(sightings.snapshots, ({ releaseId }) => releaseId)
  const acrossReleases = changeTracker()
  const presenceIn = new Map<string, Presence>()
  return releases.map((release) => {
    const place = { distro: release.distro, release: release.name }
    const withinRelease = changeTracker()
    const states = (byRelease.get(release.id) ?? []).map((snapshot) => {
      const held = snapshot.buildIds
      const presence = presenceAt(snapshot.id, held)
      return { snapshot, held, presence, change: withinRelease(presence) }
    })
    const { held = [], presence = 'unknown' } = states.find(({ snapshot }) => snapshot.id === release.current.id) ?? {}
    const isHere = ({ buildId }: NameUse): boolean => held.includes(buildId)
    presenceIn.set(release.name, presence)
    return {
      release,
      snapshot: snapshotJson(release.current),
      presence,
      change: release.base === null ? acrossReleases(presence) : changeTo(presence, presenceIn.get(release.base)),
      providers: followed.own.filter(isHere).map((use) => ({
        ...occurrenceOf(use, place, sightings.components),
        symbolVersions: use.versions.filter((version) => version !== null),
      })),
      importers: sightings.importers.filter(isHere).map((use) => occurrenceOf(use, place, sightings.components)),
      indexing: held.some((id) =>
        sightings.unindexed.get(id)?.some((role) => role !== 'kernels' || isKernel(followed)),
      ),
      history: states.flatMap(({ snapshot, change }) =>
        change ? { snapshot: snapshotJson({ ...snapshot, ...place }), change } : [],
      ),
    }
  })
}

function isKernel({ providers }: Followed): boolean {
  return providers.some(({ role }) => role === 'kernels')
}

/** A version that is asked for is followed alone, also where no library ever had it. */
function versionsToFollow(own: Followed['own'], asked: string | null): (string | null)[] {
  const all = own.flatMap(({ versions }) => (versions.length > 0 ? versions : [null]))
  if (asked) return [asked]
  return [...sortedDistinct(all.filter((version) => version !== null)), ...(all.includes(null) ? [null] : [])]
}

export function hasGone({ change, history }: Pick<Entry, 'change' | 'history'>): boolean {
  return change === 'vanished' || history.at(-1)?.change === 'vanished'
}

function rankOf({ releases }: Timeline['lines'][number]): number {
  const marks = releases.flatMap(({ change, history, findings }) => [
    change,
    ...history.map((past) => past.change),
    ...findings.map(({ severity }) => severity),
  ])
  return (['blocker', 'warning', 'vanished', 'appeared', undefined] as const).findIndex(
    (mark) => !mark || marks.includes(mark),
  )
}

/** What the timelines of all names share. */
export interface Timelines {
  lookout: Lookout
  byDistro: Map<string, StoredRelease[]>
  importsChecked(release: StoredRelease): Promise<TimelineEntry['importsChecked']>
  assessed(release: StoredRelease): ReturnType<typeof findingsFor>
}

export async function timelinesIn(store: Store): Promise<Timelines> {
  const byDistro = groupBy(await listReleases(store.db), ({ distro }) => distro)
  return {
    byDistro,
    lookout: await lookoutOn(store.db, [...byDistro.keys()]),
    importsChecked: oncePer(({ current }: StoredRelease) => importsCheckedIn(store.db, current)),
    assessed: oncePer((release: StoredRelease) => findingsFor(store, verdictOf(release))),
  }
}

export async function timelineOf(
  store: Store,
  { id, name, demangled }: NameRow,
  asked: string | null,
): Promise<Timeline> {
  const { db } = store
  const timelines = await timelinesIn(store)
  // This comes first, so that a list which is indexed meanwhile is not taken for one that lacks the name.
  const unindexed = await buildsAwaitingIndex(db, name)
  const sightings = await sightingsOf(timelines.lookout, name, await usesOfNames(db, [id]), unindexed)
  const course = await courseOf(timelines, sightings, name, asked)
  return { name, demangled, version: asked, indexing: await isIndexing(db), ...course }
}

export async function courseOf(
  { byDistro, importsChecked, assessed }: Timelines,
  sightings: Sightings,
  name: string,
  asked: string | null,
): Promise<Pick<Timeline, 'releases' | 'lines'>> {
  const findingsOf = async (
    entry: Entry,
    stems: string[],
    version: string | null,
  ): Promise<TimelineEntry['findings']> => {
    if (!hasGone(entry)) return []
    const { findings } = await assessed(entry.release)
    const isMeant = (symbol: string): boolean =>
      version ? symbol === versioned({ name, version }) : symbol === name || symbol.startsWith(`${name}@`)
    return findings
      .filter(({ library, symbols }) => stems.includes(sonameStem(library ?? '')) && symbols.some(isMeant))
      .map(({ id, severity, message }) => ({ id, severity, message }))
  }
  const entriesOf = (releases: StoredRelease[], followed: Followed): Promise<TimelineEntry[]> => {
    const stems = distinct(followed.own.map(({ owner }) => sonameStem(owner)))
    const complete = async (entry: Entry): Promise<TimelineEntry> => {
      const { release, ...rest } = entry
      const findings = await findingsOf(entry, stems, followed.version)
      return { ...rest, findings, importsChecked: await importsChecked(release) }
    }
    return Promise.all(follow(sightings, releases, followed).map(complete))
  }

  const timeline: Pick<Timeline, 'releases' | 'lines'> = { releases: [], lines: [] }
  for (const [distro, releases] of byDistro) {
    const ids = new Set(releases.map(({ id }) => id))
    const everHeld = new Set(
      sightings.snapshots.filter(({ releaseId }) => ids.has(releaseId)).flatMap(({ buildIds }) => buildIds),
    )
    const { providers } = sightings
    const held = providers.filter(({ buildId }) => everHeld.has(buildId))
    timeline.releases.push(...(await entriesOf(releases, { distro, providers, own: held, version: asked })))
    for (const [library, own] of sortedGroups(held, ({ owner }) => sonameStem(owner))) {
      for (const version of versionsToFollow(own, asked)) {
        const entries = await entriesOf(releases, { distro, providers: own, own, version })
        timeline.lines.push({ distro, library, version, releases: entries })
      }
    }
  }
  timeline.lines.sort((a, b) => rankOf(a) - rankOf(b))
  return timeline
}
