import { queueRescans } from '@/lib/db/pulls/stale-builds'
import { markDuePullsQueued } from '@/lib/db/pulls/state'
import { requestPull, unattendedPulls } from '@/lib/queue/pulls'
import { findAbidw } from '../dwarf/abidw'
import type { Source } from '../sources/source'
import type { Session } from './session'

const CHECK_EVERY_MS = 1_000
const LOOK_FOR_STALE_EVERY_MS = 15_000
const PROBE_EVERY_MS = 3_000

export function schedulePulls(session: Session, sources: Source[]): void {
  if (sources.length === 0) return
  session.repeat(LOOK_FOR_STALE_EVERY_MS, () => queueRescans(session.store.db, sources, Boolean(findAbidw())))
  session.repeat(CHECK_EVERY_MS, () => queueDuePulls(session, sources))
  for (const source of sources) if (source.schedule) watch(session, source)
}

/** Also takes up a pull that no one is at any more, such as that of a `rocm-health pull` that was killed. */
async function queueDuePulls({ store: { db } }: Session, sources: Source[]): Promise<void> {
  const names = sources.map(({ name }) => name)
  await markDuePullsQueued(db, names)
  for (const name of await unattendedPulls(db, names)) await requestPull(db, name)
}

/** Asks for a pull once a change has come to rest, so that a file that is still being copied is left alone. */
function watch(session: Session, { name, probe }: Source): void {
  if (!probe) return
  let previous: string | undefined
  let pulled: string | undefined
  session.repeat(PROBE_EVERY_MS, async () => {
    // A folder that cannot be read is a change too, and the pull then says what is wrong.
    const now = await probe().catch(() => '')
    if (now === previous && now !== pulled) {
      await requestPull(session.store.db, name)
      pulled = now
    }
    previous = now
  })
}
