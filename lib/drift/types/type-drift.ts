import { compareText, distinct, oncePerAll, sum } from '../../collections'
import { includeName, isForTools, isInternal } from '../../facts/header-paths'
import { ELSEWHERE } from '../../facts/mentions'
import type { Member } from '../../release/binaries'
import { membersFitting } from '../../release/headers/header-packages'
import { isDetailed } from '../../release/headers/scope'
import { exportsByName } from '../../release/symbols'
import { InputError } from '../../errors'
import type { Export } from '../../facts'
import { isSameList } from '../../memo'
import { apiOf, isMentioned, mentions, type LibraryApi } from '../../release/headers/library-api'
import { declaresSymbol, sharedSymbols } from '../../release/headers/symbols'
import { noiseKind } from '../../release/noise'
import { derivedAgainst, type Pair, type Sides } from '../pair'
import type { Setting } from './audience'
import { type TypeChange, weightOf } from './change'
import { compareTypes } from './compare'
import { IncludeDrift } from './includes'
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
  return [...(declared ?? []), ...added].sort((a, b) => weightOf(b) - weightOf(a))
}

export interface HeaderDrift {
  /** Null where they could not be compared. */
  changes: TypeChange[] | null
  /** Why not, where both sides have headers. */
  failure: string | null
  /** The exports that the baseline's headers declare or name, and that one side has no declaration for. */
  undescribed: string[]
  /** One side's facts are of an older reader, so only the types that exports reach were compared. */
  isShallow?: boolean
  /** Inline functions and macros whose code changed. */
  rewritten?: string[]
  /** Headers of others that a public one no longer includes. */
  droppedIncludes?: string[]
}

function isSameApi(a: LibraryApi, b: LibraryApi): boolean {
  const keysOf = ({ packages }: LibraryApi): unknown[] =>
    packages.map(({ api }) => `${api?.types.hash} ${api?.declarations.hash}`)
  return isSameList(keysOf(a), keysOf(b))
}

function hasSameHeaders(a: LibraryApi, b: LibraryApi): boolean {
  return isSameList(
    ...([a, b].map(({ packages }) => packages.map(({ headers }) => headers.hash)) as [string[], string[]]),
  )
}

function settingOf({ before: older, after: newer }: Sides, pair: Pair, includes: IncludeDrift | null): Setting {
  const oldApi = apiOf(older, pair.before)
  const newApi = apiOf(newer, pair.after)
  const siblings = distinct(oldApi.packages.flatMap((build) => membersFitting(older, build))).filter(
    ({ stem, component }) => stem !== pair.before.stem && component === pair.before.component,
  )
  const exportedBy = ({ file }: Member, symbol: string): boolean => exportsByName(file.exports).has(symbol)
  const share = ({ file }: Member): number =>
    sum(file.exports.names(), (name) => Number(declaresSymbol(oldApi.declarations, name)))
  const failed = new Set(newApi.failures.map(({ header }) => header))
  const headers = new Set(newApi.packages.flatMap((build) => build.headers.names().map(includeName)))
  const declaring = new Set(newApi.declarations.map(({ header }) => header))
  return {
    exports: (symbol) => exportedBy(pair.before, symbol),
    isSiblings: (symbol) => siblings.some((each) => exportedBy(each, symbol)),
    isMain: siblings.every(
      (each) => (share(each) - share(pair.before) || compareText(pair.before.stem, each.stem)) < 0,
    ),
    // What a header that failed would have included is unread too, and older facts may lack a header for tools.
    isRead: (header) =>
      headers.has(header) &&
      !failed.has(header) &&
      ((failed.size === 0 && !isForTools(header)) || declaring.has(header)),
    isElsewhere: (name) => mentions(newApi, name + ELSEWHERE),
    cutOff: (old, now) => includes?.cutOff(old, now),
    hasNewSoname: !pair.sameSoname,
  }
}

function rewrittenCode(before: LibraryApi, after: LibraryApi): string[] {
  const codes = new Map(after.declarations.flatMap((each) => (each.kind === 'source' ? [[each.name, each.code]] : [])))
  return before.declarations.flatMap((each) =>
    each.kind === 'source' &&
    each.own &&
    each.code &&
    (codes.get(each.name) ?? each.code) !== each.code &&
    !isInternal(each.header)
      ? each.name
      : [],
  )
}

/** A migration judges many releases that hold the same new library, and none of which is a change of another. */
const compared = oncePerAll<TypeChange[]>()

export const headerDrift = derivedAgainst((sides, pair: Pair): HeaderDrift => {
  const { before: older, after: newer } = sides
  const { before, after } = pair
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
  const losesWeak = (pair.exports() ?? []).some(({ change, noise }) => change === 'removed' && noise === 'weak-cxx')
  const includes = hasSameHeaders(oldApi, newApi) ? null : new IncludeDrift(oldApi, newApi)
  const isSame = isSameApi(oldApi, newApi) && !includes?.hasLost()
  try {
    return {
      changes: isSame
        ? []
        : compared([older, before.file, after.file, newApi, newer.policy], () =>
            compareTypes(oldApi.declarations, newApi.declarations, symbols, settingOf(sides, pair, includes)),
          ),
      isShallow:
        (!hasSameHeaders(oldApi, newApi) || losesWeak) &&
        ![oldApi, newApi].every(({ declarations }) => isDetailed(declarations)),
      rewritten: isSame || !pair.sameSoname ? [] : rewrittenCode(oldApi, newApi),
      droppedIncludes: includes?.dropped(),
      failure: null,
      undescribed: symbols.filter((name) => !noise.has(name) && isUndescribed(name)),
    }
  } catch (error) {
    if (error instanceof InputError) return { ...uncompared, failure: error.message }
    throw error
  }
})
