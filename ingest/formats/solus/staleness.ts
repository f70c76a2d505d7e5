import { listed } from '@/lib/words'
import { PSPEC } from '@/lib/ecosystems/eopkg/pspec'
import type { FileList } from './file-list'
import type { Report } from './reports'

export interface VettedReport {
  /** Without its stale files. */
  report: Report
  /** The libraries, programs and GPU objects that the package can be taken to hold. */
  elfFiles: string[]
  stale: { path: string; cause: string } | null
}

/**
 * A report outlives its build where the packager commits only some files, or where the last shared library goes:
 * abi-wizard then writes nothing, and the old files stay. `files` is null where there is no pspec to trust.
 */
export function vetReport(report: Report, files: FileList | null): VettedReport {
  const { libs, symbols } = report
  const withSymbols = [...(symbols?.content.keys() ?? [])]
  const elfFiles = libs?.content ?? withSymbols
  const index = libs ?? symbols

  const absent = files?.lacks(elfFiles) ?? []
  if (index && absent.length > 0) {
    return {
      report: { libs: null, symbols: null, usedLibs: null, usedSymbols: null },
      elfFiles: without(elfFiles, absent),
      stale: { path: index.name, cause: `${index.name} lists ${listed(absent, 3)}, which ${PSPEC} does not have` },
    }
  }

  const extra = without(withSymbols, elfFiles)
  const missing = without(elfFiles, withSymbols)
  if (!libs || !symbols || extra.length + missing.length === 0) return { report, elfFiles, stale: null }
  if (missing.length === 0 && extra.every((name) => files?.pathOf(name))) {
    const cause = `${libs.name} lacks ${listed(extra, 3)}, which ${symbols.name} and ${PSPEC} have`
    return { report: { ...report, libs: null }, elfFiles: withSymbols.sort(), stale: { path: libs.name, cause } }
  }
  const faults = [
    extra.length > 0 && `has symbols of ${listed(extra, 3)}, which ${libs.name} does not list`,
    missing.length > 0 && `has no symbols of ${listed(missing, 3)}, which ${libs.name} lists`,
  ]
  return {
    report: { ...report, symbols: null },
    elfFiles,
    stale: { path: symbols.name, cause: `${symbols.name} ${faults.filter(Boolean).join(', and ')}` },
  }
}

function without(names: string[], others: string[]): string[] {
  const excluded = new Set(others)
  return names.filter((name) => !excluded.has(name))
}
