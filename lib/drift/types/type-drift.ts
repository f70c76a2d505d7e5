import { InputError } from '../../errors'
import type { Export } from '../../facts'
import { isSameList } from '../../memo'
import { apiOf, isMentioned, type LibraryApi } from '../../release/headers/library-api'
import { declaresSymbol, sharedSymbols } from '../../release/headers/symbols'
import { noiseKind } from '../../release/noise'
import { derivedAgainst, type Pair, type Sides } from '../pair'
import type { TypeChange } from './change'
import { compareTypes } from './compare'
import { dwarfDrift, identityOf, type DwarfChange } from './dwarf-drift'

/** A change without `evidence` is one that headers show. */
export type TypeDrift = TypeChange & Partial<DwarfChange>

/**
 * What changed in the types and signatures that a library's exports reach, breaks first. Null unless both sides have
 * its headers, or both its DWARF. Where both speak of one type, the headers decide.
 */
export function typeDrift(sides: Sides, pair: Pair): TypeDrift[] | null {
  const declared = headerDrift(sides, pair).changes
  const dwarf = dwarfDrift(sides, pair)
  if (!dwarf) return declared
  const judged = new Set(declared?.map(identityOf))
  const added = dwarf.changes.filter((change) => !judged.has(identityOf(change)))
  return [...(declared ?? []), ...added].sort((a, b) => Number(b.breaks) - Number(a.breaks))
}

export interface HeaderDrift {
  /** Null where they could not be compared. */
  changes: TypeChange[] | null
  /** Why not, where both sides have headers. */
  failure: string | null
  /** The exports that the baseline's headers declare or name, and that one side has no declaration for. */
  undescribed: string[]
}

function isSameApi(a: LibraryApi, b: LibraryApi): boolean {
  const keysOf = ({ packages }: LibraryApi): unknown[] =>
    packages.map(({ api }) => `${api?.types.hash} ${api?.declarations.hash}`)
  return isSameList(keysOf(a), keysOf(b))
}

export const headerDrift = derivedAgainst(({ before: older, after: newer }, { before, after }: Pair): HeaderDrift => {
  const oldApi = apiOf(older, before)
  const newApi = apiOf(newer, after)
  const uncompared = { changes: null, failure: null, undescribed: [] }
  if (oldApi.packages.length === 0 || newApi.packages.length === 0) return uncompared
  const noiseOf = (symbol: Export): unknown[] => [older, newer].map(({ policy }) => noiseKind(policy, before, symbol))
  const exported = before.file.exports.items().filter((symbol) => !noiseOf(symbol).includes('private'))
  const symbols = sharedSymbols(exported, after.file.exports.items())
  const noise = new Set(exported.filter((symbol) => noiseOf(symbol).some(Boolean)).map(({ name }) => name))
  const isUndescribed = (name: string): boolean =>
    declaresSymbol(oldApi.declarations, name) ? !declaresSymbol(newApi.declarations, name) : isMentioned(oldApi, name)
  try {
    return {
      changes: isSameApi(oldApi, newApi) ? [] : compareTypes(oldApi.declarations, newApi.declarations, symbols),
      failure: null,
      undescribed: symbols.filter((name) => !noise.has(name) && isUndescribed(name)),
    }
  } catch (error) {
    if (error instanceof InputError) return { ...uncompared, failure: error.message }
    throw error
  }
})
