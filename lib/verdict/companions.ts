// The smallest set of sources that must migrate together with some others. Each set that is tried is judged in full,
// and its blockers say which to try next.
import { compareText, distinct, oncePer } from '../collections'
import { binaryName, librariesOf } from '../facts'
import { namesOf } from '../release/installing/relations'
import type { Move } from '../release/moves'
import type { Finding } from './findings'
import { isOfDrift } from './inspections'

/** Gives the new blockers that a release has with these further moves. */
export type BlockersWith = (moves: Move[]) => Promise<Finding[]>

interface Companions {
  moves: Move[]
  /** The blockers that no set of moves clears. */
  remaining: Finding[]
  /** False where the search was cut short. No single move can then be left out, but a smaller set may exist. */
  isSmallest: boolean
}

/** How many sets one search may judge. */
const MOST_TRIES = 60

const namesIn = oncePer(
  ({ builds, held }: Move) =>
    new Set([...builds, ...held].flatMap((build) => [...namesOf(build), ...librariesOf(build).map(binaryName)])),
)

const exportsIn = oncePer(
  ({ builds }: Move) => new Set(builds.flatMap(librariesOf).flatMap(({ exports }) => exports.names())),
)

function naming(moves: Move[], names: (string | null)[]): Move[] {
  return moves.filter((move) => names.some((name) => name !== null && namesIn(move).has(name)))
}

/** What could clear a blocker: new builds of all that it asks to rebuild, or of any one package, library or symbol that it names. */
function remediesFor(finding: Finding, moves: Move[]): Move[][] {
  const words = [finding.message, ...finding.details, ...finding.items].flatMap(
    (text) => text.match(/[\w+.-]*[\w+]/g) ?? [],
  )
  const rebuilt = naming(moves, finding.rebuild)
  const symbols = finding.symbols.map((symbol) => symbol.split('@', 1)[0] ?? '')
  const exporting = moves.filter((move) => symbols.some((symbol) => exportsIn(move).has(symbol)))
  const named = distinct([...naming(moves, [finding.package, ...words]), ...exporting]).filter(
    (move) => !rebuilt.includes(move),
  )
  return [...(rebuilt.length > 0 ? [rebuilt] : []), ...named.map((move) => [move])]
}

interface Search {
  /** The blockers that count, with these moves. */
  openWith: BlockersWith
  remediesOf(finding: Finding, chosen: Move[]): Move[][]
}

function keyOf(moves: Move[]): string {
  return JSON.stringify(moves.map(({ source }) => source).sort())
}

/** What only follows from another blocker goes with that one, and so asks for nothing of its own. */
function rootsAmong(blockers: Finding[]): Finding[] {
  const roots = blockers.filter(
    ({ id, causes }) => !blockers.some((other) => other.id !== id && causes.includes(other.id)),
  )
  return roots.length > 0 ? roots : blockers
}

function removalsIn(moves: Move[]): number {
  return moves.filter(({ builds }) => builds.length === 0).length
}

/** Smaller sets are tried first, and of equals those that remove less, so the first that passes is the smallest. Null if there is none. */
async function smallest({ openWith, remediesOf }: Search): Promise<Move[] | null | 'too-many'> {
  const waiting: Move[][] = [[]]
  const seen = new Set<string>()
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const chosen = waiting.sort((a, b) => a.length - b.length || removalsIn(a) - removalsIn(b)).shift()
    if (!chosen) return null
    const choices = rootsAmong(await openWith(chosen))
      .map((finding) => remediesOf(finding, chosen))
      .sort((a, b) => a.length - b.length)
    const [narrowest] = choices
    if (!narrowest) return chosen
    const forced = choices.filter(({ length }) => length === 1).flat(2)
    for (const remedy of narrowest) {
      const next = distinct([...chosen, ...forced, ...remedy])
      if (!seen.has(keyOf(next))) waiting.push(next)
      seen.add(keyOf(next))
    }
  }
  return 'too-many'
}

/** Takes all that may help until it passes, as it does with `all`, and then leaves out each move that it can. */
async function irreducible({ openWith, remediesOf }: Search, all: Move[]): Promise<Move[]> {
  let chosen: Move[] = []
  for (let open = await openWith(chosen); open.length > 0; open = await openWith(chosen)) {
    const more = open.flatMap((finding) => remediesOf(finding, chosen).flat())
    chosen = more.length > 0 ? distinct([...chosen, ...more]) : all
  }
  for (let size = Infinity; chosen.length < size;) {
    size = chosen.length
    for (const move of chosen.toReversed()) {
      const rest = chosen.filter((each) => each !== move)
      if ((await openWith(rest)).length === 0) chosen = rest
    }
  }
  return chosen
}

/** Where no set clears every blocker, it gives the smallest that clears all but those that stay when everything moves. */
export async function companionsAmong(all: Move[], judge: BlockersWith): Promise<Companions> {
  const judged = new Map<string, Finding[]>()
  const blockersWith: BlockersWith = async (moves) => {
    const blockers = judged.get(keyOf(moves)) ?? (await judge(moves))
    judged.set(keyOf(moves), blockers)
    return blockers
  }
  const lasting = new Set((await blockersWith(all)).map(({ id }) => id))
  const remediesOf = (finding: Finding, chosen: Move[]): Move[][] => {
    const rest = all.filter((move) => !chosen.includes(move))
    const named = remediesFor(finding, rest)
    if (lasting.has(finding.id)) return isOfDrift(finding) ? [] : named
    // Something clears it, whether or not it says what.
    return named.length > 0 ? named : rest.map((move) => [move])
  }
  const clearable: Search = {
    openWith: async (moves) => (await blockersWith(moves)).filter(({ id }) => !lasting.has(id)),
    remediesOf,
  }
  const whole = await smallest({ openWith: blockersWith, remediesOf })
  const found = Array.isArray(whole) ? whole : await smallest(clearable)
  const moves = Array.isArray(found) ? found : await irreducible(clearable, all)
  return {
    moves: moves.toSorted((a, b) => compareText(a.source, b.source)),
    remaining: await blockersWith(moves),
    isSmallest: Array.isArray(found) && whole !== 'too-many',
  }
}
