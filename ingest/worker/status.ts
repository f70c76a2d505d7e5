import {
  storeProgress,
  updatePullState,
  updateStatus,
  type PullState,
  type StateChange,
  type StatusChange,
} from '@/lib/db/pulls/state'
import { FAILURES_THAT_TROUBLE } from '@/lib/db/sources'
import type { Db } from '@/lib/db/store'
import { storable } from '@/lib/db/values'
import { write } from '@/lib/db/write'
import { reassessAfterChange } from '@/lib/use-cases/verdict-log'
import { nextRun, retryTime, staleTime } from '../sources/schedule'
import type { Listing, Source } from '../sources/source'
import type { Failure } from './failure'
import { selectedCount } from './holds'
import { rescanNotice } from './rescans'
import type { Session } from './session'

const PROGRESS_EVERY_MS = 500

/** How a pull ended bears on its release's verdict, so it is a change that readers can see. */
async function markEnd(
  { store }: Session,
  source: Source,
  { state, ...status }: StatusChange & { state: StateChange },
): Promise<void> {
  await write(store.db, async (transaction) => {
    await updateStatus(transaction, source.name, { ...status, progress: null })
    await updatePullState(transaction, source.name, state)
  })
  await reassessAfterChange(store, source.distro)
}

const UNTROUBLED = { failures: 0, lacking: false, heldPackages: null, heldEdition: null, accepted: false }

/** For the transaction that publishes a source's present, so that its verdict is never logged with the old trouble. */
export function markPublished(db: Db, source: Source, state: PullState, listing: Listing): Promise<void> {
  const mostPackages = Math.max(selectedCount(listing), state.accepted ? 0 : state.mostPackages)
  return updatePullState(db, source.name, { ...UNTROUBLED, mostPackages, edition: listing.edition })
}

export function markSucceeded(session: Session, source: Source, keptStale: number[]): Promise<void> {
  const now = new Date()
  const { schedule } = source
  return markEnd(session, source, {
    status: 'idle',
    error: null,
    rescanning: 0,
    lastSuccessAt: now,
    nextPullAt: schedule ? nextRun(schedule, now) : null,
    staleAt: schedule ? staleTime(schedule, now) : null,
    state: { ...UNTROUBLED, keptStale },
  })
}

export function markHeld(session: Session, source: Source, cause: string, listing: Listing): Promise<void> {
  return markEnd(session, source, {
    status: 'held',
    error: storable(cause),
    nextPullAt: source.schedule ? nextRun(source.schedule) : null,
    state: { ...UNTROUBLED, heldPackages: selectedCount(listing), heldEdition: listing.edition },
  })
}

export function markFailed(
  session: Session,
  source: Source,
  { cause, notBefore }: Failure,
  failures: number,
  isRescan: boolean,
): Promise<void> {
  // A rescan that no one asked for is tried again, but not until it costs a release its verdict.
  const schedule = source.schedule ?? (isRescan && failures + 1 < FAILURES_THAT_TROUBLE ? '@hourly' : null)
  return markEnd(session, source, {
    status: 'failed',
    error: cause,
    nextPullAt: retryTime(schedule, failures, notBefore),
    state: { failures, lacking: false },
  })
}

/** A mirror does not gain a release within minutes, so it is asked again only on schedule. */
export function markLacking(session: Session, source: Source, { cause }: Failure, failures: number): Promise<void> {
  const nextPullAt = source.schedule ? nextRun(source.schedule) : null
  return markEnd(session, source, { status: 'failed', error: cause, nextPullAt, state: { failures, lacking: true } })
}

/** It throws once `signal` has aborted, which is how a pull is stopped. */
export function progressReporter(
  session: Session,
  { name }: Source,
  signal: AbortSignal,
  rescanning: number,
): (message: string) => void {
  let storedAt = 0
  return (step) => {
    signal.throwIfAborted()
    const message = rescanning > 0 ? `${rescanNotice(rescanning)}. ${step}` : step
    session.progress?.(`${name}: ${message}`)
    if (Date.now() - storedAt < PROGRESS_EVERY_MS) return
    storedAt = Date.now()
    storeProgress(session.store.db, name, message).catch(() => undefined)
  }
}
