import type { CandidateResult, ReleaseReadiness, SnapshotRef } from '../resources'
import { changeInWords, companionLines } from './migrations'
import type { Printout } from './printout'

function label({ distro, release, id, architecture }: SnapshotRef): string {
  return `${distro} ${release}${architecture ? ` on ${architecture}` : ''} (snapshot ${id})`
}

function remarksOn({ headline, candidates, migration }: CandidateResult): string[] {
  const downgrades = candidates.filter(({ downgrade }) => downgrade)
  return [
    `${headline}.`,
    ...(migration?.companions ? companionLines(migration.companions) : []),
    ...downgrades.map(({ name, version, replaces }) => `Warning: ${name} ${version} is a downgrade from ${replaces}.`),
  ]
}

export const LATER_BASELINE =
  'The baseline is the later of the two, so changes read backwards: what was added since shows as removed.'

function remarksOnBaseline({ snapshot, baseline, isVerdict, baselineIsLater }: ReleaseReadiness): string[] {
  if (isVerdict)
    return baseline?.release === snapshot.release
      ? [`Snapshot ${baseline.id} is marked as shipped, so drift up to it is accepted.`]
      : []
  return [
    "This is a comparison with the chosen baseline, and not the release's verdict.",
    ...(baseline?.id === snapshot.id ? ['The snapshot is its own baseline, so no drift can show.'] : []),
    ...(baselineIsLater ? [LATER_BASELINE] : []),
  ]
}

export function printoutOf(readiness: ReleaseReadiness | CandidateResult): Printout {
  const { snapshot, baseline, base, freshness, past } = readiness
  const change = 'candidates' in readiness ? changeInWords(readiness) : ''
  const cautions = [
    ...('candidates' in readiness ? remarksOn(readiness) : []),
    ...(past ? [`This is a past state, of ${past.at.slice(0, 10)}, and not the release as it is now.`] : []),
    ...('candidates' in readiness ? [] : remarksOnBaseline(readiness)),
    ...(base ? [`This is an overlay, judged as installed on ${base}.`] : []),
    ...(base && baseline?.sample ? [`Its base is sample data of ${baseline.createdAt.slice(0, 10)}.`] : []),
    ...freshness.faults.map(({ source, message }) => `Source ${source}: ${message}`),
    ...(snapshot.sample ? [`This is sample data of ${snapshot.createdAt.slice(0, 10)}.`] : []),
    ...(freshness.stale ? [`The data is stale: it was last confirmed on ${freshness.checkedAt.slice(0, 10)}.`] : []),
  ]
  const subject = change ? `${change} in ${label(snapshot)}` : label(snapshot)
  return {
    ...readiness,
    subject,
    baseline: baseline && label(baseline),
    cautions,
    partial: !snapshot.complete,
    key: [snapshot.distro, snapshot.release, snapshot.architecture].filter(Boolean).join('/'),
  }
}
