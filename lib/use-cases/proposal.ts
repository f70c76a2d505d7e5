// A change that names stored packages: sources that migrate from another release, and packages that are removed.
import { distinct, sortedDistinct } from '../collections'
import type { StoredSnapshot } from '../db/releases'
import { resolveSnapshot } from '../db/selection'
import { JUDGED_ROLES } from '../db/snapshots'
import { loadStack } from '../db/stacks'
import type { Db } from '../db/store'
import { InputError, NotFoundError } from '../errors'
import type { Build } from '../facts'
import type { WithTypes } from '../release/headers/typed-stack'
import { mergedInputs } from '../release/inputs'
import { changesAnything, isOlder, movesBetween, type Change, type Move } from '../release/moves'
import { MigrationCompanions } from '../resources/migrations'
import { companionsAmong, type BlockersWith } from '../verdict/companions'
import type { Finding } from '../verdict/findings'
import { failsGate } from '../verdict/gate'
import type { JudgedFinding, Readiness } from '../verdict/verdict'
import { listed } from '../words'

export interface Proposal {
  /** A reference to the snapshot that `source` comes from. */
  from?: string | undefined
  source?: string[] | undefined
  without?: string[] | undefined
}

export function checkProposal({ from, source = [] }: Proposal): void {
  if (from === undefined && source.length > 0)
    throw new InputError('Say which release the sources come from, with --from or ?from=')
  if (from !== undefined && source.length === 0)
    throw new InputError(`Name the source packages that come from ${from}, with --source or ?source=`)
}

/** What one release offers another. */
interface Offer {
  from: StoredSnapshot
  moves: Move[]
}

export async function offerOf(db: Db, reference: string, into: StoredSnapshot): Promise<Offer> {
  const from = await resolveSnapshot(db, reference, into.distro)
  if (from.id === into.id)
    throw new InputError(`${into.distro} ${into.release} cannot migrate into itself: name another release`)
  const moves = movesBetween(
    await loadStack(db, { ...from, architecture: into.architecture }, JUDGED_ROLES),
    await loadStack(db, into, JUDGED_ROLES),
  )
  return { from, moves }
}

export function moveNamed({ from, moves }: Offer, name: string): Move {
  const move = moves.find(({ source }) => source === name)
  if (move) return move
  const owner = moves.find(({ offered }) => offered.some((build) => build.name === name))
  const hint = owner ? `. That is a binary package, whose source is ${owner.source}` : ''
  throw new NotFoundError(`${from.distro} ${from.release} has no source package "${name}"${hint}`)
}

/** The sources that are asked for, each of which the other release must hold. */
export function askedOf(offer: Offer, names: string[]): Move[] {
  return distinct(names).map((name) => {
    const move = moveNamed(offer, name)
    if (move.offered.length > 0) return move
    const binaries = listed(distinct(move.held.map((build) => build.name)))
    throw new NotFoundError(
      `${offer.from.distro} ${offer.from.release} has no source package "${name}". To remove it, go without ${binaries}`,
    )
  })
}

/** The removal of packages from among `builds`, in every architecture. */
export function removalOf(names: string[], builds: Build[], { distro, release }: StoredSnapshot): Change {
  const leaving = names.flatMap((name) => {
    const named = builds.filter((build) => build.name === name)
    if (named.length > 0) return named
    const binaries = distinct(builds.filter(({ manifest }) => manifest.source === name).map((build) => build.name))
    const hint = binaries.length > 0 ? `. That is a source package, which builds ${listed(binaries, 20)}` : ''
    throw new NotFoundError(`${distro} ${release} has no package "${name}"${hint}`)
  })
  return { ...mergedInputs([]), leaving }
}

export function isMigration(move: Move): boolean {
  return changesAnything(move) && !isOlder(move)
}

/** Leaves each build with the types that it has in its own release, which saves parsing headers for every set that is tried. */
export const typesAsStored: WithTypes = (stack) => Promise.resolve(stack.facts.builds)

export function newBlockers({ findings }: Readiness): JudgedFinding[] {
  return findings.filter((finding) => failsGate(finding, 'new'))
}

export type JudgeWith = (moves: Move[], withTypes: WithTypes) => Promise<Readiness>

/** The answer is judged once more with its headers read as they would be, and searched for again if that changes it. */
export async function companionsOf(
  others: Move[],
  judgeWith: JudgeWith,
  withTypes: WithTypes,
): Promise<MigrationCompanions> {
  const under =
    (reader: WithTypes): BlockersWith =>
    async (moves) =>
      newBlockers(await judgeWith(moves, reader))
  const idsOf = (findings: Finding[]): string => sortedDistinct(findings.map(({ id }) => id)).join()
  const quick = await companionsAmong(others, under(typesAsStored))
  const holds = idsOf(await under(withTypes)(quick.moves)) === idsOf(quick.remaining)
  const { moves, remaining, isSmallest } = holds ? quick : await companionsAmong(others, under(withTypes))
  const dropped = moves.filter(({ offered }) => offered.length === 0)
  return {
    sources: moves.filter((move) => !dropped.includes(move)).map(({ source }) => source),
    without: sortedDistinct(dropped.flatMap(({ leaving }) => leaving.map(({ name }) => name))),
    remaining: remaining.map(({ id, check, message }) => ({ id, check, message })),
    isSmallest,
  }
}
