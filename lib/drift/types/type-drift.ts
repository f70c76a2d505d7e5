import { oncePer } from '../../collections'
import { InputError } from '../../errors'
import type { Export } from '../../facts'
import { dwarfDrift, identityOf, type DwarfChange } from './dwarf-drift'
import { apiOf, isMentioned } from '../../release/headers/library-api'
import { noiseKind } from '../../release/noise'
import type { Member, Stack } from '../../release/stack'
import { declaresSymbol, sharedSymbols } from '../../release/headers/symbols'
import type { TypeChange } from './change'
import { compareTypes } from './compare'

/** A change without `evidence` is one that headers show. */
export type TypeDrift = TypeChange & Partial<DwarfChange>

/**
 * What changed in the types and signatures that a library's exports reach, breaks first. Null unless both sides have
 * its headers, or both its DWARF. Where both speak of one type, the headers decide.
 */
export function typeDrift(older: Stack, before: Member, newer: Stack, after: Member): TypeDrift[] | null {
  const declared = headerDrift(older, before, newer, after).changes
  const dwarf = dwarfDrift(older, before, newer, after)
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

const remembered = oncePer<Member, WeakMap<Member, HeaderDrift>>(() => new WeakMap())

export function headerDrift(older: Stack, before: Member, newer: Stack, after: Member): HeaderDrift {
  const drift = remembered(before).get(after) ?? compared(older, before, newer, after)
  remembered(before).set(after, drift)
  return drift
}

function compared(older: Stack, before: Member, newer: Stack, after: Member): HeaderDrift {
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
      changes: compareTypes(oldApi.declarations, newApi.declarations, symbols),
      failure: null,
      undescribed: symbols.filter((name) => !noise.has(name) && isUndescribed(name)),
    }
  } catch (error) {
    if (error instanceof InputError) return { ...uncompared, failure: error.message }
    throw error
  }
}
