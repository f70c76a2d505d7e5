import { groupBy } from '../collections'
import type { Past } from '../db/past'
import { select, type Selection, type ReleaseQuery } from '../db/selection'
import { loadStack } from '../db/stacks'
import type { Store } from '../db/store'
import type { Printout } from '../output/printout'
import { compareRocmVersions, rocmVersionOf } from '../release/rocm-version'
import type { Stack } from '../release/stack'
import type { CandidateResult, SnapshotRef } from '../resources'
import { ReleaseReadiness } from '../resources/findings'
import { judgeSelection } from '../use-cases/verdict-log'
import type { Readiness } from '../verdict/verdict'
import { listed } from '../words'
import { findingJson } from './findings'
import { freshnessOf, snapshotJson } from './releases'

export function rocmVersionsOf({ builds }: Stack): ReleaseReadiness['rocmVersions'] {
  return [...groupBy(builds, rocmVersionOf)]
    .flatMap(([version, same]) => (version ? { version, packages: same.map(({ name }) => name).sort() } : []))
    .sort((a, b) => compareRocmVersions(b.version, a.version))
}

function pastJson({ at, entry }: Past): ReleaseReadiness['past'] {
  return ReleaseReadiness.shape.past.parse({ at: at.toISOString(), logged: entry })
}

export async function readinessJson(
  store: Store,
  { release, snapshot, baseline, past, isVerdict = false }: Selection,
  readiness: Readiness,
  rocmVersions: ReleaseReadiness['rocmVersions'],
): Promise<ReleaseReadiness> {
  return {
    verdict: readiness.verdict,
    summary: readiness.summary,
    distro: release.distro,
    release: release.name,
    snapshot: snapshotJson(snapshot),
    baseline: baseline && snapshotJson(baseline),
    isVerdict,
    freshness: await freshnessOf(store.db, release),
    past: past ? pastJson(past) : null,
    counts: readiness.counts,
    findings: readiness.findings.map(findingJson),
    fixed: readiness.fixed,
    notChecked: readiness.notChecked,
    changeDoubt: readiness.changeDoubt,
    rocmVersions,
  }
}

export async function readinessOf(store: Store, query: ReleaseQuery): Promise<ReleaseReadiness> {
  const selection = await select(store.db, query)
  const [readiness, stack] = await Promise.all([
    judgeSelection(store, selection),
    loadStack(store.db, selection.snapshot),
  ])
  return readinessJson(store, selection, readiness, rocmVersionsOf(stack))
}

function label({ distro, release, id }: SnapshotRef): string {
  return `${distro} ${release} (snapshot ${id})`
}

function remarksOn({ headline, candidates }: CandidateResult): string[] {
  const downgrades = candidates.filter(({ downgrade }) => downgrade)
  return [
    `${headline}.`,
    ...downgrades.map(({ name, version, replaces }) => `Warning: ${name} ${version} is a downgrade from ${replaces}.`),
  ]
}

function remarksOnBaseline({ snapshot, baseline, isVerdict }: ReleaseReadiness): string[] {
  if (isVerdict)
    return baseline?.release === snapshot.release
      ? [`Snapshot ${baseline.id} is marked as shipped, so drift up to it is accepted.`]
      : []
  return [
    "This is a comparison with the chosen baseline, and not the release's verdict.",
    ...(baseline?.id === snapshot.id ? ['The snapshot is its own baseline, so no drift can show.'] : []),
  ]
}

export function printoutOf(readiness: ReleaseReadiness | CandidateResult): Printout {
  const { snapshot, baseline, freshness, past } = readiness
  const candidates =
    'candidates' in readiness ? readiness.candidates.map(({ name, version }) => `${name} ${version}`.trim()) : []
  const cautions = [
    ...('candidates' in readiness ? remarksOn(readiness) : []),
    ...(past ? [`This is a past state, of ${past.at.slice(0, 10)}, and not the release as it is now.`] : []),
    ...('candidates' in readiness ? [] : remarksOnBaseline(readiness)),
    ...freshness.faults.map(({ source, message }) => `Source ${source}: ${message}`),
    ...(snapshot.sample ? [`This is sample data of ${snapshot.createdAt.slice(0, 10)}.`] : []),
    ...(freshness.stale ? [`The data is stale: it was last confirmed on ${freshness.checkedAt.slice(0, 10)}.`] : []),
  ]
  const subject = candidates.length > 0 ? `${listed(candidates)} in ${label(snapshot)}` : label(snapshot)
  return {
    ...readiness,
    subject,
    baseline: baseline && label(baseline),
    cautions,
    partial: !snapshot.complete,
    key: `${snapshot.distro}/${snapshot.release}`,
  }
}
