import { z } from '@hono/zod-openapi'
import { SEVERITIES } from '../policy'
import { SOURCE_FAULTS } from '../db/source-faults'
import { VERDICTS } from '../verdict/verdict'

export { Evidence } from '../facts/schema'

export const Count = z.number().int()
export const Time = z.iso.datetime()
export const Names = z.array(z.string())
export const Text = z.string().nullable()
export const Severity = z.enum(SEVERITIES)
export const Verdict = z.enum(VERDICTS)

export const Problem = z
  .object({ type: z.string(), title: z.string(), status: Count, detail: z.string(), parameter: z.string().optional() })
  .describe('RFC 9457 problem details')
  .openapi('Problem')
export type Problem = z.infer<typeof Problem>

export interface Page<T> {
  items: T[]
  nextCursor: string | null
}

export function pageOf<T extends z.ZodType>(item: T): z.ZodObject<{ items: z.ZodArray<T>; nextCursor: typeof Text }> {
  return z.object({
    items: z.array(item),
    nextCursor: Text.describe('Pass as `cursor` for the next page; null on the last'),
  })
}

export function countedPageOf<T extends z.ZodType>(
  item: T,
): z.ZodObject<{ items: z.ZodArray<T>; nextCursor: typeof Text; total: typeof Count }> {
  return pageOf(item).extend({ total: Count.describe('How many match the filters') })
}

export const SnapshotRef = z
  .object({
    id: Count.describe('`@ID` refers to this snapshot wherever a baseline or a side is asked for'),
    distro: z.string(),
    release: z.string(),
    createdAt: Time,
    complete: z.boolean().describe('In a partial snapshot, an absent package is "not checked" and never drift'),
    sample: z.boolean().describe('It belongs to the shipped sample, which dates from `createdAt`'),
    architecture: z.string().optional().describe('Set where the answer is for one architecture alone'),
  })
  .openapi('SnapshotRef')
export type SnapshotRef = z.infer<typeof SnapshotRef>

/** `.nullable()` on a named schema would make the name itself nullable in the OpenAPI document. */
export function orNull<T extends z.ZodType>(schema: T): z.ZodUnion<[T, z.ZodNull]> {
  return z.union([schema, z.null()])
}

export const SourceFault = z
  .object({ source: z.string(), kind: z.enum(SOURCE_FAULTS), message: z.string() })
  .openapi('SourceFault')
export type SourceFault = z.infer<typeof SourceFault>

export const Freshness = z
  .object({
    checkedAt: Time.describe('When an ingest or a pull last confirmed the contents'),
    stale: z.boolean(),
    staleSources: Names.describe('Sources of the release that are overdue, held back or failing'),
    faults: z.array(SourceFault).describe('What the last pull of each source left wrong'),
  })
  .openapi('Freshness')
export type Freshness = z.infer<typeof Freshness>

export const Counts = z
  .object({
    blockers: Count,
    warnings: Count,
    infos: Count,
    waived: Count,
    new: Count.describe('Unwaived blockers and warnings that the baseline did not have'),
  })
  .openapi('Counts')
