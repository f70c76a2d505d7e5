import { z } from '@hono/zod-openapi'
import { WaiverAction } from '../db/entry-detail'
import { VERDICT_CAUSES } from '../verdict/verdict'
import { Count, Counts, Freshness, orNull, SnapshotRef, Text, Time, Verdict } from './common'

export const Distro = z.object({ name: z.string(), releases: Count, hasPolicy: z.boolean() }).openapi('Distro')
export type Distro = z.infer<typeof Distro>

const ShipMark = z
  .object({ at: Time, by: z.string() })
  .describe('Who marked the baseline as shipped, and when')
  .openapi('ShipMark')

export const NewShipMark = z
  .object({
    snapshot: Count.optional().describe(
      'By default the newest. Name the one that you looked at, so that no later upload goes along',
    ),
    author: z.string().trim().min(1).max(200).optional().describe("By default the token's name"),
  })
  .openapi('NewShipMark')
export type NewShipMark = z.infer<typeof NewShipMark>

export const Release = z
  .object({
    distro: z.string(),
    name: z.string(),
    position: Count,
    base: Text.describe('For an overlay, the release that it is installed on and judged against'),
    snapshot: SnapshotRef,
    baseline: orNull(SnapshotRef).describe(
      'What the verdict is against: the shipped snapshot, or else the release before',
    ),
    previous: orNull(SnapshotRef).describe("The release before, or an overlay's base"),
    shipped: orNull(ShipMark),
    verdict: Verdict,
    summary: z.string(),
    counts: Counts,
    packages: Count,
    architectures: z.array(z.string()).describe('Those of its packages, for the `architecture` parameter'),
    freshness: Freshness,
  })
  .openapi('Release')
export type Release = z.infer<typeof Release>

export const Snapshot = z
  .object({ ...SnapshotRef.shape, packages: Count, verdict: orNull(Verdict).describe('The last one logged for it') })
  .openapi('Snapshot')
export type Snapshot = z.infer<typeof Snapshot>

export const VerdictEntry = z
  .object({
    id: Count,
    at: Time,
    snapshotId: Count.nullable().describe('Null where retention has dropped the snapshot'),
    verdict: Verdict,
    blockers: Count,
    warnings: Count,
    waived: Count,
    cause: z.enum(VERDICT_CAUSES),
    shipped: orNull(ShipMark),
    actions: z
      .array(z.object(WaiverAction.shape))
      .describe('What became of waivers since the entry before. `left`: its finding is gone. `covered`: it fits again'),
  })
  .openapi('VerdictEntry')
export type VerdictEntry = z.infer<typeof VerdictEntry>

export const PolicyFile = z
  .object({ distro: z.string(), text: Text.describe('YAML; null where none is set') })
  .openapi('PolicyFile')
export type PolicyFile = z.infer<typeof PolicyFile>

export const Upload = z
  .object({ snapshotId: Count, changed: z.boolean(), packages: Count, verdict: Verdict })
  .openapi('Upload')
export type Upload = z.infer<typeof Upload>
