import { isUtf8 } from 'node:buffer'
import { readFile, stat } from 'node:fs/promises'
import { stripVTControlCharacters } from 'node:util'
import { checkLimit, LIMITS } from '@/ingest/limits'
import { InputError } from '@/lib/errors'

export function lineError(line: number, cause: string): InputError {
  return new InputError(`line ${line}: ${cause}`)
}

/** A piece of the input, short enough for a message and without control characters. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 100 ? `${text.slice(0, 100)}…` : text)
}

export async function readBounded(path: string): Promise<Buffer> {
  checkLimit('textBytes', (await stat(path)).size)
  return readFile(path)
}

/** Lines without their ends and trailing spaces. Blank lines stay, so that an index gives the line's number. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r\n?|\n/, LIMITS.textLines + 1)
  checkLimit('textLines', lines.length)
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
  if (!isUtf8(bytes) || bytes.includes(0)) throw new InputError('this is not UTF-8 text. Save the file as UTF-8')
  return looseLines(bytes)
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
