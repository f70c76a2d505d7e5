import { inert, inertDocument, joinLines } from './escape'

export const EXIT = { ready: 0, blocked: 1, error: 2, unknown: 3 } as const

/** A string is always one line, whatever a package has put into it. */
type Lines = string | string[]

export function print(lines: Lines): void {
  process.stdout.write(`${joinLines([lines].flat())}\n`)
}

/** Prints text in a format that escapes its own values, and gives the error if it could not be written. */
export function printDocument(text: string): Promise<Error | null | undefined> {
  return new Promise((resolve) => process.stdout.write(`${inertDocument(text)}\n`, resolve))
}

export async function printJson(value: unknown): Promise<void> {
  await printDocument(JSON.stringify(value, null, 2))
}

const CLEAR_LINE = '\r\x1b[K'
const QUIET_MS = process.stderr.isTTY ? 100 : 2_000
let shownAt = Date.now()

export function log(lines: Lines): void {
  process.stderr.write(`${process.stderr.isTTY ? CLEAR_LINE : ''}${joinLines([lines].flat())}\n`)
}

/** One line that rewrites itself on a terminal, and a line every two seconds in a log. Quick work shows nothing. */
export function progress(message: string): void {
  if (Date.now() - shownAt < QUIET_MS) return
  shownAt = Date.now()
  if (!process.stderr.isTTY) return log(message)
  process.stderr.write(`${CLEAR_LINE}${inert(message).slice(0, process.stderr.columns - 1)}`)
}

export function endProgress(): void {
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE)
}

export function table(cells: string[][], indent: string = ''): string[] {
  const rows = cells.map((row) => row.map(inert))
  const width = (column: number): number => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0)
  const widths = (rows[0] ?? []).map((_, column) => width(column))
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')
  return rows.map((row) => indent + line(row).trimEnd())
}
