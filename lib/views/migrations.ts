import { checkById } from '../checks'
import { sortedDistinct } from '../collections'
import { assessmentKey } from '../db/assessments'
import { findRelease, listReleases, type StoredRelease, type StoredSnapshot } from '../db/releases'
import { resolveSnapshot, verdictOf } from '../db/selection'
import type { Selection } from '../db/selection'
import type { Store } from '../db/store'
import { newestFirst } from '../ecosystems/version-order'
import type { Build } from '../facts'
import type { WithTypes } from '../release/headers/typed-stack'
import { changesAnything, combined, isOlder, type Move } from '../release/moves'
import type { Migration, Migrations } from '../resources/migrations'
import { baseFor } from '../use-cases/assess-candidate'
import {
  companionsOf,
  isMigration,
  moveNamed,
  newBlockers,
  offerOf,
  typesAsStored,
  type JudgeWith,
} from '../use-cases/proposal'
import { waiversOf } from '../use-cases/stored-waivers'
import { judgeChange } from '../verdict/change'
import type { Finding } from '../verdict/findings'
import { judge } from '../verdict/verdict'
import { keptPerSnapshot } from './pictures/kept'
import { snapshotJson } from './releases'

export interface MigrationsQuery {
  distro: string
  release: string
  from?: string | undefined
  source?: string | undefined
}

/** The release that follows, or else an overlay on this one. */
async function usualOrigin({ db }: Store, into: StoredRelease): Promise<string | undefined> {
  const releases = await listReleases(db, into.distro)
  const next = releases.find(({ base, previous }) => base === null && previous?.releaseId === into.id)
  return (next ?? releases.find(({ base }) => base === into.name))?.name
}

/** Reading headers again can only change these. */
function restsOnTypes({ check }: Finding): boolean {
  const found = checkById(check)
  return found !== undefined && 'aspect' in found && found.aspect === 'types'
}

function described({
  source,
  offered,
  held,
  builds,
  leaving,
}: Move): Omit<Migration, 'state' | 'doubt' | 'blockers' | 'companions'> {
  const versionOf = (some: Build[]): string | null => some.toSorted(newestFirst)[0]?.version ?? null
  const namesOf = (some: Build[]): string[] => sortedDistinct(some.map(({ name }) => name))
  return {
    source,
    version: versionOf(offered),
    replaces: versionOf(held),
    packages: namesOf(builds),
    removed: namesOf(leaving),
  }
}

interface Request extends Selection {
  from: StoredSnapshot
  source: string | undefined
  withTypes: WithTypes
}

/** Each source is judged alone, as `check --from` judges it. What must go with one is searched for only if it is named. */
async function itemsOf(store: Store, query: Request): Promise<Migration[]> {
  const { release, withTypes } = query
  const offer = await offerOf(store.db, `@${query.from.id}`, release.current)
  const moves = query.source === undefined ? offer.moves.filter(changesAnything) : [moveNamed(offer, query.source)]

  const base = await baseFor(store, { ...verdictOf(release), baselineChosen: false })
  const waivers = await waiversOf(store, release)
  const judgeWith: JudgeWith = async (some, reader) =>
    judge((await judgeChange(base, combined(some), reader)).assessment, waivers)
  const all = offer.moves.filter(isMigration)
  const lasting = new Map(newBlockers(await judgeWith(all, typesAsStored)).map(({ id, message }) => [id, message]))

  async function itemOf(move: Move): Promise<Migration> {
    if (isOlder(move)) return { ...described(move), state: 'older', doubt: null, blockers: [], companions: null }
    const quick = await judgeWith([move], typesAsStored)
    const alone = newBlockers(quick).every(restsOnTypes) ? await judgeWith([move], withTypes) : quick
    const blockers = newBlockers(alone).map(({ id, check, message }) => ({
      id,
      check,
      // Its cause may then be another, and that is the one to mend.
      message: lasting.get(id) ?? message,
      stays: lasting.has(id),
    }))
    const passed = alone.changeDoubt ? 'unknown' : 'ready'
    const others = all.filter((each) => each !== move)
    const isAsked = query.source !== undefined && blockers.length > 0
    return {
      ...described(move),
      state: blockers.length === 0 ? passed : blockers.some(({ stays }) => stays) ? 'held' : 'waiting',
      doubt: alone.changeDoubt,
      blockers: blockers.toSorted((a, b) => Number(b.stays) - Number(a.stays)),
      companions: isAsked
        ? await companionsOf(others, (more, reader) => judgeWith([...more, move], reader), withTypes)
        : null,
    }
  }
  const items: Migration[] = []
  for (const move of moves) items.push(await itemOf(move))
  return items
}

const keptItemsOf = keptPerSnapshot(itemsOf, ({ release, from, source }) =>
  JSON.stringify([assessmentKey({ snapshot: from, baseline: null }), release.waiverIds, source]),
)

export async function migrationsOf(store: Store, query: MigrationsQuery, withTypes: WithTypes): Promise<Migrations> {
  const release = await findRelease(store.db, query.distro, query.release)
  const into = snapshotJson(release.current)
  const reference = query.from ?? (await usualOrigin(store, release))
  if (reference === undefined) return { from: null, into, items: [] }
  const from = await resolveSnapshot(store.db, reference, query.distro)
  const items = await keptItemsOf(store, { ...verdictOf(release), from, source: query.source, withTypes })
  return { from: snapshotJson(from), into, items }
}
