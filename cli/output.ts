import { once } from 'node:events'

export const EXIT = { ready: 0, blocked: 1, error: 2, unknown: 3 } as const

/** Text from packages must not steer the terminal. */
function inert(text: string): string {
  return text.replaceAll(/[^\P{Cc}\n\t]/gu, '\ufffd')
}

export function print(text: string): void {
  process.stdout.write(`${inert(text)}\n`)
}

export async function printJson(value: unknown): Promise<void> {
  if (!process.stdout.write(`${JSON.stringify(value, null, 2)}\n`)) await once(process.stdout, 'drain')
}

const CLEAR_LINE = '\r\x1b[K'
const QUIET_MS = process.stderr.isTTY ? 100 : 2_000
let shownAt = Date.now()

export function log(text: string): void {
  process.stderr.write(`${process.stderr.isTTY ? CLEAR_LINE : ''}${inert(text)}\n`)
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

export function table(rows: string[][], indent: string = ''): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0))
  const widths = (rows[0] ?? []).map((_, column) => width(column))
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')
  return rows.map((row) => indent + line(row).trimEnd()).join('\n')
}
