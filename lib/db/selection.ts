import { InputError, NotFoundError } from '../errors'
import { requireArchitecture } from '../release/architecture'
import { findEntry, pastOf, type Past } from './past'
import { requireReadable } from './reader'
import { baseOf, findRelease, findSnapshot, type StoredRelease, type StoredSnapshot } from './releases'
import { earlierSnapshotIds } from './snapshot-history'
import { loadStack } from './stacks'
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
  /** It is judged as the release's verdict is, and not against some other baseline. */
  isVerdict?: boolean
  withUploads?: boolean
  past?: Past | null
}

/** What a release's one verdict is of. */
export function verdictOf(release: StoredRelease): Selection {
  return {
    release,
    snapshot: release.current,
    baseline: release.baseline,
    isVerdict: true,
    withUploads: release.hasUploads,
  }
}

export interface ReleaseQuery {
  distro: string
  release: string
  snapshot?: number | undefined
  /** An entry of the verdict's history, which names its snapshot too. */
  entry?: number | undefined
  /** A reference, `@previous` for the release's snapshot before this one, or `@none`. */
  baseline?: string | undefined
  architecture?: string | undefined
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
  const own = (past ?? release).baseline
  const baseline = query.baseline ? await chosenBaseline(db, snapshot, query.baseline) : own
  const hasUploads = past ? (await earlierSnapshotIds(db, snapshot, 1)).length > 0 : release.hasUploads
  // To name the release's own baseline is no way around its verdict.
  const isVerdict = !query.baseline || (own !== null && own.id === baseline?.id)
  const selection = { release, snapshot, baseline, isVerdict, withUploads: isVerdict && hasUploads, past }
  const { architecture } = query
  if (architecture === undefined) return selection
  requireArchitecture(await loadStack(db, snapshot), `${release.distro} ${release.name}`, architecture)
  return { ...selection, snapshot: { ...snapshot, architecture }, baseline: baseline && { ...baseline, architecture } }
}

/** The verdict that a release last had before one of its snapshots. */
export async function verdictBefore(db: Db, snapshot: StoredSnapshot): Promise<Selection | null> {
  const [previous] = await earlierSnapshotIds(db, snapshot, 1)
  return previous ? select(db, { distro: snapshot.distro, release: snapshot.release, snapshot: previous }) : null
}

/** A release's last snapshots, each with the one before. Its very first has the release before. */
export async function recentSteps(
  db: Db,
  release: StoredRelease,
  last: number,
): Promise<{ total: number; steps: Pick<Selection, 'snapshot' | 'baseline'>[] }> {
  const ids = [release.current.id, ...(await earlierSnapshotIds(db, release.current))].reverse()
  const snapshots = await Promise.all(ids.slice(-last - 1).map((id) => findSnapshot(db, id)))
  const first = (snapshots[0] && (await baseOf(db, snapshots[0]))) ?? release.previous
  const steps = snapshots.map((snapshot, at) => ({ snapshot, baseline: snapshots[at - 1] ?? first }))
  return { total: ids.length, steps: steps.slice(-last) }
}
