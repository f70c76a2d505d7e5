import { deletingBuilds } from '../db/builds-in-use'
import { findDistro } from '../db/distros'
import { findRelease } from '../db/releases'
import { deleteSnapshots, type Removal } from '../db/removal'
import type { Store } from '../db/store'
import { write } from '../db/write'
import { afterChange } from './publish'
import { upgradeWaivers } from './stored-waivers'

/** Each of these gives the names of the releases that it removed. */
export async function removeRelease(store: Store, distro: string, name: string): Promise<string[]> {
  return remove(store, { releaseId: (await findRelease(store.db, distro, name)).id })
}

export async function removeDistro(store: Store, name: string): Promise<string[]> {
  await findDistro(store.db, name)
  return remove(store, { distro: name })
}

/** A release that has had real data since keeps that. */
export function removeSample(store: Store): Promise<string[]> {
  return remove(store, { sample: true })
}

async function remove(store: Store, removal: Removal): Promise<string[]> {
  await upgradeWaivers(store)
  const removed = await deletingBuilds(store, () =>
    write(store.db, (transaction) => deleteSnapshots(transaction, removal)),
  )
  await afterChange(store)
  return removed
}
