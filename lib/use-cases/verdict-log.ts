import { z } from 'zod'
import { notCheckedFrom, skipped } from '../checks/not-checked'
import { assessmentKey, dropSupersededAssessments } from '../db/assessments'
import { recordEvents, type NewEvent } from '../db/events'
import { listReleases, type StoredRelease } from '../db/releases'
import { recentSteps, verdictBefore, verdictOf, type Selection } from '../db/selection'
import { sourcesOfOtherArchitectures } from '../db/snapshots'
import { troubledSources, troubleLookup, type TroubledSource } from '../db/sources'
import type { AssessmentRequest, Db, Store } from '../db/store'
import { isAsRead, logVerdict, type VerdictState } from '../db/verdict-log'
import { followUp, write } from '../db/write'
import { NotFoundError } from '../errors'
import { contentHash } from '../facts/fact-set'
import { Counts } from '../resources/common'
import { judge, VERDICT_CAUSES, type JudgedFinding, type Readiness, VERDICTS } from '../verdict/verdict'
import { fitOf } from '../verdict/waiver-fit'
import { listed } from '../words'
import { findingsFor, prepare } from './assess'
import { waiversOf } from './stored-waivers'

/** How many of a release's last steps are assessed ahead of their first reader. */
const RECENT_STEPS = 5

/** What a verdict was computed from. `policy` also covers the version of the rules. */
type Basis = Record<(typeof VERDICT_CAUSES)[number], string>

/** A release's verdict against its default baseline. */
const LoggedVerdict = z.object({
  verdict: z.enum(VERDICTS),
  summary: z.string(),
  counts: Counts,
  /** An entry of version 0.1.0 has no `source`. */
  basis: z.partialRecord(z.enum(VERDICT_CAUSES), z.string()),
  /** A digest of each open blocker and warning, to tell which ones appear next time. */
  open: z.array(z.string()),
})
type LoggedVerdict = z.infer<typeof LoggedVerdict>

function loggedFor(release: StoredRelease): LoggedVerdict | null {
  return LoggedVerdict.nullable().parse(release.logged)
}

/** What a troubled source offers has not been judged, so the release is not known to be ready. */
function withTroubledSources(readiness: Readiness, troubled: TroubledSource[]): Readiness {
  if (troubled.length === 0) return readiness
  const entries = troubled.flatMap(({ name, cause }) => skipped('troubled-source', [name], { cause }))
  return {
    ...readiness,
    verdict: readiness.verdict === 'blocked' ? 'blocked' : 'unknown',
    summary: `${readiness.summary} Could not update from ${listed(troubled.map(({ name }) => name))}.`,
    notChecked: [...notCheckedFrom(entries), ...readiness.notChecked],
  }
}

/** Applies the state of the release's sources, which says nothing about an earlier snapshot. */
export async function withSources(
  db: Db,
  { release, snapshot, past }: Selection,
  readiness: Readiness,
): Promise<Readiness> {
  if (!past && snapshot.id !== release.current.id) return readiness
  const troubled = past?.troubled ?? (await troubledSources(db, release.distro, release.name))
  const others = await sourcesOfOtherArchitectures(db, snapshot)
  return withTroubledSources(
    readiness,
    troubled.filter(({ name }) => !others.includes(name)),
  )
}

export async function judgeSelection(store: Store, selection: Selection): Promise<Readiness> {
  const waivers = await waiversOf(store, {
    id: selection.release.id,
    waiverIds: (selection.past ?? selection.release).waiverIds,
  })
  return withSources(store.db, selection, judge(await findingsFor(store, selection), waivers))
}

export async function findingIn(store: Store, selection: Selection, id: string): Promise<JudgedFinding> {
  const finding = (await judgeSelection(store, selection)).findings.find((each) => each.id === id)
  if (!finding) throw new NotFoundError(`${selection.release.distro} ${selection.release.name} has no finding "${id}"`)
  return finding
}

function basisOf(release: StoredRelease, troubled: TroubledSource[]): Basis {
  return {
    snapshot: String(release.current.id),
    shipped: String(release.shipped?.id ?? ''),
    baseline: String(release.baseline?.id),
    policy: assessmentKey(verdictOf(release)),
    waiver: release.waiverIds.join(),
    source: troubled.map(({ name }) => name).join(),
  }
}

function causeOfChange(logged: LoggedVerdict | null, basis: Basis): keyof Basis | undefined {
  return VERDICT_CAUSES.find((cause) => (logged?.basis[cause] ?? '') !== basis[cause])
}

interface LogUpdate extends VerdictState {
  current: LoggedVerdict
  events: NewEvent[]
}

async function judgeForLog(store: Store, release: StoredRelease, troubled: TroubledSource[]): Promise<LogUpdate> {
  const logged = loggedFor(release)

  const waivers = await waiversOf(store, release)
  const { verdict, summary, counts, findings } = withTroubledSources(
    judge(await findingsFor(store, verdictOf(release)), waivers),
    troubled,
  )
  const open = findings
    .filter(({ waiver, severity }) => !waiver && severity !== 'info')
    .map((finding) => ({
      finding,
      digest: contentHash(
        JSON.stringify([
          finding.id,
          finding.severity,
          finding.targets,
          finding.symbols,
          finding.items,
          ...finding.types,
        ]),
      ).slice(0, 12),
    }))
  const where = { distro: release.distro, release: release.name }
  const snapshotId = release.current.id
  const events = open
    .filter(({ digest }) => !logged?.open.includes(digest))
    .map(({ finding: { id, check, severity, message, targets, library, ...rest } }): NewEvent => ({
      ...where,
      type: severity === 'blocker' ? 'blocker.appeared' : 'warning.appeared',
      message,
      data: { snapshotId, findingId: id, check, package: rest.package, library, targets },
    }))
  if (logged?.verdict !== verdict) {
    const data = { snapshotId, verdict, previous: logged?.verdict ?? null, counts }
    events.push({
      ...where,
      type: 'verdict.changed',
      message: `${release.distro} ${release.name} is ${verdict}. ${summary}`,
      data,
    })
  }
  return {
    current: { verdict, summary, counts, basis: basisOf(release, troubled), open: open.map(({ digest }) => digest) },
    events,
    fits: new Map(waivers.map((waiver) => [waiver.id, fitOf(waiver, findings)])),
    troubled: troubled.map(({ name, cause }) => ({ name, cause })),
  }
}

/** The logged verdict, or a fresh one where the log is behind, as just after a waiver expires. */
export async function currentVerdict(
  store: Store,
  release: StoredRelease,
  knownTrouble?: TroubledSource[],
): Promise<LoggedVerdict> {
  const troubled = knownTrouble ?? (await troubledSources(store.db, release.distro, release.name))
  const logged = loggedFor(release)
  return logged && !causeOfChange(logged, basisOf(release, troubled))
    ? logged
    : (await judgeForLog(store, release, troubled)).current
}

/** What the overview and the charts need beside the verdict. Their first reader should not wait for it. */
async function readFirst(db: Db, release: StoredRelease): Promise<AssessmentRequest[]> {
  const { steps } = await recentSteps(db, release, RECENT_STEPS)
  const before = await verdictBefore(db, release.current)
  return [{ snapshot: release.current, baseline: release.previous }, ...steps, ...(before ? [before] : [])]
}

/** Brings the verdict log and the events up to date. It does nothing where they are, so it is safe to repeat after a crash. */
export async function reassess(store: Store, distro?: string): Promise<void> {
  const releases = await listReleases(store.db, distro)
  const troubleOf = await troubleLookup(store.db)
  for (const release of releases) {
    const troubled = troubleOf(release)
    const logged = loggedFor(release)
    const cause = causeOfChange(logged, basisOf(release, troubled))
    if (!cause) continue
    const update = await judgeForLog(store, release, troubled)
    const read = await readFirst(store.db, release)
    const isLogged = await write(store.db, async (transaction) => {
      if (!(await isAsRead(transaction, release))) return false
      await logVerdict(transaction, release, cause, update)
      await recordEvents(transaction, ...update.events)
      await dropSupersededAssessments(transaction, release, read)
      return true
    })
    if (!isLogged) return reassess(store, distro)
    await prepare(store, read)
  }
}

/** As `reassess`, after a change that stands whether or not this succeeds. */
export async function reassessAfterChange(store: Store, distro?: string): Promise<void> {
  await followUp(store, 'logging the verdicts', () => reassess(store, distro))
}
