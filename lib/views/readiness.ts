import { groupBy } from '../collections'
import type { Past } from '../db/past'
import { findRelease, type StoredRelease, type StoredSnapshot } from '../db/releases'
import { select, type Selection, type ReleaseQuery } from '../db/selection'
import { loadStack } from '../db/stacks'
import type { Db, Store } from '../db/store'
import { compareRocmVersions, rocmVersionOf } from '../release/rocm-version'
import type { Stack } from '../release/stack'
import { ReleaseReadiness } from '../resources/findings'
import { judgeSelection } from '../use-cases/verdict-log'
import type { Readiness } from '../verdict/verdict'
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

/** An overlay has no place in the order of a distro's releases. */
async function isLater(
  db: Db,
  baseline: StoredSnapshot | null,
  snapshot: StoredSnapshot,
  release: StoredRelease,
): Promise<boolean> {
  if (baseline?.distro !== snapshot.distro) return false
  if (baseline.releaseId === snapshot.releaseId) return baseline.id > snapshot.id
  const other = await findRelease(db, baseline.distro, baseline.release)
  return other.base === null && release.base === null && other.position > release.position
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
    base: release.base,
    snapshot: snapshotJson(snapshot),
    baseline: baseline && snapshotJson(baseline),
    isVerdict,
    baselineIsLater: !isVerdict && (await isLater(store.db, baseline, snapshot, release)),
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
