import { z } from 'zod'
import { entryOf } from '../collections'
import { listEvents } from '../db/events'
import { releasesIn, type ReleaseScope } from '../db/releases'
import type { Db } from '../db/store'
import type { FeedEntry } from '../output/atom'

const FEED_ENTRIES = 100
const Appearance = z.object({ findingId: z.string(), check: z.string(), snapshotId: z.number() })
const HEADINGS = { 'blocker.appeared': 'Blocker', 'warning.appeared': 'Warning' }

/** The newest blockers and warnings, each with a link to its place on the site at `origin`. */
export async function feedEntries(db: Db, { distro, release }: ReleaseScope, origin: string): Promise<FeedEntry[]> {
  if (distro) await releasesIn(db, { distro, release })
  const events = await listEvents(db, { distro, release, types: Object.keys(HEADINGS), take: FEED_ENTRIES }, 'desc')
  return events.map(({ id, at, type, message, data, ...event }) => {
    const { findingId, check, snapshotId } = Appearance.parse(data)
    const place = { distro: event.distro, release: event.release ?? '' }
    return {
      id: `urn:rocm-health:event:${at.getTime()}-${id}`,
      title: `${entryOf(HEADINGS, type)} in ${place.distro} ${place.release}: ${findingId}`,
      summary: message,
      url: `${origin}/readiness?${new URLSearchParams({ ...place, snapshot: String(snapshotId), finding: findingId })}`,
      category: check,
      at,
    }
  })
}
