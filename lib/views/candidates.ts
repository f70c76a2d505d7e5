import type { Store } from '../db/store'
import { compare } from '../drift/comparison'
import type { CandidateReadiness, CandidateResult, LibraryTypeChanges } from '../resources'
import { basisOf, type AssessedCandidate, type CandidateSelection } from '../use-cases/assess-candidate'
import type { CandidateReport, StoredCandidate } from '../use-cases/candidates'
import { waiversOf } from '../use-cases/stored-waivers'
import { currentVerdict, withSources } from '../use-cases/verdict-log'
import { gateOf } from '../verdict/gate'
import { candidateHeadline } from '../verdict/headline'
import { judge } from '../verdict/verdict'
import { typeChangesIn } from './changes'
import { readinessJson, rocmVersionsOf } from './readiness'
import { snapshotJson } from './releases'

export function reportOf({ assessment, after }: AssessedCandidate): CandidateReport {
  return { ...assessment, rocmVersions: rocmVersionsOf(after) }
}

export function changedTypes({ before, after }: AssessedCandidate): LibraryTypeChanges[] {
  if (!before) return []
  const comparison = compare(before, after)
  return comparison.pairs.flatMap((pair) => {
    const changes = typeChangesIn(pair, comparison) ?? []
    return changes.length > 0
      ? { library: pair.after.name, newSoname: pair.before.name !== pair.after.name, changes }
      : []
  })
}

/** Applies today's waivers, and sets the candidate beside the release as it is today. */
export async function candidateResult(
  store: Store,
  selection: CandidateSelection,
  report: CandidateReport,
): Promise<CandidateResult> {
  const { release, snapshot, baseline, baselineChosen } = selection
  const readiness = await withSources(store.db, selection, judge(report, await waiversOf(store, release)))
  const hasOwnBaseline = baseline?.id === release.baseline?.id
  const outdated =
    snapshot.id !== release.current.id ||
    report.basis !== basisOf(snapshot, baseline) ||
    !(baselineChosen || hasOwnBaseline)
  const { verdict } = await currentVerdict(store, release)
  const compared = { release, snapshot, baseline: baselineChosen ? baseline : snapshot }
  return {
    ...(await readinessJson(store, compared, readiness, report.rocmVersions)),
    headline: candidateHeadline(readiness, { verdict, isComparable: hasOwnBaseline && !outdated }),
    outcome: gateOf(readiness, 'new').outcome,
    candidates: report.packages,
    removed: report.removed,
    migration: report.migration,
    releaseBaseline: baseline && !baselineChosen ? snapshotJson(baseline) : null,
    releaseVerdict: verdict,
    outdated,
  }
}

/** `origin` is the site's, as the reader reaches it. */
export async function candidateJson(
  store: Store,
  { key, selection, report, createdAt, createdBy, expiresAt }: StoredCandidate,
  origin: string,
): Promise<Omit<CandidateReadiness, 'demangled' | 'markdown'>> {
  const { distro, name: release } = selection.release
  return {
    id: key,
    url: `${origin}/candidate?${new URLSearchParams({ distro, release, id: key })}`,
    createdAt: createdAt.toISOString(),
    createdBy,
    expiresAt: expiresAt.toISOString(),
    ...(await candidateResult(store, selection, report)),
  }
}
