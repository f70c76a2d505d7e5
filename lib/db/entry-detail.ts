import { z } from 'zod'
import { FITS } from '../verdict/waiver-fit'
import type { VerdictEntry, Waiver } from './generated/client'

export const WaiverAction = z.object({
  action: z.enum(['waived', 'revoked', 'expired', 'outgrown', 'left', 'covered']),
  findingId: z.string(),
  /** Null for what no one did, such as an expiry. */
  by: z.string().nullable(),
  token: z.string().nullable(),
  /** The reason that was given, or what the finding has grown by. */
  note: z.string().nullable(),
  bugUrl: z.string().nullable(),
})
export type WaiverAction = z.infer<typeof WaiverAction>

/** An import renumbers all rows, so this holds no ID. A waiver's `place` is among its release's, oldest first. */
export const EntryDetail = z.object({
  actions: z.array(WaiverAction),
  /** How many waivers the release had ever had. */
  made: z.number(),
  inForce: z.array(z.object({ place: z.number(), fit: z.enum(FITS).optional() })),
  baseline: z.object({ release: z.string(), createdAt: z.iso.datetime() }).nullable(),
  troubled: z.array(z.object({ name: z.string(), cause: z.string() })),
  /** Set where the baseline is a shipped snapshot. */
  shipped: z.object({ at: z.iso.datetime(), by: z.string() }).nullable().default(null),
})
export type EntryDetail = z.infer<typeof EntryDetail>

/** Null for an entry from before details were kept. */
export function detailOf({ detail }: Pick<VerdictEntry, 'detail'>): EntryDetail | null {
  return EntryDetail.safeParse(detail).data ?? null
}

export type WaiverStanding = Pick<EntryDetail, 'made' | 'inForce'>

/** The waivers at an entry. Where it does not list them, their own dates tell. */
export function standingAt(
  entry: Pick<VerdictEntry, 'at' | 'detail'>,
  waivers: Pick<Waiver, 'createdAt' | 'expiresAt' | 'revokedAt'>[],
): WaiverStanding {
  const made = waivers.filter(({ createdAt }) => createdAt <= entry.at)
  const inForce = made.flatMap(({ expiresAt, revokedAt }, place) =>
    expiresAt > entry.at && !(revokedAt && revokedAt <= entry.at) ? { place } : [],
  )
  return detailOf(entry) ?? { made: made.length, inForce }
}
