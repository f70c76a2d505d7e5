import { recordEvents } from '../db/events'
import { Prisma } from '../db/generated/client'
import { placeRelease } from '../db/release-order'
import { checkName, findRelease } from '../db/releases'
import type { Store } from '../db/store'
import { asJson, storable } from '../db/values'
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
  const data = { policyText: file && storable(file.text), policy: file ? asJson(file.policy) : Prisma.DbNull }
  const known = await store.db.distro.findFirst({
    where: { name: distro, policyText: data.policyText, policy: { equals: data.policy } },
  })
  if (known) return
  await write(store.db, async (transaction) => {
    await transaction.distro.upsert({ where: { name: distro }, create: { name: distro, ...data }, update: data })
    await recordEvents(transaction, {
      type: 'policy.changed',
      distro,
      release: null,
      message: `The policy of ${distro} changed.`,
      data: {},
    })
  })
  await reassessAfterChange(store, distro)
}

/** Moves a release to a position in its distro, counted from 1. */
export async function moveRelease(store: Store, distro: string, name: string, position: number): Promise<void> {
  await write(store.db, async (transaction) => {
    await placeRelease(transaction, await findRelease(transaction, distro, name), () => position - 1)
  })
  await reassessAfterChange(store, distro)
}
