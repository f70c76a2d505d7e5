import { located } from '@/ingest/located'
import { filledLines, lineError, quoted } from '@/ingest/text/lines'
import { sortedDistinct } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import { documentLines, type Documents } from './documents'

export const ARCHITECTURES = [
  { name: 'x86_64', suffix: '', folder: 'usr/lib64' },
  { name: 'i386', suffix: '32', folder: 'usr/lib32' },
] as const
export type Architecture = (typeof ARCHITECTURES)[number]

export type SymbolsByFile = Map<string, Set<string>>

interface ReportFile<T> {
  name: string
  content: T
}

/** What abi-wizard wrote for one architecture. It leaves out a file that would be empty. */
export interface Report {
  libs: ReportFile<string[]> | null
  symbols: ReportFile<SymbolsByFile> | null
  usedLibs: ReportFile<string[]> | null
  usedSymbols: ReportFile<SymbolsByFile> | null
}

export async function readReport(documents: Documents, { suffix }: Architecture): Promise<Report> {
  return {
    libs: await readFile(documents, `abi_libs${suffix}`, parseNames),
    symbols: await readFile(documents, `abi_symbols${suffix}`, parseSymbols),
    usedLibs: await readFile(documents, `abi_used_libs${suffix}`, parseNames),
    usedSymbols: await readFile(documents, `abi_used_symbols${suffix}`, parseSymbols),
  }
}

async function readFile<T>(
  documents: Documents,
  plainName: string,
  parse: (lines: string[]) => T,
): Promise<ReportFile<T> | null> {
  const [found, twin] = [...documents].filter(([name]) => name === plainName || name === `${plainName}.gz`)
  if (twin) throw new InputError(`has both ${plainName} and ${plainName}.gz. Remove the one that is out of date`)
  if (!found) return null
  const [name, text] = found
  return { name, content: await located(name, async () => parse(documentLines(name, text))) }
}

function parseNames(lines: string[]): string[] {
  const names = filledLines(lines).map(({ number, text }) => {
    if (!/^[\w$./][^\s:,;"]*$/.test(text)) throw lineError(number, `expected one file name, found ${quoted(text)}`)
    return text
  })
  return sortedDistinct(names)
}

function parseSymbols(lines: string[]): SymbolsByFile {
  const symbols: SymbolsByFile = new Map()
  for (const { number, text } of filledLines(lines)) {
    const [, file, symbol] = /^([\w$./][^\s:]*):(\S+)$/.exec(text) ?? []
    if (!file || !symbol) throw lineError(number, `expected "library:symbol", found ${quoted(text)}`)
    symbols.set(file, (symbols.get(file) ?? new Set<string>()).add(symbol))
  }
  return symbols
}
