import { storePolicy } from '../db/distros'
import { placeRelease } from '../db/release-order'
import { checkName, findRelease } from '../db/releases'
import type { Store } from '../db/store'
import { write } from '../db/write'
import type { DistroPolicy } from '../policy'
import { reassessAfterChange } from './verdict-log'

/** Sets a distro's policy, or clears it with null. The distro need not have a release yet. */
export async function setPolicy(
  store: Store,
  distro: string,
  file: { text: string; policy: DistroPolicy } | null,
): Promise<void> {
  checkName('distro', distro)
  if (await storePolicy(store.db, distro, file)) await reassessAfterChange(store, distro)
}

/** Moves a release to a position in its distro, counted from 1. */
export async function moveRelease(store: Store, distro: string, name: string, position: number): Promise<void> {
  await write(store.db, async (transaction) => {
    await placeRelease(transaction, await findRelease(transaction, distro, name), () => position - 1)
  })
  await reassessAfterChange(store, distro)
}
