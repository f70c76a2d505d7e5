import type { WaiverAction, WaiverStanding } from './entry-detail'
import type { Waiver } from './generated/client'
import type { WaiverFit } from '../verdict/waiver-fit'
import { listed } from '../words'

const ACTION_OF = { covers: 'covered', outgrown: 'outgrown', unmatched: 'left' } as const

/**
 * What became of a release's waivers since the last entry of its history.
 * `waivers` are all that it ever had, oldest first, and `fits` has those in force by their ID.
 */
export function waiverActions(
  before: WaiverStanding,
  waivers: Omit<Waiver, 'extent'>[],
  fits: Map<number, WaiverFit>,
): WaiverStanding & { actions: WaiverAction[] } {
  const earlier = new Map(before.inForce.map(({ place, fit }) => [place, fit]))
  const actions = waivers.flatMap((waiver, place) => {
    const { findingId, bugUrl, revokedBy } = waiver
    const as = (action: WaiverAction['action'], more: Partial<WaiverAction> = {}): WaiverAction => ({
      action,
      findingId,
      bugUrl,
      by: null,
      token: null,
      note: null,
      ...more,
    })
    const isNew = place >= before.made
    const made = isNew ? [as('waived', { by: waiver.author, token: waiver.createdBy, note: waiver.reason })] : []
    const now = fits.get(waiver.id)
    if (now) {
      const hasChanged = (earlier.get(place) ?? now.fit) !== now.fit
      return hasChanged ? as(ACTION_OF[now.fit], { note: listed(now.growth) || null }) : made
    }
    if (!isNew && !earlier.has(place)) return []
    const revocation = { by: revokedBy, token: revokedBy, note: waiver.revokeReason }
    return [...made, waiver.revokedAt ? as('revoked', revocation) : as('expired')]
  })
  const inForce = waivers.flatMap(({ id }, place) => (fits.has(id) ? { place, fit: fits.get(id)?.fit } : []))
  return { actions, made: waivers.length, inForce }
}
