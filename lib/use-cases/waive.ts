import { distinct } from '../collections'
import { recordEvents, type NewEvent } from '../db/events'
import { findRelease } from '../db/releases'
import { select, verdictOf, type ReleaseQuery, type Selection } from '../db/selection'
import type { Store } from '../db/store'
import { addWaivers, lookUpWaiver, markRevoked, waiverRows, waiverState, type WaiverTerms } from '../db/waivers'
import type { Waiver } from '../db/waivers'
import { write } from '../db/write'
import { ConflictError, InputError, NotFoundError } from '../errors'
import { covers, Extent } from '../verdict/extent'
import type { Finding } from '../verdict/findings'
import { changeSince } from '../verdict/stamp'
import { fitOf } from '../verdict/waiver-fit'
import { isWebUrl } from '../web-url'
import { listed } from '../words'
import { findingsFor } from './assess'
import { findCandidate } from './candidates'
import { upgradeWaivers } from './stored-waivers'
import { reassessAfterChange } from './verdict-log'

export interface ChosenFinding {
  findingId: string
  /** Its stamp when it was chosen. Without one, it is waived as it stands now. */
  extent?: string | undefined
}

export type WaiverQuery = ReleaseQuery & { candidate?: string | undefined }

function checkTerms({ expiresAt, reason, author, bugUrl }: WaiverTerms): void {
  if (!(expiresAt > new Date())) throw new InputError("A waiver's expiry must be a date in the future")
  if (!reason.trim() || !author.trim()) throw new InputError('A waiver needs a reason and an author')
  if (bugUrl !== undefined && !isWebUrl(bugUrl)) throw new InputError("A bug's URL must start with http:// or https://")
}

async function findingsOn(store: Store, selection: Selection, candidate: string | undefined): Promise<Finding[]> {
  if (candidate === undefined) return (await findingsFor(store, selection)).findings
  return (await findCandidate(store.db, selection.release, candidate)).report.findings
}

/** The chosen findings, each once. It throws unless all are there and are as they were seen. */
function confirmed(chosen: ChosenFinding[], findings: Finding[], holder: string): Finding[] {
  const byId = new Map(findings.map((finding) => [finding.id, finding]))
  const ids = distinct(chosen.map(({ findingId }) => findingId))
  const absent = ids.filter((id) => !byId.has(id)).map((id) => `"${id}"`)
  if (absent.length > 0) throw new NotFoundError(`${holder} has no finding ${listed(absent)}`)
  const changes = chosen.flatMap(({ findingId, extent }) => {
    const change = extent && changeSince(extent, byId.get(findingId) as Finding)
    return change ? `${findingId} ${change}` : []
  })
  if (changes.length > 0)
    throw new ConflictError(`Nothing was waived, because of a change since you looked: ${listed(changes)}.`)
  return ids.map((id) => byId.get(id) as Finding)
}

/**
 * Waives all the findings or none, as they stand against the selected baseline or as a candidate has them.
 * What joins one later is not covered. A request that is repeated gives the same waivers.
 */
export async function createWaivers(
  store: Store,
  query: WaiverQuery,
  chosen: ChosenFinding[],
  terms: WaiverTerms,
  { withFollowers = false }: { withFollowers?: boolean } = {},
): Promise<Waiver[]> {
  checkTerms(terms)
  const selection = await select(store.db, query)
  const { distro, name: release, id: releaseId } = selection.release
  const all = await findingsOn(store, selection, query.candidate)
  const roots = new Set(withFollowers ? chosen.map(({ findingId }) => findingId) : [])
  const followers = all.filter(({ causes }) => causes.some((id) => roots.has(id))).map(({ id }) => ({ findingId: id }))
  const holder = query.candidate === undefined ? `${distro} ${release}` : `The candidate "${query.candidate}"`
  const findings = confirmed([...chosen, ...followers], all, holder)
  const waivers = await write(store.db, async (transaction) => {
    const { repeated, added } = await addWaivers(transaction, releaseId, findings, terms)
    const events = added.map(({ id, findingId, author, reason }): NewEvent => {
      const message = `${author} waived ${findingId}: ${reason}`
      return { type: 'waiver.created', distro, release, message, data: { waiverId: id, findingId } }
    })
    await recordEvents(transaction, ...events)
    return [...repeated, ...added]
  })
  await reassessAfterChange(store, distro)
  return waivers
}

export interface Revocation {
  distro: string
  release: string
  /** The waiver that was asked for comes first. */
  ids: number[]
}

/**
 * Revokes a waiver and the others of its finding, which would keep that waived.
 * One that is outgrown takes only those that cover no more than it does, so that its successor stays.
 */
export async function revokeWaivers(
  store: Store,
  id: number,
  revokedBy: string,
  revokeReason: string | null,
): Promise<Revocation> {
  await upgradeWaivers(store)
  const known = await lookUpWaiver(store.db, id)
  if (!known) throw new NotFoundError(`There is no waiver ${id}`)
  const { findingId, distro, release } = known
  const selection = verdictOf(await findRelease(store.db, distro, release))
  const extent = Extent.parse(known.extent)
  const { fit } = fitOf({ findingId, extent }, (await findingsFor(store, selection)).findings)
  const ids = await write(store.db, async (transaction) => {
    const waivers = await waiverRows(transaction, known.releaseId, { findingId })
    const own = waivers.find((each) => each.id === id)
    if (!own) throw new NotFoundError(`There is no waiver ${id}`)
    if (own.revokedAt) throw new InputError(`Waiver ${id} was already revoked by ${own.revokedBy}`)
    const goesAlong = (other: Waiver): boolean =>
      other !== own &&
      [own, other].every((each) => waiverState(each) === 'active') &&
      (fit !== 'outgrown' || covers(extent, Extent.parse(other.extent)))
    const ids = [own, ...waivers.filter(goesAlong).reverse()].map((each) => each.id)
    await markRevoked(transaction, ids, revokedBy, revokeReason)
    const message = `${revokedBy} revoked the waiver of ${findingId}.`
    await recordEvents(
      transaction,
      ...ids.map((waiverId): NewEvent => ({
        type: 'waiver.revoked',
        distro,
        release,
        message,
        data: { waiverId, findingId },
      })),
    )
    return ids
  })
  await reassessAfterChange(store, distro)
  return { distro, release, ids }
}
