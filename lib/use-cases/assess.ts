import { z } from 'zod'
import { notCheckedFrom } from '../checks/not-checked'
import { oncePer } from '../collections'
import { assessmentKey, isAssessed, storeAssessment, storedDrift, storedFindings } from '../db/assessments'
import { fromBlob, toBlob } from '../db/blobs'
import { findSnapshot } from '../db/releases'
import { remembered } from '../db/remembering'
import { JUDGED_ROLES } from '../db/snapshots'
import { shownTrouble, sourceAsFile } from '../db/sources'
import { loadStack } from '../db/stacks'
import type { AssessmentRequest, Database, PackedAssessment, Store } from '../db/store'
import { driftOf } from '../drift/drift'
import { LibraryDrift } from '../resources/drift'
import { Finding, FixedFinding, NotChecked } from '../resources/findings'
import { assessStack, type Assessment } from '../verdict/assess'
import { watchesOf } from './open-drift'

export const StoredFindings = z.object({
  findings: z.array(Finding.omit({ symbolCount: true, extent: true, waiver: true })),
  fixed: z.array(FixedFinding).default([]),
  notChecked: z.array(NotChecked),
  doubt: z.string().nullable(),
  changeDoubt: z.string().nullable().default(null),
})

/** Computes an assessment and stores it. It is given back too, since its row may be evicted at any moment. */
export async function computeAssessment(db: Database, request: AssessmentRequest): Promise<PackedAssessment> {
  const { snapshot, baseline, withUploads } = request
  try {
    const before = baseline && (await loadStack(db, baseline, JUDGED_ROLES))
    const watches = withUploads ? await watchesOf(db, request) : null
    const after = await loadStack(db, snapshot, JUDGED_ROLES)
    const assessment = assessStack(after, before, watches)
    const drift = before && !withUploads ? driftOf({ before, after }) : []
    const [findings, libraries] = await Promise.all([toBlob(JSON.stringify(assessment)), toBlob(JSON.stringify(drift))])
    await storeAssessment(db, request, { findings, libraries })
    return { findings, libraries }
  } catch (error) {
    // A snapshot that was removed meanwhile is the cause of whatever went wrong.
    for (const { id } of baseline ? [snapshot, baseline] : [snapshot]) await findSnapshot(db, id)
    throw error
  }
}

const underWay = oncePer<Store, Map<string, Promise<PackedAssessment>>>(() => new Map())

/** Readers that miss the same assessment at once share the work. */
function computeShared(
  store: Store,
  { snapshot, baseline, withUploads }: AssessmentRequest,
): Promise<PackedAssessment> {
  const request = { snapshot, baseline, withUploads }
  const key = assessmentKey(request)
  const running = underWay(store)
  const work =
    running.get(key) ??
    (store.assessElsewhere?.(request) ?? computeAssessment(store.db, request)).finally(() => running.delete(key))
  running.set(key, work)
  return work
}

/** Works out, one after another, those that are not stored. */
export async function prepare(store: Store, requests: AssessmentRequest[]): Promise<void> {
  for (const request of requests) if (!(await isAssessed(store.db, request))) await computeShared(store, request)
}

/** A restored release holds the errors of its sources' pulls, which not every reader may see. */
function asShown(entry: NotChecked): NotChecked[] {
  const { kind, fields, items } = entry
  if (kind !== 'unreadable' || fields.file !== sourceAsFile(items[0] ?? '')) return [entry]
  return notCheckedFrom([{ ...entry, fields: { ...fields, cause: shownTrouble(String(fields.cause)) } }])
}

export async function findingsFor(store: Store, request: AssessmentRequest): Promise<Assessment> {
  const stored = await remembered(store.db, ['findings', assessmentKey(request)], async () => {
    const findings = (await storedFindings(store.db, request)) ?? (await computeShared(store, request)).findings
    return StoredFindings.parse(JSON.parse(fromBlob(findings)))
  })
  return { ...stored, notChecked: stored.notChecked.flatMap(asShown) }
}

export async function driftFor(store: Store, { snapshot, baseline }: AssessmentRequest): Promise<LibraryDrift[]> {
  const request = { snapshot, baseline }
  const libraries = (await storedDrift(store.db, request)) ?? (await computeShared(store, request)).libraries
  return z.array(LibraryDrift).parse(JSON.parse(fromBlob(libraries)))
}
