import { z } from 'zod'
import { keepingBuilds } from '@/lib/db/builds-in-use'
import { withLocks } from '@/lib/db/pulls/named-locks'
import { forgetRetryableScans, keepScanRecords } from '@/lib/db/pulls/scan-records'
import { staleBuilds, type StaleBuild } from '@/lib/db/pulls/stale-builds'
import { findPullState, updatePullState, updateStatus, type PullState } from '@/lib/db/pulls/state'
import type { Store } from '@/lib/db/store'
import { pullTask } from '@/lib/queue/pulls'
import { mergedInputs, onePerPackage, passedOverLines, type Inputs } from '@/lib/release/inputs'
import { publish } from '@/lib/use-cases/publish'
import { describeOversized } from '@/lib/verdict/oversized'
import { counted, figure } from '@/lib/words'
import { findAbidw } from '../dwarf/abidw'
import type { FetchContext, Item, Listing, Source } from '../sources/source'
import { HttpError } from '../sources/transport/http'
import { isAbsence } from '../sources/transport/repository'
import { storedTypeReader } from '../stored-types'
import { failureOf } from './failure'
import { reasonToHold, selectedCount } from './holds'
import { countRescanned, rescanNotice } from './rescans'
import { scanThroughQueue } from './scan-jobs'
import { recorded } from './scan-records'
import type { Session } from './session'
import { markFailed, markHeld, markLacking, markPublished, markSucceeded, progressReporter } from './status'

export type Outcome =
  | {
      status: 'done'
      packages: number
      unreadable: number
      rescanned: number
      snapshots: number
      applications?: number
      oversized?: number
    }
  | {
      status: 'held' | 'failed'
      cause: string
      /** The source is optional, and its mirror has never had anything for it. */
      isLacking?: true
    }

/** The repository answers, and has nothing for the source. */
class NothingThere extends HttpError {}

/** A pull under way. Its session's signal aborts when it loses its lock. */
interface Pull extends Omit<FetchContext, 'keep'> {
  session: Session
  source: Source
  state: PullState
  stale: StaleBuild[]
  hasAbidw: boolean
}

export function describeOutcome(outcome: Outcome): string {
  if (outcome.status !== 'done') return `${outcome.isLacking ? 'not on the mirror' : outcome.status}: ${outcome.cause}`
  const { packages, unreadable, rescanned, snapshots, applications, oversized } = outcome
  const parts = [
    counted(packages, 'package'),
    applications && `${counted(applications, 'application')} among them`,
    oversized && `${counted(oversized, 'application')} left out as too large`,
    unreadable > 0 && `${figure(unreadable)} unreadable`,
    rescanned > 0 && `${figure(rescanned)} rescanned for newer facts`,
    snapshots > 0 ? counted(snapshots, 'new snapshot') : 'no change',
  ]
  return parts.filter(Boolean).join(', ')
}

/**
 * Pulls a source, after any other pull of it. It throws only if it was stopped or lost the database.
 * Nothing shows before the one transaction that publishes, and what is scanned stays, so it can be cut off anywhere.
 */
export function pullSource(outer: Session, source: Source, accept: boolean = false): Promise<Outcome> {
  const { db, url } = outer.store
  return withLocks(url, outer.signal, async (locks) => {
    const { signal } = locks
    const session = { ...outer, signal }
    await locks.take(pullTask(source.name))
    const stored = await findPullState(db, source.name)
    const state = { ...stored, accepted: stored.accepted || accept }
    const hasAbidw = Boolean(findAbidw())
    const stale = await staleBuilds(db, source, hasAbidw, state.keptStale)
    const rescanning = stale.length
    const start = { lastPullAt: new Date(), packagesDone: 0, packagesTotal: 0, rescanning }
    await updateStatus(db, source.name, {
      ...start,
      status: 'pulling',
      progress: rescanning ? rescanNotice(rescanning) : null,
    })
    if (rescanning > 0) session.log(`${source.name}: ${rescanNotice(rescanning)}`)
    try {
      const progress = progressReporter(session, source, signal, rescanning)
      return await runPull({ session, source, state, stale, hasAbidw, signal, progress })
    } catch (error) {
      await locks.confirm()
      const failure = failureOf(error)
      const isLacking = error instanceof NothingThere && source.isOptional && !state.edition
      if (isLacking) await markLacking(session, source, failure, state.failures + 1)
      else await markFailed(session, source, failure, state.failures + 1, rescanning > 0)
      return { status: 'failed', cause: failure.cause, ...(isLacking && { isLacking }) }
    }
  })
}

async function runPull(pull: Pull): Promise<Outcome> {
  const { session, source, state } = pull
  await forgetRetryableScans(session.store.db, source.name, session.scanners.limits)
  const listings = await list(pull).catch((error: unknown) => {
    throw isAbsence(error) ? new NothingThere(error.message, error.status, error.notBefore) : error
  })
  const present: Listing = listings.at(-1) ?? { items: [] }
  const cause = reasonToHold(present, source, state)
  if (cause) {
    await markHeld(session, source, cause, present)
    return { status: 'held', cause }
  }
  const found = [present.items, present.leftOut?.unreadable, present.oversized]
  const isStillEmpty = !found.some((each) => each?.length) && state.mostPackages === 0
  // An overlay such as a release's updates may hold nothing of ROCm.
  if (isStillEmpty && !source.probe && !source.base) {
    throw new NothingThere('It lists no package that is selected. Check "include" and "exclude".')
  }
  await scanWhatIsNew(pull, listings)
  const outcome = await keepingBuilds(session.store, () => publishAll(pull, isStillEmpty ? [] : listings))
  const keptStale = (await staleBuilds(session.store.db, source, pull.hasAbidw)).map(({ id }) => id)
  await markSucceeded(session, source, keptStale)
  await keepScanRecords(
    session.store.db,
    present.items.map(({ key }) => key),
  )
  return outcome
}

async function list({ session, source, state, signal, progress }: Pull): Promise<Listing[]> {
  const last = state.settings === source.digest ? z.record(z.string(), z.unknown()).parse(state.indexes) : {}
  const known = { notes: { last, next: {} }, cursor: state.cursor }
  const keep = (): Promise<void> => Promise.reject(new Error('Only a scanner process may scan'))
  const { listings, notes } = source.scansToList
    ? await session.scanners.run(source, { kind: 'list', ...known }, { signal, progress })
    : { listings: await source.list({ ...known, signal, progress, keep }), notes: known.notes.next }
  await updatePullState(session.store.db, source.name, { settings: source.digest, indexes: notes })
  return listings
}

async function scanWhatIsNew(pull: Pull, listings: Listing[]): Promise<void> {
  const { session, source } = pull
  const { db } = session.store
  const all = new Map(listings.flatMap(({ items }) => items.map((item) => [item.key, item] as const)))
  const unknown: Item[] = []
  for (const item of all.values()) if (!(await recorded(db, item))) unknown.push(item)
  const count = (left: number): Promise<void> =>
    updateStatus(db, source.name, { packagesDone: all.size - left, packagesTotal: all.size })
  await count(unknown.length)
  // The largest go first, so that no scanner is left with one while the others idle.
  unknown.sort((a, b) => (b.size ?? 0) - (a.size ?? 0))
  if (!source.isLocal) return scanThroughQueue(session, source, unknown, count)
  for (const [at, item] of unknown.entries()) {
    pull.progress(`Reading ${item.name}`)
    await session.scanners.run(source, { kind: 'fetch', item }, pull)
    await count(unknown.length - at - 1)
  }
}

async function publishAll(pull: Pull, listings: Listing[]): Promise<Outcome> {
  const { session, source, state, stale, signal, progress } = pull
  const outcome: Extract<Outcome, { status: 'done' }> = {
    status: 'done',
    packages: 0,
    unreadable: 0,
    rescanned: 0,
    snapshots: 0,
  }
  for (const [index, listing] of listings.entries()) {
    const { items, at, cursor, oversized = [] } = listing
    progress(listings.length > 1 ? `Publishing snapshot ${index + 1} of ${listings.length}` : 'Publishing')
    const contents = await contentsOf(session.store, listing)
    const { changed } = await publish(session.store, {
      distro: source.distro,
      release: source.release,
      base: source.base,
      source: source.name,
      contents,
      complete: true,
      narrowed: source.isNarrowed,
      oversized,
      index: listing.index,
      withTypes: storedTypeReader(session.store.db, progress),
      at,
      async alongside(transaction) {
        // Without its lock, this pull could overwrite a later one.
        signal.throwIfAborted()
        await updatePullState(transaction, source.name, { cursor })
        if (index === listings.length - 1) await markPublished(transaction, source, state, listing)
      },
    })
    for (const line of passedOverLines(contents.passedOver)) session.log(`${source.name}: ${line}`)
    for (const each of oversized) session.log(`${source.name}: ${describeOversized(each)}`)
    outcome.packages = items.length
    if (listing.oversized) {
      outcome.applications = items.length - selectedCount(listing)
      outcome.oversized = oversized.length
    }
    outcome.unreadable = contents.unreadable.length
    outcome.rescanned = countRescanned(stale, contents.builds)
    if (changed) outcome.snapshots++
  }
  return outcome
}

async function contentsOf(
  { db }: Store,
  { items, leftOut = { unreadable: [], passedOver: [] } }: Listing,
): Promise<Inputs> {
  const parts: Partial<Inputs>[] = [leftOut]
  for (const item of items) {
    const part = await recorded(db, item)
    if (!part) throw new Error(`${item.file} changed or was removed during the pull`)
    parts.push(part)
  }
  return onePerPackage(mergedInputs(parts))
}
