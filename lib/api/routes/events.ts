import { z } from '@hono/zod-openapi'
import { findRelease, listReleases } from '../../db/releases'
import { fromJson } from '../../db/write'
import { atomFeed } from '../../reports/atom'
import { cursorNumbers, cursorOf, pageParameters } from '../paging'
import { name } from '../parameters'
import { textResult, type Routes } from '../route'
import { Event } from '../schemas/operations'

const FEED_ENTRIES = 100
const scope = { distro: name.optional(), release: name.optional() }

export const eventRoutes: Routes = (add, { store: { db }, trustProxy }) => {
  add({
    path: '/events',
    operationId: 'listEvents',
    summary: 'What happened since a cursor, oldest first',
    query: { ...scope, type: Event.shape.type.optional(), ...pageParameters },
    result: z.object({
      items: z.array(Event),
      nextCursor: z.string().nullable().describe('Null on the last page'),
      cursor: z.string().describe('Keep this, and pass it next time to get only what is new'),
    }),
    async handle(query) {
      const { distro, release, type, limit } = query
      const [after = 0] = cursorNumbers(query, 1)
      const rows = await db.event.findMany({
        where: { distro, release, type, id: { gt: after } },
        orderBy: { id: 'asc' },
        take: limit + 1,
      })
      const items = rows.slice(0, limit).map((row) => ({ ...row, at: row.at.toISOString() }) as Event)
      const cursor = cursorOf([items.at(-1)?.id ?? after])
      return { items, nextCursor: rows.length > limit ? cursor : null, cursor }
    },
  })
  add({
    path: '/feed.atom',
    operationId: 'getFeed',
    summary: 'An Atom feed of new blockers and warnings',
    query: scope,
    result: textResult,
    produces: 'application/atom+xml',
    async handle({ distro, release }, context) {
      if (distro) await (release ? findRelease(db, distro, release) : listReleases(db, distro))
      const url = new URL(context.req.url)
      if (trustProxy > 0 && context.req.header('X-Forwarded-Proto') === 'https') url.protocol = 'https:'
      const where = { distro, release, type: { in: ['blocker.appeared', 'warning.appeared'] } }
      const entries = (await db.event.findMany({ where, orderBy: { id: 'desc' }, take: FEED_ENTRIES })).map((event) => {
        const { findingId, check, snapshotId } = fromJson<{ findingId: string; check: string; snapshotId: number }>(
          event.data,
        )
        const page = new URLSearchParams({
          distro: event.distro,
          release: event.release ?? '',
          snapshot: String(snapshotId),
          finding: findingId,
        })
        return {
          id: `urn:rocm-health:event:${event.at.getTime()}-${event.id}`,
          title: `${event.type === 'blocker.appeared' ? 'Blocker' : 'Warning'} in ${event.distro} ${event.release}: ${findingId}`,
          summary: event.message,
          url: `${url.origin}/readiness?${page}`,
          category: check,
          at: event.at,
        }
      })
      return atomFeed(['rocm-health: new findings', distro, release].filter(Boolean).join(', '), url.href, entries)
    },
  })
}
