import { distinct, groupBy } from '../../collections'
import { findRelease, type StoredRelease } from '../../db/releases'
import { verdictBefore, verdictOf, type Selection } from '../../db/selection'
import type { AssessmentRequest, Store } from '../../db/store'
import type { Blocker, Fault, FaultsPicture, FaultState, ReleaseChanges } from '../../resources'
import { findingsFor } from '../../use-cases/assess'
import { judgeSelection } from '../../use-cases/verdict-log'
import { carriesOver } from '../../verdict/carried'
import type { Finding } from '../../verdict/findings'
import { isOfDrift } from '../../verdict/inspections'
import type { Readiness } from '../../verdict/verdict'
import { blockerOf, mostHurtFirst } from './blockers'
import { driftStates, isEnd, stateOfAbsent, traceFaults, type Sighting, type TracedStep } from './fault-states'
import { keptPerSnapshot } from './kept'
import { repairsIn, type RepairsQuery } from './repairs'
import { axisOf, described, releaseSpan, snapshotSpan, type DescribedStep, type Sides } from './steps'
import type { PictureQuery } from './targets'

/** The work that the server leaves to another process. */
export interface Tracer {
  traceFaults(steps: TracedStep[]): Promise<Fault[]>
  driftStates(query: { snapshotId: number; sightings: Sighting[] }): Promise<FaultState[]>
  repairs(query: RepairsQuery): Promise<string[]>
}

export function tracerOf(store: Store): Tracer {
  return {
    traceFaults: (steps) => traceFaults(store, steps),
    driftStates: ({ snapshotId, sightings }) => driftStates(store.db, snapshotId, sightings),
    repairs: (query) => repairsIn(store.db, query),
  }
}

export function toTrace(
  { label, snapshot, baseline, outline, before, json }: DescribedStep,
  release?: StoredRelease,
): TracedStep {
  const buildsOf = (component: string): string[] =>
    distinct([before, outline].flatMap((side) => side?.components.get(component)?.builds ?? []))
  const uploads = json.uploads.map((upload) => ({ ...upload, builds: buildsOf(upload.component) }))
  const step = { label, snapshot, baseline, uploads }
  if (!release || baseline?.releaseId !== snapshot.releaseId || baseline.sample) return step
  // What a shipped snapshot accepted was a blocker when it came, so the watches start as if none had been shipped.
  const shipped = release.shipped && release.shipped.id < snapshot.id ? release.shipped.id : undefined
  return { ...step, watchedFrom: release.previous, shipped }
}

function concerns({ component: own, sightings }: Fault, component: string): boolean {
  return own === component || sightings.some((each) => each?.uploads.includes(component))
}

export async function faultsPicture(
  store: Store,
  query: PictureQuery,
  tracer: Tracer = tracerOf(store),
): Promise<FaultsPicture> {
  const { axis, steps } = await axisOf(store, query)
  const release = axis.release === null ? undefined : await findRelease(store.db, axis.distro, axis.release)
  const all = await tracer.traceFaults(steps.map((step) => toTrace(step, release)))
  const rows = all.filter((row) => !query.component || concerns(row, query.component))
  const isOver = ({ cells }: Fault): number => Number(isEnd(cells.findLast(Boolean)))
  const birth = ({ cells }: Fault): number => Math.max(cells.lastIndexOf('new'), cells.findIndex(Boolean))
  return { ...axis, rows: rows.sort((a, b) => isOver(a) - isOver(b) || birth(b) - birth(a) || mostHurtFirst(a, b)) }
}

const keptDriftStates = keptPerSnapshot(
  (_, { snapshot, sightings, tracer }: Sides & { sightings: Sighting[]; tracer: Tracer }) =>
    tracer.driftStates({ snapshotId: snapshot.id, sightings }),
  ({ sightings }) => sightings.map(({ finding, against, isWatched }) => `${finding.id} ${against} ${isWatched}`).join(),
)

/** Which of the blockers that have left since `earlier` are known to be fixed. */
async function fixedAmong(
  store: Store,
  left: Finding[],
  earlier: AssessmentRequest,
  step: DescribedStep & { shippedId: number },
  tracer: Tracer,
): Promise<Finding[]> {
  const { shippedId } = step
  const drift = left.filter(isOfDrift)
  const sightings = drift.map((finding) => ({
    finding,
    against: finding.since ?? earlier.baseline?.id ?? null,
    isWatched: (finding.since ?? 0) > shippedId,
  }))
  const states = drift.length > 0 ? await keptDriftStates(store, { ...step, sightings, tracer }) : []
  const assessed = await findingsFor(store, step)
  const stateOf = (finding: Finding): FaultState | undefined =>
    isOfDrift(finding) ? states[drift.indexOf(finding)] : stateOfAbsent(finding, assessed, step.json.uploads)
  return left.filter((finding) => stateOf(finding) === 'fixed')
}

/** What a snapshot changed in its release's verdict. */
interface News {
  step: DescribedStep
  readiness: Readiness
  isNew(finding: Finding): boolean
  /** Of the verdict before. */
  before: Finding[]
  /** The blockers among those that it is known to have fixed. */
  fixed: Finding[]
}

export async function newsOf(store: Store, selection: Selection, tracer: Tracer, quick = false): Promise<News> {
  const { release, snapshot, baseline } = selection
  const within = await snapshotSpan(store.db, { ...release, current: snapshot }, 1)
  const isOnly = within.total === 1 && !release.hasUploads
  const { sides } = isOnly ? await releaseSpan(store.db, release.distro, 2, release) : within
  const step = await described(store, sides.at(-1) as Sides)
  const readiness = await judgeSelection(store, selection)
  const standing = new Set(readiness.findings.flatMap(({ id, severity }) => (severity === 'blocker' ? id : [])))
  const previous = await verdictBefore(store.db, snapshot)
  const earlier = previous ?? sides.at(-2)
  const before = earlier ? (await findingsFor(store, earlier)).findings : []
  const byId = groupBy(before, ({ id }) => id)
  const isNew = (finding: Finding): boolean =>
    previous
      ? !byId.get(finding.id)?.some((old) => carriesOver(old, finding))
      : step.baseline !== null && finding.status === 'new'
  const left = before
    .filter(({ id, severity }) => severity === 'blocker' && !standing.has(id))
    .filter((finding) => !quick || !isOfDrift(finding))
  const shippedId = baseline?.releaseId === release.id ? baseline.id : 0
  const fixed = earlier && left[0] ? await fixedAmong(store, left, earlier, { ...step, shippedId }, tracer) : []
  return { step, readiness, isNew, before, fixed }
}

/** For each blocker of a step, the components whose upload brought it. None where no one upload did. */
export async function blameOf(
  step: DescribedStep,
  release: StoredRelease,
  tracer: Tracer,
): Promise<Map<string, string[]>> {
  const faults = await tracer.traceFaults([toTrace(step, release)])
  return new Map(faults.map(({ id, sightings }) => [id, sightings[0]?.uploads ?? []]))
}

/** The news under a release's verdict: which of its blockers the newest step brought, and which that step fixed. */
export async function releaseChanges(
  store: Store,
  query: { distro: string; release: string; quick?: boolean | undefined },
  tracer: Tracer = tracerOf(store),
): Promise<ReleaseChanges> {
  const release = await findRelease(store.db, query.distro, query.release)
  const { step, readiness, isNew, before, fixed } = await newsOf(store, verdictOf(release), tracer, query.quick)
  const open = readiness.findings.filter(({ severity, waiver }) => severity === 'blocker' && !waiver)
  const listOf = (some: Finding[], others: Finding[]): Blocker[] =>
    some.map((finding) => blockerOf(finding, others)).sort(mostHurtFirst)
  return {
    step: step.json,
    new: listOf(open.filter(isNew), open),
    fixed: listOf(fixed, before),
    standing: listOf(
      open.filter((finding) => !isNew(finding)),
      open,
    ),
  }
}
