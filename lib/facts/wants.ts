// A failure to read types is stored as a sentence. These sentences say that the input is not at fault, and that a later
// reading can do better. Stored data holds them, so a reworded one needs a pattern beside the old.
import type { Api, Build, DebugTypes } from './schema'

/** What a reading had to do without: a working program, or the text of a package's headers. */
export type Want = { tool: string } | { textOf: string }

const TOOLS: [RegExp, string][] = [
  [/^castxml was not found\./, 'castxml'],
  [/^castxml does not run with this g\+\+\./, 'castxml with g++'],
  [/^castxml needs g\+\+|^The headers of libc and libstdc\+\+ are not installed\./, 'g++'],
  [/^The parser (crashed|ran out of time|failed and gave no reason)/, 'castxml'],
  [/^abidw (was not found|crashed|ran out of time|could not read it)/, 'abidw'],
]
const NO_TEXT = /^The text of the headers of (.+) is not stored\.$/s

export function noTextOf({ name, version }: Build): string {
  return `The text of the headers of ${`${name} ${version}`.trim()} is not stored.`
}

export function wantIn(failure: string | null): Want | null {
  const tool = TOOLS.find(([pattern]) => pattern.test(failure ?? ''))?.[1]
  const textOf = NO_TEXT.exec(failure ?? '')?.[1]
  return tool ? { tool } : textOf ? { textOf } : null
}

export const BEYOND_PARSER =
  'This castxml is too old for it. Install a newer one with `micromamba install -c conda-forge castxml`.'

/** Whether a header uses what only later compilers know. That is no fault of the header's. */
export function isBeyondParser(error: string): boolean {
  return error.endsWith(BEYOND_PARSER)
}

export function isWanting(api: Pick<Api, 'failures'>): boolean {
  return api.failures.some(({ error }) => wantIn(error))
}

/** The file that a compiler's error says is found nowhere. */
export function missingInclude(error: string): string | undefined {
  return /'([^']+)' file not found/.exec(error)?.[1]
}

/** Why some of a build's DWARF waits for abidw, or null if none does. */
export function abidwFault({ debug }: { debug: DebugTypes[] }): 'absent' | 'failed' | null {
  if (debug.some(({ awaitsAbidw }) => awaitsAbidw)) return 'absent'
  return debug.some(({ failure }) => wantIn(failure)) ? 'failed' : null
}
