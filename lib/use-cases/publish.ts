import { isDeepStrictEqual } from 'node:util'
import { loadBuilds, storeBuild } from '../db/builds'
import { lookUpDistro, storedPolicy } from '../db/distros'
import { recordEvents } from '../db/events'
import { currentSnapshotRow, insertSnapshot, markChecked } from '../db/publishing'
import { ensureRelease } from '../db/release-order'
import { checkName } from '../db/releases'
import type { Db, Store } from '../db/store'
import { storable } from '../db/values'
import { write } from '../db/write'
import { ConflictError, NotFoundError } from '../errors'
import type { Contents } from '../facts'
import { SourcedAttachments, type Oversized } from '../facts/schema'
import { policyFor } from '../policy'
import { componentOf } from '../release/attribution'
import type { WithTypes } from '../release/headers/typed-stack'
import { stackOfBuilds } from '../release/stack'
import { counted } from '../words'
import {
  applyChange,
  byBuild,
  EMPTY_STATE,
  visibleEntries,
  type SnapshotEntry,
  type SnapshotState,
} from './next-snapshot'
import { reassessAfterChange } from './verdict-log'

export interface Publication {
  distro: string
  release: string
  /** Each source owns its builds: a complete publication drops only its own absent ones. */
  source: string
  contents: Contents
  complete: boolean
  narrowed?: boolean
  oversized?: Oversized[] | undefined
  drop?: string[]
  reread?: string[] | undefined
  withTypes?: WithTypes
  /** When the contents were current, if that is not now, as for a commit of a git history. */
  at?: Date
  /** Runs inside the snapshot's transaction, so that a source's own record of it cannot be lost. */
  alongside?(transaction: Db): Promise<void>
}

export interface Published {
  snapshotId: number
  /** False where the release already held all of it, and no snapshot was made. */
  changed: boolean
  packages: number
}

/** Makes the release's next snapshot in one transaction, and then logs the verdicts that it changes. */
export async function publish(store: Store, publication: Publication): Promise<Published> {
  const { distro, source, complete, drop = [] } = publication
  checkName('distro', distro)
  checkName('release', publication.release)
  const { builds, unreadable, rebuilds, exportLists } = publication.contents
  const buildIds: number[] = []
  for (const build of builds) buildIds.push(await storeBuild(store.db, build))
  const change = {
    ...storable({ unreadable, rebuilds, exportLists }),
    builds: await entriesOf(store.db, buildIds),
    source,
    complete,
    drop,
    narrowed: publication.narrowed,
    oversized: publication.oversized,
    reread: publication.reread ?? [],
  }

  let published: Published | null = null
  // Parsing headers takes too long for the writers' lock, so the snapshot is planned before, and again if it was overtaken.
  while (!published) {
    const current = await currentState(store.db, distro, publication.release)
    // Real builds are never mixed with the sample's dated ones, which stay in the release's history.
    const next = applyChange(!current || (current.sample && builds.length > 0) ? EMPTY_STATE : current.state, change)
    const entries = await typedEntries(store, next.entries, publication)
    published = await commit(store, publication, current, { ...next, entries })
  }
  await reassessAfterChange(store, distro)
  return published
}

/** The entries with each visible build in the form that has its types in this release. */
async function typedEntries(
  { db }: Store,
  entries: SnapshotEntry[],
  publication: Publication,
): Promise<SnapshotEntry[]> {
  if (!publication.withTypes) return entries
  const visible = visibleEntries(entries)
  const builds = await loadBuilds(
    db,
    visible.map(({ buildId }) => buildId),
    ['headers'],
  )
  const distro = await lookUpDistro(db, publication.distro)
  const policy = policyFor(distro && storedPolicy(distro), publication.release)
  const typed = await publication.withTypes(stackOfBuilds(builds, policy))
  const retyped = new Map<SnapshotEntry | undefined, number>()
  for (const [at, build] of typed.entries())
    if (build !== builds[at]) retyped.set(visible[at], await storeBuild(db, build))
  return entries.map((entry) => ({ ...entry, buildId: retyped.get(entry) ?? entry.buildId })).sort(byBuild)
}

/** Null where `current` is no longer the release's newest snapshot. */
function commit(
  store: Store,
  publication: Publication,
  current: Current | null,
  next: SnapshotState,
): Promise<Published | null> {
  const {
    distro,
    source,
    drop = [],
    contents: { builds },
  } = publication
  return write(store.db, async (transaction) => {
    const release = await ensureRelease(transaction, distro, publication.release)
    if (release.currentId !== (current?.id ?? null)) return null
    await markChecked(transaction, release.id, new Date())
    await publication.alongside?.(transaction)
    const packages = visibleEntries(next.entries).length
    if (drop.length > 0 && isDeepStrictEqual(next, current?.state ?? EMPTY_STATE))
      throw new NotFoundError(`${distro} ${release.name} holds nothing named "${drop.join('", "')}"`)
    // Real builds end the sample even where they are the very ones that it was made of.
    const sample = Boolean(current?.sample) && builds.length === 0
    if (current?.sample === sample && isDeepStrictEqual(next, current.state))
      return { snapshotId: current.id, changed: false, packages }

    const snapshotId = await createSnapshot(
      transaction,
      release.id,
      next,
      publication.at ?? (sample ? current?.createdAt : null) ?? new Date(),
      sample,
    )
    const message = `${distro} ${release.name} has a new snapshot of ${counted(packages, 'package')}.`
    await recordEvents(transaction, {
      type: 'snapshot.published',
      distro,
      release: release.name,
      message,
      data: { snapshotId, source },
    })
    return { snapshotId, changed: true, packages }
  })
}

export async function entriesOf(db: Db, buildIds: number[]): Promise<Omit<SnapshotEntry, 'source'>[]> {
  const builds = await loadBuilds(db, buildIds)
  if (builds.length < buildIds.length)
    throw new ConflictError('A build was removed while it was being published. Try again.')
  return builds.map(({ id, name, version, architecture, format, manifest }, at) => ({
    buildId: buildIds[at] as number,
    name,
    version,
    architecture,
    format,
    hash: id,
    component: componentOf({ name, format, source: manifest.source }),
  }))
}

interface Current {
  id: number
  sample: boolean
  createdAt: Date
  state: SnapshotState
}

async function currentState(db: Db, distro: string, release: string): Promise<Current | null> {
  const row = await currentSnapshotRow(db, distro, release)
  if (!row) return null
  const builds = await entriesOf(
    db,
    row.builds.map(({ buildId }) => buildId),
  )
  const entries = builds.map((build, at) => ({ ...build, source: row.builds[at]?.source ?? '' }))
  const state = { ...SourcedAttachments.parse(row.attachments), complete: row.complete, entries: entries.sort(byBuild) }
  return { ...row, state }
}

export function createSnapshot(
  transaction: Db,
  releaseId: number,
  state: SnapshotState,
  createdAt: Date,
  sample: boolean,
): Promise<number> {
  const { entries, complete, ...attachments } = state
  const visible = visibleEntries(entries)
  const builds = entries.map((entry) => ({
    buildId: entry.buildId,
    source: entry.source,
    shadowed: !visible.includes(entry),
  }))
  return insertSnapshot(transaction, { releaseId, createdAt, complete, sample }, attachments, builds)
}
