import { filledLines, lineError, quoted, type Line } from '@/ingest/text/lines'
import type { Tags } from './architectures'

/** A line of deb-src-symbols(5) that bears on the ABI. */
export type Entry = { line: number } & (
  | { kind: 'library'; soname: string; package: string }
  | { kind: 'include'; file: string; tags: Tags }
  | { kind: 'symbol'; text: string; tags: Tags }
)

export const LIBRARY_LINE = /^([^\s@(#|*]+)\s+(#PACKAGE#|[a-z0-9][a-z0-9+.-]+)(?=$|[\s,:(])/
export const INCLUDE_LINE = /^(?:\(([^)]*)\))?#include\s+"([^"]+)"/
/** Comments, `#MISSING:` symbols, alternative dependencies and fields. */
const NO_ABI = /^(#|\||\*\s*[\w-]+:)/
/** Tags, a name, the version that brought it, and the number of a dependency. Only a tagged name can be quoted. */
const SYMBOL_LINE = /^(?:\(([^)]*)\)(?:"([^"]*)"|'([^']*)')?)?(\S*)\s+\d\S*(?:\s+\d+)?$/

export function parseEntries(lines: string[]): Entry[] {
  return filledLines(lines).flatMap((line) => parseEntry(line) ?? [])
}

function parseEntry({ number: line, text }: Line): Entry | null {
  const [, includeTags, file] = INCLUDE_LINE.exec(text) ?? []
  if (file) return { line, kind: 'include', file, tags: parseTags(includeTags) }
  if (NO_ABI.test(text)) return null
  const [, soname, name] = LIBRARY_LINE.exec(text) ?? []
  if (soname?.includes('.so') && name) return { line, kind: 'library', soname, package: name }
  const [isSymbol, tags, doubleQuoted, singleQuoted, rest] = SYMBOL_LINE.exec(text) ?? []
  if (!isSymbol) {
    throw lineError(line, `expected "soname package" or "symbol@version package-version", found ${quoted(text)}`)
  }
  return { line, kind: 'symbol', text: (doubleQuoted ?? singleQuoted ?? '') + rest, tags: parseTags(tags) }
}

function parseTags(text = ''): Tags {
  const pairs = text.split('|').map((tag) => tag.split('='))
  return new Map(pairs.map(([name = '', value = '']) => [name, value]))
}
