import type { Outcome } from './confined'
import { type Diagnostic, errorsIn } from './diagnostics'
import type { Language, Parser } from './parser'
import { isPlainPath } from '@/lib/facts/header-paths'
import { type Preprocessed, readPreprocessed } from './preprocessed'
import type { HeaderText, Sources } from './sources'

/** Headers that parsed together. */
export interface Unit extends Preprocessed {
  xml: string
  /** The macros whose probes in the XML hold their values. */
  integers: Set<string>
  language: Language
  /** The source that gives the XML without an error. */
  source: string
}

interface Runner {
  parser: Parser
  sources: Sources
  seconds: () => number
}

export interface Rejection {
  /** The first is the one to report. */
  errors: Diagnostic[]
  /** Why the parser was stopped, where it did not end by itself. */
  stopped: string | null
}

/** An enumerator of this name and a macro's holds the macro's value, as the compiler works it out. */
export const PROBE = 'rocm_health_macro_'
const MOST_STAND_INS = 16
/** An error can hide those of the probes after it. */
const PROBE_ROUNDS = 4

const NO_FILE = '/end'
/**
 * At the end of a unit, clang instantiates the body of each function template that was used, and castxml adds the
 * implicit members of each class. Neither bears on a layout, and for MIGraphX they take ten times as long as the
 * parsing. A fatal error prevents both, and castxml still writes what it has. The line before the error is valid only
 * at the top level, so it shows a brace that a header left open.
 */
const EARLY_END = `template <class> struct rocm_health_end; typedef ::rocm_health_end<int> rocm_health_end_t;;
#include "${NO_FILE}"
`

interface Compiled extends Pick<Outcome, 'output' | 'stopped'> {
  errors: Diagnostic[]
  /** Whether the output is there, and the compiler came to the end of the source at the top level. */
  isWhole: boolean
}

/**
 * Gives castxml's XML of a source. It is run to its end only where the early end leaves the result in doubt. An error
 * that `spoils` the XML spares the writing of it.
 */
async function compile(
  { parser, seconds }: Runner,
  language: Language,
  source: string,
  { flags = [], spoils }: { flags?: string[]; spoils?: (error: Diagnostic) => boolean },
): Promise<Compiled> {
  const isSpoiled = spoils && ((messages: string): boolean => errorsIn(messages).some(spoils))
  const run = async (text: string): Promise<Compiled> => {
    const options = ['--castxml-output=1', ...flags]
    const { output, stopped, messages } = await parser.run(language, options, text, seconds(), isSpoiled)
    return { output, stopped, errors: errorsIn(messages), isWhole: !stopped && output.endsWith('</CastXML>\n') }
  }
  if (language === 'c') return run(source)
  const early = await run(source + EARLY_END)
  const firstOwnLine = source.split('\n').length
  const errors = early.errors.filter(({ mainLine }) => (mainLine ?? 0) < firstOwnLine)
  const isWhole = early.isWhole && early.errors[errors.length]?.missing === NO_FILE
  return isWhole || errors.length > 0 || early.stopped ? { ...early, errors, isWhole } : run(source)
}

/** A pointer with a fixed value, such as `hipStreamPerThread`, is a constant like any other. 5 is the class of pointers. */
function asInteger(macro: string): string {
  return `__builtin_choose_expr(__builtin_classify_type((${macro})) == 5, (long)(${macro}), (${macro}))`
}

/**
 * Parses a unit again with lines of probes after it. A probe that the compiler refuses spoils no other. Null where the
 * run gave no XML.
 */
export async function parseWithProbes(
  runner: Runner,
  { language, source }: Unit,
  probes: string[],
): Promise<{ xml: string; refused: Set<number> } | null> {
  const text = `${source}${probes.join('\n')}\n`
  const { output, errors } = await compile(runner, language, text, { flags: ['-fno-access-control'] })
  const first = source.split('\n').length
  const refused = new Set(errors.map(({ mainLine }) => (mainLine ?? 0) - first))
  return output.endsWith('</CastXML>\n') ? { xml: output, refused } : null
}

/** Parses `entries` as one translation unit, in which line N includes the Nth. */
export async function parseUnit(runner: Runner, entries: HeaderText[], language: Language): Promise<Unit | Rejection> {
  const { parser, sources, seconds } = runner
  const main = entries.map((file) => parser.includeLine(file)).join('')
  const expanded = await parser.run(language, ['-E', '-dD'], main, seconds())
  if (!expanded.ok) {
    const errors = errorsIn(expanded.messages)
    const missing = errors.at(-1)?.missing
    const isNew = missing && isPlainPath(missing) && !parser.standIns.has(missing)
    if (!isNew || parser.standIns.size >= MOST_STAND_INS || !sources.canDoWithout(missing)) {
      return { errors, stopped: expanded.stopped }
    }
    parser.addStandIn(missing)
    return parseUnit(runner, entries, language)
  }

  const found = readPreprocessed(expanded.output, (path) => parser.originOf(path).own)
  const identity = (macro: string): string => `${language} ${macro} ${found.macros.get(macro)?.path}`
  const mayBeInteger = (macro: string): boolean => !parser.noIntegers.has(identity(macro))
  const sourceWith = (names: string[]): string =>
    main + names.map((name) => `enum { ${PROBE}${name} = ${asInteger(name)} };\n`).join('')
  const spoils = ({ mainLine }: Diagnostic): boolean => mainLine !== null && mainLine <= entries.length
  let macros = [...found.macros].flatMap(([name, macro]) => (macro.mayBeInteger && mayBeInteger(name) ? name : []))
  for (let round = 1; ; round++) {
    const { isWhole, output, errors, stopped } = await compile(runner, language, sourceWith(macros), { spoils })
    const inHeaders = errors.filter((error) => spoils(error) || (error.mainLine === null && macros.length === 0))
    if (stopped || inHeaders.length > 0) return { errors: inHeaders, stopped }
    const refused = errors.map(({ mainLine }) => macros[(mainLine ?? 0) - entries.length - 1])
    for (const name of refused) if (name) parser.noIntegers.add(identity(name))
    const integers = macros.filter(mayBeInteger)
    // A refused probe leaves the rest of the XML good, unless the compiler skipped others to get over it.
    if (isWhole && refused.every(Boolean) && (errors.length === 0 || hasProbes(output, integers)))
      return { ...found, xml: output, integers: new Set(integers), language, source: sourceWith(integers) }
    if (macros.length === 0) return { errors: [], stopped }
    macros = round < PROBE_ROUNDS ? integers : []
  }
}

function hasProbes(xml: string, macros: string[]): boolean {
  const found = new Set(xml.match(new RegExp(`${PROBE}\\w+`, 'g')))
  return macros.every((name) => found.has(PROBE + name))
}
