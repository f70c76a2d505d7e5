import { readFile, stat } from 'node:fs/promises'
import { stripVTControlCharacters } from 'node:util'
import { InputError } from '@/lib/errors'

/** The largest real text is rocBLAS's Solus report: 68 MB in 132,000 lines. */
export const MAX_TEXT_BYTES = 256 * 2 ** 20
const MAX_LINES = 4_000_000

export function tooMuchText(): InputError {
  return new InputError(`holds more than the limit of ${MAX_TEXT_BYTES / 2 ** 20} MiB of text`)
}

export function lineError(line: number, cause: string): InputError {
  return new InputError(`line ${line}: ${cause}`)
}

/** A piece of the input, short enough for a message and without control characters. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 100 ? `${text.slice(0, 100)}…` : text)
}

export async function readBounded(path: string): Promise<Buffer> {
  if ((await stat(path)).size > MAX_TEXT_BYTES) throw tooMuchText()
  return readFile(path)
}

/** Lines without their ends and trailing spaces. Blank lines stay, so that an index gives the line's number. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r\n?|\n/, MAX_LINES + 1)
  if (lines.length > MAX_LINES) throw new InputError(`has more than the limit of ${MAX_LINES} lines`)
  return lines.map((line) => line.trimEnd())
}

/**
 * For a first look at a file, and for logs, where a stray byte is no fault.
 * Diffs come with a terminal's colours, or with no-break spaces from a review page.
 */
export function looseLines(bytes: Uint8Array): string[] {
  return splitLines(stripVTControlCharacters(new TextDecoder().decode(bytes)).replaceAll('\u00A0', ' '))
}

export async function readLooseLines(path: string): Promise<string[]> {
  return looseLines(await readBounded(path))
}

export function textLines(bytes: Uint8Array): string[] {
  const lines = looseLines(bytes)
  const bad = lines.findIndex((line) => line.includes('\uFFFD') || line.includes('\0'))
  if (bad >= 0) throw lineError(bad + 1, 'this is not UTF-8 text. Save the file as UTF-8')
  return lines
}

export async function readLines(path: string): Promise<string[]> {
  return textLines(await readBounded(path))
}

export interface Line {
  number: number
  text: string
}

/** The lines that hold something, without their indentation. */
export function filledLines(lines: string[]): Line[] {
  return lines.flatMap((text, index) => (text ? [{ number: index + 1, text: text.trimStart() }] : []))
}

/** The lines at the start of a file, or none if it is binary, as an archive that holds text is. */
export function headLines(head: Buffer): string[] {
  return head.includes(0) ? [] : looseLines(head).filter(Boolean)
}
