import { isDeepStrictEqual } from 'node:util'
import { NO_BASE, setBase } from '../db/bases'
import { loadBuilds, storeBuild } from '../db/builds'
import { lookUpDistro, storedPolicy } from '../db/distros'
import { recordEvents } from '../db/events'
import { currentSnapshotId, currentSnapshotRow, insertSnapshot, replaceIndexes } from '../db/publishing'
import { ensureRelease } from '../db/release-order'
import type { Db, Store } from '../db/store'
import { write } from '../db/write'
import { ConflictError, NotFoundError } from '../errors'
import { SourcedAttachments } from '../facts/schema'
import { policyFor, type Policy } from '../policy'
import { componentOf } from '../release/attribution'
import type { WithTypes } from '../release/headers/typed-stack'
import { stackOfBuilds } from '../release/stack'
import { counted } from '../words'
import { differInIndexOnly } from './index-only'
import { byBuild, EMPTY_STATE, visibleEntries, type SnapshotEntry, type SnapshotState } from './next-snapshot'
import { onBase, ownPart } from './on-base'

/** What leads to a release's next snapshot. */
interface Step {
  distro: string
  release: string
  source: string
  base?: string | undefined
  withTypes?: WithTypes | undefined
  at?: Date | undefined
  hasBuilds: boolean
  /** Changes the release's own contents. Without it, an overlay only follows its base. */
  next?(own: SnapshotState): SnapshotState
  alongside?(transaction: Db, releaseId: number): Promise<void>
}

export interface Published {
  snapshotId: number
  /** False where the release already held all of it, and no snapshot was made. */
  changed: boolean
  packages: number
}

interface Plan {
  current: Current | null
  base: string | null
  baseId: number | null
  next: SnapshotState
  /** The current snapshot takes the new indexes, and stays. */
  isRefresh?: boolean
}

function isIdle({ current, baseId, next }: Plan): boolean {
  return current?.baseId === baseId && isDeepStrictEqual(next, current.state)
}

/** Parsing headers takes too long for the writers' lock, so the snapshot is planned before, and again if it was overtaken. */
export async function advance(store: Store, step: Step): Promise<Published> {
  const { db } = store
  const current = await currentState(db, step.distro, step.release)
  if (!current && !step.next) throw new NotFoundError(`${step.distro} has no release "${step.release}"`)
  // Real builds are never mixed with the sample's dated ones, which stay in the release's history.
  const before = !current || (current.sample && step.hasBuilds) ? EMPTY_STATE : ownPart(current.state)
  const own = step.next?.(before) ?? before
  const base = step.base === NO_BASE ? null : (step.base ?? current?.state.overlay?.base ?? null)
  const under = base === null ? null : await currentState(db, step.distro, base)
  const next = base === null ? own : await onBase(db, own, base, under?.state)
  const plan = { current, base, baseId: under?.id ?? null, next }
  if (current && !step.next && isIdle(plan))
    return { snapshotId: current.id, changed: false, packages: visibleEntries(next.entries).length }
  const entries = await typedEntries(store, next.entries, step)
  const typed = { ...next, entries }
  const isRefresh =
    current?.baseId === plan.baseId && (await differInIndexOnly(db, current.state, typed, () => policyOf(db, step)))
  return (await commit(store, step, { ...plan, next: typed, isRefresh })) ?? advance(store, step)
}

async function policyOf(db: Db, step: Step): Promise<Policy> {
  const distro = await lookUpDistro(db, step.distro)
  return policyFor(distro && storedPolicy(distro), step.release)
}

/** The entries with each visible build in the form that has its types in this release. */
async function typedEntries({ db }: Store, entries: SnapshotEntry[], publication: Step): Promise<SnapshotEntry[]> {
  if (!publication.withTypes) return entries
  const visible = visibleEntries(entries)
  const builds = await loadBuilds(
    db,
    visible.map(({ buildId }) => buildId),
    ['headers'],
  )
  const policy = await policyOf(db, publication)
  const typed = await publication.withTypes(stackOfBuilds(builds, policy))
  const retyped = new Map<SnapshotEntry | undefined, number>()
  for (const [at, build] of typed.entries())
    if (build !== builds[at]) retyped.set(visible[at], await storeBuild(db, build))
  return entries.map((entry) => ({ ...entry, buildId: retyped.get(entry) ?? entry.buildId })).sort(byBuild)
}

/** Null where the release or its base has moved since the plan was made. */
function commit(store: Store, step: Step, plan: Plan): Promise<Published | null> {
  const { distro, source } = step
  const { current, base, baseId, next } = plan
  return write(store.db, async (transaction) => {
    const release = await ensureRelease(transaction, distro, step.release)
    if (release.currentId !== (current?.id ?? null)) return null
    if (base !== null && baseId !== (await currentSnapshotId(transaction, distro, base))) return null
    if (base !== release.base) await setBase(transaction, distro, release.name, base)
    await step.alongside?.(transaction, release.id)

    const packages = visibleEntries(next.entries).length
    // Real builds end the sample even where they are the very ones that it was made of.
    const sample = Boolean(current?.sample) && !step.hasBuilds
    if (current?.sample === sample && (plan.isRefresh || isIdle(plan))) {
      if (plan.isRefresh) await replaceIndexes(transaction, current.id, next.indexes ?? [])
      return { snapshotId: current.id, changed: false, packages }
    }

    const createdAt = step.at ?? (sample ? current?.createdAt : null) ?? new Date()
    const snapshotId = await createSnapshot(transaction, { releaseId: release.id, createdAt, sample, baseId }, next)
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
  return builds.map(({ id, name, version, architecture, format, manifest, relations }, at) => ({
    buildId: buildIds[at] as number,
    name,
    version,
    architecture,
    format,
    relations,
    hash: id,
    component: componentOf({ name, format, source: manifest.source }),
  }))
}

interface Current {
  id: number
  baseId: number | null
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
  snapshot: { releaseId: number; createdAt: Date; sample: boolean; baseId: number | null },
  state: SnapshotState,
): Promise<number> {
  const { entries, complete, ...attachments } = state
  const visible = visibleEntries(entries)
  const builds = entries.map((entry) => ({
    buildId: entry.buildId,
    source: entry.source,
    shadowed: !visible.includes(entry),
  }))
  return insertSnapshot(transaction, { ...snapshot, complete }, attachments, builds)
}
