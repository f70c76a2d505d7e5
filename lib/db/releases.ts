import { InputError, NoSuchReleaseError, NotFoundError } from '../errors'
import { policyFor, type Policy } from '../policy'
import { NO_BASE } from './bases'
import { findDistro, storedPolicy } from './distros'
import type { Distro, Release, Snapshot } from './generated/client'
import { remembered } from './remembering'
import { LAST_SHIPPED, markOf, type ShipMark } from './shipping'
import type { Db } from './store'
import { inForceNow, withInherited } from './waivers'

/** A snapshot with what it takes to judge it. */
export interface StoredSnapshot {
  id: number
  distro: string
  release: string
  releaseId: number
  revision: number
  /** For an overlay's: the snapshot that it lies on. */
  baseId: number | null
  createdAt: Date
  complete: boolean
  sample: boolean
  policy: Policy
  /** Only the packages that this architecture installs are meant. */
  architecture?: string | undefined
}

export interface StoredRelease extends Omit<Release, 'currentId'> {
  distro: string
  current: StoredSnapshot
  /** The newest snapshot of the release before. An overlay is before none, and has the snapshot that it lies on. */
  previous: StoredSnapshot | null
  shipped: (StoredSnapshot & { mark: ShipMark }) | null
  /** What its verdict is against: the shipped snapshot, or else the release before. */
  baseline: StoredSnapshot | null
  /** It has more than one snapshot. */
  hasUploads: boolean
  /** The waivers in force, a base's too. */
  waiverIds: number[]
}

type SnapshotRow = Omit<Snapshot, 'attachments'>
const WITHOUT_ATTACHMENTS = { omit: { attachments: true } } as const

/** `/` and a leading `@` have a meaning in snapshot references, and `.` and `..` cannot stand in a URL's path. */
export function checkName(kind: 'distro' | 'release', name: string): void {
  if (!/^(?!\.\.?$)[^@/\s\p{C}][^/\p{C}]{0,99}$/u.test(name)) {
    throw new InputError(
      `"${name}" cannot name a ${kind}: use 1 to 100 characters without "/", and start with neither "@" nor a space`,
    )
  }
}

export function checkBase(name: string): void {
  if (name !== NO_BASE) checkName('release', name)
}

function storedSnapshot(distro: Distro, release: Release, row: SnapshotRow): StoredSnapshot {
  const policy = policyFor(storedPolicy(distro), release.name)
  return { ...row, distro: distro.name, release: release.name, policy }
}

/** A distro's releases, or those with these IDs, oldest first. A release without a snapshot is none yet. */
async function releasesOf(db: Db, distro: Distro, ids?: number[]): Promise<readonly StoredRelease[]> {
  return remembered(db, ['releases', distro.id, ids], () => readReleases(db, distro, ids))
}

async function readReleases(db: Db, distro: Distro, ids?: number[]): Promise<StoredRelease[]> {
  const rows = await db.release.findMany({
    where: { distroId: distro.id, currentId: { not: null }, id: { in: ids } },
    orderBy: [{ position: 'asc' }, { id: 'asc' }],
    include: {
      current: WITHOUT_ATTACHMENTS,
      snapshots: { ...LAST_SHIPPED, ...WITHOUT_ATTACHMENTS },
      _count: { select: { snapshots: true } },

      waivers: { where: inForceNow(), orderBy: { id: 'asc' }, select: { id: true } },
    },
  })
  const refs: StoredRelease[] = []
  for (const {
    snapshots: [marked],
    _count,
    ...release
  } of rows) {
    if (!release.current) continue
    const current = storedSnapshot(distro, release, release.current)
    const waiverIds = await withInherited(db, { ...release, distro: distro.name }, release.waivers)
    const previous =
      release.base === null ? (refs.findLast(({ base }) => base === null)?.current ?? null) : await baseOf(db, current)
    const mark = marked && markOf(marked)
    const shipped = mark ? { ...storedSnapshot(distro, release, marked), mark } : null
    const snapshots = { current, previous, shipped, baseline: shipped ?? previous }
    refs.push({ ...release, ...snapshots, distro: distro.name, waiverIds, hasUploads: _count.snapshots > 1 })
  }
  return refs
}

/** The releases of one distro or of all, oldest first. */
export async function listReleases(db: Db, distroName?: string): Promise<StoredRelease[]> {
  const distros =
    distroName === undefined
      ? await db.distro.findMany({ orderBy: { name: 'asc' } })
      : [await findDistro(db, distroName)]
  return (await Promise.all(distros.map((distro) => releasesOf(db, distro)))).flat()
}

type Place = Pick<Release, 'id' | 'position' | 'base'>

/** Only the order of a distro's releases, oldest first, which stays cheap however long the history. */
export function releasePlaces(db: Db, distro: Distro): Promise<Place[]> {
  return db.release.findMany({
    where: { distroId: distro.id, currentId: { not: null } },
    orderBy: [{ position: 'asc' }, { id: 'asc' }],
    select: { id: true, position: true, base: true },
  })
}

/** The releases at places that skip none but overlays. One more is read, for the baseline of the oldest. */
export async function releasesAt(db: Db, distro: Distro, places: Place[]): Promise<StoredRelease[]> {
  const line = places.filter(({ base }) => base === null).map(({ position }) => position)
  const before = await db.release.findMany({
    where: {
      distroId: distro.id,
      currentId: { not: null },
      base: null,
      position: { lt: line.length > 0 ? Math.min(...line) : 0 },
    },
    orderBy: [{ position: 'desc' }, { id: 'desc' }],
    select: { id: true },
    take: 1,
  })
  const releases = await releasesOf(
    db,
    distro,
    [...before, ...places].map(({ id }) => id),
  )
  return places.flatMap((place) => releases.find(({ id }) => id === place.id) ?? [])
}

export async function findRelease(db: Db, distroName: string, name: string): Promise<StoredRelease> {
  const distro = await findDistro(db, distroName)
  const place = await db.release.findUnique({
    where: { distroId_name: { distroId: distro.id, name } },
    select: { id: true, position: true, base: true },
  })
  const [release] = place ? await releasesAt(db, distro, [place]) : []
  if (!release) throw new NoSuchReleaseError(`${distroName} has no release "${name}"`)
  return release
}

export interface ReleaseScope {
  distro?: string
  release?: string
}

/** The releases that a filter names. An unknown distro, or an unknown release of one, is an error. */
export async function releasesIn(db: Db, { distro, release }: ReleaseScope): Promise<StoredRelease[]> {
  if (distro && release) return [await findRelease(db, distro, release)]
  return (await listReleases(db, distro)).filter(({ name }) => (release ?? name) === name)
}

export async function lookUpSnapshot(db: Db, id: number): Promise<StoredSnapshot | null> {
  const include = { release: { include: { distro: true } } }
  const row = id < 2 ** 31 ? await db.snapshot.findUnique({ where: { id }, include, ...WITHOUT_ATTACHMENTS }) : null
  return row && storedSnapshot(row.release.distro, row.release, row)
}

export async function findSnapshot(db: Db, id: number): Promise<StoredSnapshot> {
  const snapshot = await lookUpSnapshot(db, id)
  if (!snapshot) throw new NotFoundError(`There is no snapshot ${id}`)
  return snapshot
}

/** The snapshot that an overlay's lies on, while that is stored. */
export async function baseOf(db: Db, { baseId }: StoredSnapshot): Promise<StoredSnapshot | null> {
  return baseId === null ? null : lookUpSnapshot(db, baseId)
}
