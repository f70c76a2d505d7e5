import { recordEvents } from '../db/events'
import { findRelease } from '../db/releases'
import { select, type ReleaseQuery } from '../db/selection'
import { setShipMark } from '../db/shipping'
import type { Store } from '../db/store'
import { write } from '../db/write'
import { InputError, NotFoundError } from '../errors'
import { reassessAfterChange } from './verdict-log'

type Place = Pick<ReleaseQuery, 'distro' | 'release'>

/** Accepts all drift up to a snapshot, by default the newest. It is the release's baseline from then on. */
export async function ship(store: Store, query: Place & Pick<ReleaseQuery, 'snapshot'>, by: string): Promise<void> {
  const { distro, release: name } = query
  if (!by.trim()) throw new InputError('Say who marks the snapshot as shipped')
  await write(store.db, async (transaction) => {
    const { release, snapshot } = await select(transaction, { distro, release: name, snapshot: query.snapshot })
    if (release.shipped?.id === snapshot.id) return
    await setShipMark(transaction, snapshot, { at: new Date(), by })
    const message = `${by} marked snapshot ${snapshot.id} of ${distro} ${name} as shipped.`
    const data = { snapshotId: snapshot.id, by }
    await recordEvents(transaction, { type: 'release.shipped', distro, release: name, message, data })
  })
  await reassessAfterChange(store, distro)
}

/** Takes back the newest mark. The one before it, if any, counts again. */
export async function unship(store: Store, { distro, release: name }: Place, by: string): Promise<void> {
  await write(store.db, async (transaction) => {
    const { shipped } = await findRelease(transaction, distro, name)
    if (!shipped) throw new NotFoundError(`No snapshot of ${distro} ${name} is marked as shipped`)
    await setShipMark(transaction, shipped, null)
    const message = `${by} took back the mark that snapshot ${shipped.id} of ${distro} ${name} was shipped.`
    const data = { snapshotId: shipped.id, by }
    await recordEvents(transaction, { type: 'release.unshipped', distro, release: name, message, data })
  })
  await reassessAfterChange(store, distro)
}
