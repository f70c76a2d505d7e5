import type { Export } from '../../facts'
import type { Policy } from '../../policy'
import type { Member } from '../../release/binaries'
import { noiseKind, type NoiseKind } from '../../release/noise'
import type { Stack } from '../../release/stack'
import {
  cxxExportsByBaseName,
  exportBaseName,
  exportsByName,
  isCxx,
  isData,
  isWeak,
  membersExporting,
} from '../../release/symbols'

export interface ExportChange {
  change: 'added' | 'removed' | 'changed'
  /** As the newer side has it, unless it was removed. */
  symbol: Export
  /** For a changed symbol, as the older side had it. */
  before: Export | null
  noise: NoiseKind | null
}

export interface Side {
  member: Member
  policy: Policy
}

/** The export of `other` that serves the programs that bound to `symbol`, or that `symbol` now serves. */
function counterpart(symbol: Export, other: Member, versioned: boolean, isOlder: boolean): Export | undefined {
  const named = exportsByName(other.file.exports).get(symbol.name)
  if (!named) return isCxx(symbol) ? sameInOtherSpelling(symbol, other) : undefined
  if (!versioned) return named.find((each) => each.isDefault) ?? named[0]
  return (
    named.find((each) => each.version === symbol.version) ??
    // Gaining a default version breaks no program, and nor does a hidden one that is the library's first.
    named.find((each) =>
      isOlder
        ? symbol.version === null && (each.isDefault || each.version === other.file.symbolVersions[0])
        : each.version === null && symbol.isDefault,
    )
  )
}

/** A mangled name and C++ source text can be compared by base name only. */
function sameInOtherSpelling(symbol: Export, other: Member): Export | undefined {
  if (!symbol.demangled && other.build.evidence === 'measured') return undefined
  return cxxExportsByBaseName(other.file.exports)
    .get(exportBaseName(symbol))
    ?.find((each) => each.demangled !== symbol.demangled)
}

/** A report without weak symbols would not list this one, so its absence there says nothing. */
function invisibleTo(symbol: Export, other: Member): boolean {
  if (other.file.knows.weakSymbols) return false
  return isWeak(symbol) || (symbol.binding === null && isCxx(symbol))
}

function differs(before: Export, after: Export, versioned: boolean): boolean {
  const known = <T>(a: T | null, b: T | null): boolean => a !== null && b !== null && a !== b
  return (
    known(before.type, after.type) ||
    (isData(after) && known(before.size, after.size)) ||
    (versioned && before.version !== after.version)
  )
}

/** Compares two libraries' exports on what both can know. Null if either side's exports are unknown. */
export function exportDrift(older: Side, newer: Side): ExportChange[] | null {
  const before = older.member.file
  const after = newer.member.file
  if (!before.knows.exports || !after.knows.exports) return null
  if (before.exports.count === after.exports.count && before.exports.hash === after.exports.hash) return []
  const versioned = before.knows.symbolVersions && after.knows.symbolVersions
  const changes: ExportChange[] = []
  for (const symbol of before.exports.items()) {
    const kept = counterpart(symbol, newer.member, versioned, true)
    if (kept ? !differs(symbol, kept, versioned) : invisibleTo(symbol, newer.member)) continue
    const noise = noiseKind(older.policy, older.member, symbol) ?? noiseKind(newer.policy, older.member, symbol)
    changes.push(
      kept
        ? { change: 'changed', symbol: kept, before: symbol, noise }
        : { change: 'removed', symbol, before: null, noise },
    )
  }
  for (const symbol of after.exports.items()) {
    if (counterpart(symbol, older.member, versioned, false) || invisibleTo(symbol, older.member)) continue
    changes.push({ change: 'added', symbol, before: null, noise: noiseKind(newer.policy, newer.member, symbol) })
  }
  return changes
}

/** Every export of a library that only one side has. Null if they are unknown. */
export function wholeExports(stack: Stack, member: Member, change: 'added' | 'removed'): ExportChange[] | null {
  if (!member.file.knows.exports) return null
  return member.file.exports
    .items()
    .map((symbol) => ({ change, symbol, before: null, noise: noiseKind(stack.policy, member, symbol) }))
}

/**
 * The library of the newer release that has a removed export now, other than the one that it left.
 * A program finds it there only if it loads that library.
 */
export function newHomeOf({ change, symbol, noise }: ExportChange, left: Member, after: Stack): Member | undefined {
  if (change !== 'removed' || noise) return undefined
  return membersExporting(after, symbol.name).find(
    ({ file, stem }) => stem !== left.stem && file.architecture === left.file.architecture,
  )
}
