import { z } from '@hono/zod-openapi'
import { EVENT_TYPES } from '../db/events'
import { orNull, SourceFault, Count, Text, Time } from './common'

export const Source = z
  .object({
    name: z.string(),
    type: z.string(),
    distro: z.string(),
    release: z.string(),
    schedule: Text,
    status: z
      .enum(['idle', 'queued', 'pulling', 'failed', 'held', 'absent'])
      .describe(
        '`held`: its index lost most of its packages or rolled back, and waits to be accepted. `absent`: the mirror has other releases of its preset, and has never had this one',
      ),
    error: Text,
    progress: Text,
    packagesDone: Count,
    packagesTotal: Count,
    rescanning: Count.describe('How many of its packages are being read again for newer facts, or wait for that'),
    lastPullAt: Time.nullable(),
    lastSuccessAt: Time.nullable(),
    nextPullAt: Time.nullable(),
    stale: z.boolean(),
    fault: orNull(SourceFault).describe('What its last pull left wrong'),
    published: z.boolean().describe('Its release has a snapshot'),
    hasWorker: z.boolean().describe('A running worker has it in its config. Without one, a queued pull waits'),
    troubled: z
      .boolean()
      .describe(
        'It is held, has failed three times in a row, or has failed and never succeeded, so its release cannot be `ready`',
      ),
    oversized: z
      .array(z.object({ name: z.string(), version: z.string(), size: z.number(), limit: z.number() }))
      .describe('The applications that it did not pull, with their sizes and its limit in bytes'),
  })
  .openapi('Source')
export type Source = z.infer<typeof Source>

export const Job = z
  .object({
    id: Count,
    task: z.string(),
    source: Text,
    state: z.enum(['waiting', 'running', 'retrying', 'failed']),
    attempts: Count,
    runAt: Time,
    error: Text,
  })
  .openapi('Job')
export type Job = z.infer<typeof Job>

export const Event = z
  .object({
    id: Count,
    at: Time,
    type: z.enum(EVENT_TYPES),
    distro: z.string(),
    release: Text,
    message: z.string(),
    data: z.record(z.string(), z.unknown()),
  })
  .openapi('Event')
export type Event = z.infer<typeof Event>
