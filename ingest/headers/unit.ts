import { once } from '@/lib/collections'
import type { Outcome } from './confined'
import { type Diagnostic, errorsIn } from './diagnostics'
import type { Language, Parser } from './parser'
import { isPlainPath } from '@/lib/facts/header-paths'
import { type Preprocessed, readPreprocessed } from './preprocessed'
import type { HeaderText, Sources } from './sources'
import { type Statement, statementsIn } from './statements'

/** Headers that parsed together. */
export interface Unit extends Preprocessed {
  xml: string
  statements: Statement[]
  language: Language
  /** The source that gave the XML. */
  source: string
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

interface Compiled extends Pick<Outcome, 'ok' | 'output' | 'stopped'> {
  errors: Diagnostic[]
}

/** Gives castxml's XML of a source. It is run to its end only where the early end leaves the result in doubt. */
async function compile(
  parser: Parser,
  language: Language,
  source: string,
  seconds: () => number,
  flags: string[] = [],
): Promise<Compiled> {
  const run = async (text: string): Promise<Compiled> => {
    const outcome = await parser.run(language, ['--castxml-output=1', ...flags], text, seconds())
    return { ...outcome, errors: errorsIn(outcome.messages) }
  }
  if (language === 'c') return run(source)
  const early = await run(source + EARLY_END)
  const firstOwnLine = source.split('\n').length
  const errors = early.errors.filter(({ mainLine }) => (mainLine ?? 0) < firstOwnLine)
  if (errors.length > 0 || early.stopped) return { ...early, errors }
  const isWhole = early.errors[0]?.missing === NO_FILE && early.output.endsWith('</CastXML>\n')
  return isWhole ? { ...early, ok: true, errors } : run(source)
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
  { parser, seconds }: { parser: Parser; seconds: () => number },
  { language, source }: Unit,
  probes: string[],
): Promise<{ xml: string; refused: Set<number> } | null> {
  const text = `${source}${probes.join('\n')}\n`
  const { output, errors } = await compile(parser, language, text, seconds, ['-fno-access-control'])
  const first = source.split('\n').length
  const refused = new Set(errors.map(({ mainLine }) => (mainLine ?? 0) - first))
  return output.endsWith('</CastXML>\n') ? { xml: output, refused } : null
}

/** Parses `entries` as one translation unit, in which line N includes the Nth. */
export async function parseUnit(
  { parser, sources, seconds }: { parser: Parser; sources: Sources; seconds: () => number },
  entries: HeaderText[],
  language: Language,
): Promise<Unit | Rejection> {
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
    return parseUnit({ parser, sources, seconds }, entries, language)
  }

  const found = readPreprocessed(expanded.output, (path) => parser.originOf(path).own)
  const readStatements = once(() => statementsIn(found.code))
  const identity = (macro: string): string => `${language} ${macro} ${found.macros.get(macro)?.path}`
  let macros = [...found.macros].flatMap(([name, { mayBeInteger }]) =>
    mayBeInteger && !parser.noIntegers.has(identity(name)) ? name : [],
  )
  for (let round = 1; ; round++) {
    const probes = macros.map((name) => `enum { ${PROBE}${name} = ${asInteger(name)} };\n`).join('')
    const compiling = compile(parser, language, main + probes, seconds)
    // Reading the text takes about as long as the compiler, so the two go side by side.
    const statements = readStatements()
    const { ok, output, errors, stopped } = await compiling
    if (ok) return { ...found, statements, xml: output, language, source: main + probes }
    const inHeaders = errors.filter(({ mainLine }) => (mainLine === null ? !probes : mainLine <= entries.length))
    if (stopped || inHeaders.length > 0 || macros.length === 0) return { errors: inHeaders, stopped }
    const refused = new Set(errors.map(({ mainLine }) => (mainLine ?? 0) - entries.length - 1))
    for (const name of macros.filter((_, at) => refused.has(at))) parser.noIntegers.add(identity(name))
    macros = round < PROBE_ROUNDS ? macros.filter((_, at) => !refused.has(at)) : []
  }
}
