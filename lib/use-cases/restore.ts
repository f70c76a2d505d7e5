import { distinct } from '../collections'
import { restoreCandidates, type PackedCandidate } from '../db/backup/candidates'
import type { DistroBackup } from '../db/backup/read'
import { refuseExisting, restoreDistro, restoreLog, restoreRelease } from '../db/backup/restore'
import { linkToBase, setBase } from '../db/bases'
import { apiKeyOf, storeBuild } from '../db/builds'
import { keepingBuilds } from '../db/builds-in-use'
import { restoreCompatTables, type CompatTable } from '../db/compat-tables'
import { checkName } from '../db/releases'
import { setShipMark } from '../db/shipping'
import { snapshotAt, type SnapshotPlace } from '../db/snapshot-history'
import type { Store } from '../db/store'
import { write } from '../db/write'
import { InputError } from '../errors'
import type { Build } from '../facts'
import { createSnapshot, entriesOf } from './advance'

/** All releases appear in one transaction. Nothing stored is replaced, a distro's policy included. */
export const restoreBackup: typeof restore = (store, ...rest) => keepingBuilds(store, () => restore(store, ...rest))

async function restore(
  store: Store,
  builds: Build[],
  distros: DistroBackup[],
  candidates: PackedCandidate[] = [],
  tables: CompatTable[] = [],
): Promise<string[]> {
  const releases = distros.flatMap((distro) =>
    distro.releases.map((release) => ({ distro: distro.name, order: distro.order, release })),
  )
  for (const { name } of distros) checkName('distro', name)
  for (const { distro, release } of releases) {
    checkName('release', release.name)
    await refuseExisting(store.db, distro, release.name)
    for (const { builds: held } of release.snapshots) {
      const fault = held.some(({ build }) => build >= builds.length)
        ? 'a build that is absent'
        : distinct(held.map(({ build, source }) => `${build} ${source}`)).length < held.length && 'a build twice'
      if (fault) throw new InputError(`a snapshot of ${distro} ${release.name} holds ${fault}`)
    }
  }
  if (distinct(builds.map((build) => `${build.scanner} ${build.id} ${apiKeyOf(build)}`)).length < builds.length)
    throw new InputError('it holds a build twice')
  const buildIds: number[] = []
  for (const build of builds) buildIds.push(await storeBuild(store.db, build))
  const entries = await entriesOf(store.db, buildIds)

  await write(store.db, async (transaction) => {
    for (const distro of distros) await restoreDistro(transaction, distro)
    const links: { id: number; base: SnapshotPlace }[] = []
    for (const { distro, order, release } of releases) {
      const releaseId = await restoreRelease(transaction, distro, release, order)
      for (const snapshot of release.snapshots) {
        const { createdAt, sample, shipped, builds: held, verdictsBefore, verdicts, baseCreatedAt, ...rest } = snapshot
        const state = {
          ...rest,
          entries: held.flatMap(({ build, source }) => (entries[build] ? { ...entries[build], source } : [])),
        }
        const snapshotId = await createSnapshot(transaction, { releaseId, createdAt, sample, baseId: null }, state)
        if (rest.overlay && baseCreatedAt)
          links.push({ id: snapshotId, base: { distro, release: rest.overlay.base, createdAt: baseCreatedAt } })
        if (shipped) await setShipMark(transaction, { id: snapshotId, releaseId }, shipped)
        await restoreLog(transaction, releaseId, null, verdictsBefore)
        await restoreLog(transaction, releaseId, snapshotId, verdicts)
      }
      await setBase(transaction, distro, release.name, release.snapshots.at(-1)?.overlay?.base ?? null)
    }
    for (const { id, base } of links) {
      const stored = await snapshotAt(transaction, base)
      if (stored) await linkToBase(transaction, id, stored.id)
    }
    await restoreCandidates(transaction, candidates)
    await restoreCompatTables(transaction, tables)
  })
  return releases.map(({ distro, release }) => `${distro}/${release.name}`)
}
