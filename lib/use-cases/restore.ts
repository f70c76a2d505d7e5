import { distinct } from '../collections'
import { storeBuild } from '../db/builds'
import { keepingBuilds } from '../db/builds-in-use'
import { checkName } from '../db/releases'
import type { Db, Store } from '../db/store'
import { asJson, storable } from '../db/values'
import { write } from '../db/write'
import { InputError } from '../errors'
import type { Build } from '../facts'
import type { DistroBackup } from './backup'
import { restoreCandidates, type PackedCandidate } from './candidate-backup'
import { createSnapshot, entriesOf } from './publish'
import { restoreRelease } from '../db/release-order'

async function refuseExisting(db: Db, distro: string, release: string): Promise<void> {
  if (await db.release.findFirst({ where: { name: release, distro: { name: distro }, currentId: { not: null } } })) {
    throw new InputError(
      `${distro} ${release} is already stored. Remove it first: rocm-health remove --distro ${distro} --release ${release}`,
    )
  }
}

/** All releases appear in one transaction. Nothing stored is replaced, a distro's policy included. */
export const restoreBackup: typeof restore = (store, ...rest) => keepingBuilds(store, () => restore(store, ...rest))

async function restore(
  store: Store,
  builds: Build[],
  distros: DistroBackup[],
  candidates: PackedCandidate[] = [],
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
  if (distinct(builds.map(({ id, scanner, api }) => `${scanner} ${id} ${api?.key}`)).length < builds.length)
    throw new InputError('it holds a build twice')
  const buildIds: number[] = []
  for (const build of builds) buildIds.push(await storeBuild(store.db, build))
  const entries = await entriesOf(store.db, buildIds)

  await write(store.db, async (transaction) => {
    for (const { name, policy, policyText } of distros) {
      await transaction.distro.upsert({ where: { name }, create: { name }, update: {} })
      if (policy)
        await transaction.distro.updateMany({
          where: { name, policyText: null },
          data: { policyText: storable(policyText), policy: asJson(policy) },
        })
    }
    for (const { distro, order, release } of releases) {
      await refuseExisting(transaction, distro, release.name)
      const { id: releaseId } = await restoreRelease(transaction, distro, release.name, order)
      await transaction.release.update({ where: { id: releaseId }, data: { checkedAt: release.checkedAt } })
      await transaction.waiver.createMany({
        data: release.waivers.map((waiver) => ({ ...waiver, releaseId, extent: asJson(waiver.extent) })),
      })
      for (const { createdAt, sample, builds: held, verdictsBefore, verdicts, ...rest } of release.snapshots) {
        const state = {
          ...rest,
          entries: held.flatMap(({ build, source }) => (entries[build] ? { ...entries[build], source } : [])),
        }
        const snapshotId = await createSnapshot(transaction, releaseId, state, createdAt, sample)
        await transaction.verdictEntry.createMany({
          data: [...verdictsBefore, ...verdicts].map(({ detail, ...entry }, at) => ({
            ...entry,
            detail: detail ? asJson(detail) : undefined,
            releaseId,
            snapshotId: at < verdictsBefore.length ? null : snapshotId,
          })),
        })
      }
    }
    await restoreCandidates(transaction, candidates)
  })
  return releases.map(({ distro, release }) => `${distro}/${release.name}`)
}
