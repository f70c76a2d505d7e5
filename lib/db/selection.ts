import { InputError, NotFoundError } from '../errors'
import { findEntry, pastOf, type Past } from './past'
import { requireReadable } from './reader'
import { findRelease, findSnapshot, type StoredRelease, type StoredSnapshot } from './releases'
import { earlierSnapshotIds } from './snapshot-history'
import type { Db } from './store'

/** A reference is `@ID`, `DISTRO/RELEASE`, or a release of `distro`. A release stands for its newest snapshot. */
export async function resolveSnapshot(db: Db, reference: string, distro?: string): Promise<StoredSnapshot> {
  if (/^@\d+$/.test(reference)) {
    const snapshot = await findSnapshot(db, Number(reference.slice(1)))
    requireReadable(snapshot.distro)
    return snapshot
  }
  const [first = '', second] = reference.split(/\/(.*)/s)
  if (second !== undefined) {
    requireReadable(first)
    return (await findRelease(db, first, second)).current
  }
  if (distro === undefined) throw new InputError(`"${reference}" names no snapshot: write DISTRO/RELEASE or @ID`)
  return (await findRelease(db, distro, first)).current
}

/** What a request judges: a snapshot of a release, against a baseline. */
export interface Selection {
  release: StoredRelease
  snapshot: StoredSnapshot
  baseline: StoredSnapshot | null
  past?: Past | null
}

export interface ReleaseQuery {
  distro: string
  release: string
  snapshot?: number | undefined
  /** An entry of the verdict's history, which names its snapshot too. */
  entry?: number | undefined
  /** A reference, `@previous` for the release's snapshot before this one, or `@none`. */
  baseline?: string | undefined
}

async function chosenBaseline(db: Db, snapshot: StoredSnapshot, reference: string): Promise<StoredSnapshot | null> {
  if (reference === '@none') return null
  if (reference !== '@previous') return resolveSnapshot(db, reference, snapshot.distro)
  const [previous] = await earlierSnapshotIds(db, snapshot, 1)
  if (!previous) throw new NotFoundError(`${snapshot.distro} ${snapshot.release} has no earlier snapshot`)
  return findSnapshot(db, previous)
}

export async function select(db: Db, query: ReleaseQuery): Promise<Selection> {
  const release = await findRelease(db, query.distro, query.release)
  const entry = query.entry === undefined ? null : await findEntry(db, release, query.entry)
  const snapshotId = query.snapshot ?? entry?.snapshotId
  const snapshot = snapshotId === undefined ? release.current : await findSnapshot(db, snapshotId)
  if (snapshot.releaseId !== release.id)
    throw new NotFoundError(`Snapshot ${snapshot.id} is not one of ${release.distro} ${release.name}`)
  if (entry && entry.snapshotId !== snapshot.id)
    throw new InputError(`Entry ${entry.id} is of snapshot ${entry.snapshotId}, and not of ${snapshot.id}`)
  const past = await pastOf(db, release, snapshot, entry)
  const baseline = query.baseline ? await chosenBaseline(db, snapshot, query.baseline) : (past ?? release).baseline
  return { release, snapshot, baseline, past }
}
