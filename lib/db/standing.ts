import { contentHash } from '../abi/fact-set'
import { NotFoundError } from '../errors'
import { judge, type Counts, type JudgedFinding, type Judgement, type Verdict } from '../verdict/verdict'
import { assessmentKey, findingsFor } from './assessments'
import { recordEvents, type NewEvent } from './events'
import { listReleases, type ReleaseRef } from './releases'
import type { Selection } from './selection'
import type { Db, Store } from './store'
import { asJson, fromJson } from './values'
import { waiversOf } from './waivers'
import { write } from './write'

export const VERDICT_CAUSES = ['snapshot', 'baseline', 'policy', 'waiver'] as const

/** What a verdict was worked out from. `policy` also covers the version of the rules. */
type Basis = Record<(typeof VERDICT_CAUSES)[number], string>

/** A release's verdict against its default baseline. */
export interface Standing {
  verdict: Verdict
  summary: string
  counts: Counts
  basis: Basis
  /** A digest of each open blocker and warning, to tell which ones appear next time. */
  open: string[]
}

export async function judgementOf(store: Store, selection: Selection): Promise<Judgement> {
  return judge(await findingsFor(store, selection), await waiversOf(store.db, selection.release))
}

export async function findingIn(store: Store, selection: Selection, id: string): Promise<JudgedFinding> {
  const finding = (await judgementOf(store, selection)).findings.find((each) => each.id === id)
  if (!finding) throw new NotFoundError(`${selection.release.distro} ${selection.release.name} has no finding "${id}"`)
  return finding
}

function basisOf(release: ReleaseRef): Basis {
  return {
    snapshot: String(release.current.id),
    baseline: String(release.baseline?.id),
    policy: assessmentKey({ snapshot: release.current, baseline: release.baseline }),
    waiver: release.waiverIds.join(),
  }
}

function causeOfChange(logged: Standing | null, basis: Basis): keyof Basis | undefined {
  return VERDICT_CAUSES.find((cause) => logged?.basis[cause] !== basis[cause])
}

async function workOut(store: Store, release: ReleaseRef): Promise<{ standing: Standing; events: NewEvent[] }> {
  const logged = fromJson<Standing | null>(release.standing)
  const { verdict, summary, counts, findings } = await judgementOf(store, {
    release,
    snapshot: release.current,
    baseline: release.baseline,
  })
  const open = findings
    .filter(({ waiver, severity }) => !waiver && severity !== 'info')
    .map((finding) => ({
      finding,
      digest: contentHash(
        JSON.stringify([finding.id, finding.severity, finding.targets, finding.symbols, finding.items]),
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
    standing: { verdict, summary, counts, basis: basisOf(release), open: open.map(({ digest }) => digest) },
    events,
  }
}

/** The logged verdict, or a fresh one where the log is behind, as just after a waiver expires. */
export async function standingOf(store: Store, release: ReleaseRef): Promise<Standing> {
  const logged = fromJson<Standing | null>(release.standing)
  return logged && !causeOfChange(logged, basisOf(release)) ? logged : (await workOut(store, release)).standing
}

/** Brings the verdict log and the events up to date. It does nothing where they are, so it is safe to repeat after a crash. */
export async function reassess(store: Store, distro?: string): Promise<void> {
  const releases = await listReleases(store.db, distro)
  for (const release of releases) {
    const logged = fromJson<Standing | null>(release.standing)
    const cause = causeOfChange(logged, basisOf(release))
    if (!cause) continue
    const { standing, events } = await workOut(store, release)
    const isLogged = await write(store.db, async (transaction) => {
      const row = await transaction.release.findUnique({ where: { id: release.id } })
      const isUntouched =
        row?.currentId === release.current.id && JSON.stringify(row.standing) === JSON.stringify(release.standing)
      if (isUntouched) await log(transaction, release, standing, cause, events)
      return isUntouched
    })
    if (!isLogged) return reassess(store, distro)
  }
}

async function log(
  transaction: Db,
  release: ReleaseRef,
  standing: Standing,
  cause: string,
  events: NewEvent[],
): Promise<void> {
  const { id: releaseId, current } = release
  const { blockers, warnings, waived } = standing.counts
  const entry = { releaseId, snapshotId: current.id, verdict: standing.verdict, blockers, warnings, waived }
  const last = await transaction.verdictEntry.findFirst({ where: { releaseId }, orderBy: { id: 'desc' } })
  if (!last || Object.entries(entry).some(([field, value]) => last[field as keyof typeof entry] !== value)) {
    await transaction.verdictEntry.create({
      data: { ...entry, cause, at: cause === 'snapshot' ? current.createdAt : new Date() },
    })
  }
  await transaction.release.update({ where: { id: releaseId }, data: { standing: asJson(standing) } })
  await recordEvents(transaction, ...events)
  // Assessments of earlier snapshots and policies can be made again on demand.
  await transaction.assessment.deleteMany({ where: { snapshot: { releaseId }, key: { not: standing.basis.policy } } })
}
