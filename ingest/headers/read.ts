import { compareText, sortedDistinct } from '@/lib/collections'
import type { HeaderFacts, HeaderFailure } from '@/lib/facts/declarations'
import { BEYOND_PARSER } from '@/lib/facts/wants'
import { Declarations } from './declarations'
import { type Diagnostic, needsGpuCompiler, needsNewerCompiler } from './diagnostics'
import { COMMENT_OR_STRING } from './directives'
import { type Language, Parser } from './parser'
import { includeName, isForTools, isPlainPath } from '@/lib/facts/header-paths'
import { type HeaderFile, type HeaderText, Sources } from './sources'
import { findToolchain } from './toolchain'
import { parseUnit, parseWithProbes, type Rejection, type Unit } from './unit'

export interface HeaderReading extends HeaderFacts {
  /** False where a missing program or a limit had a say, so that another try may give more. */
  cacheable: boolean
  /** The paths of other packages' headers that the compiler opened. */
  included: string[]
  /** The templates whose instances programs take from the library. */
  leftToLibrary: string[]
}

/** Of processor time, for all of a package's headers. One run of the parser may take a third of it. */
const SECONDS = 90
/** Fewer headers than this are each given a run of their own. */
const MANY = 3
const SECOND_TRIES = 6
const CXX20 =
  /\b(concept|requires|char8_t|consteval|constinit|co_await)\b|<=>|<(span|concepts|ranges|bit|compare|numbers)>/

/** Reads what a package's headers declare. `others` are the headers of its release that they can reach. */
export async function readDeclarations(
  own: readonly HeaderFile[],
  others: readonly HeaderFile[],
  architecture: string,
  seconds: number = SECONDS,
): Promise<HeaderReading> {
  const sources = new Sources(own, others)
  const refused = own
    .filter(({ path }) => !isPlainPath(path))
    .map(({ path }) => ({ header: JSON.stringify(path).slice(1, -1), error: 'The path cannot be included.' }))
  const toolchain = await findToolchain(architecture)
  if (typeof toolchain === 'string') {
    const failures = sources.own.map(({ path }) => ({ header: includeName(path), error: toolchain }))
    return {
      declarations: [],
      failures,
      skipped: [],
      missingIncludes: [],
      included: [],
      leftToLibrary: [],
      cacheable: false,
    }
  }
  const parser = new Parser(toolchain, sources)
  try {
    return await new Reading(parser, sources, seconds).read(refused)
  } finally {
    parser.close()
  }
}

/** Parses headers together where it can, and alone where it must. */
class Reading {
  private readonly declarations = new Declarations()
  private readonly parsed = new Set<HeaderText>()
  private readonly errors = new Map<HeaderText, string>()
  /** The first error of each file that was parsed by itself. */
  private readonly faults = new Map<HeaderText, string | undefined>()
  private readonly entries: HeaderText[]
  private readonly included = new Set<string>()
  private readonly missing = new Set<string>()
  private largestBatch: HeaderText[] = []
  private cacheable = true

  constructor(
    readonly parser: Parser,
    readonly sources: Sources,
    private readonly allowed: number,
  ) {
    this.entries = sources.entries()
  }

  readonly seconds = (): number => Math.max(0.001, Math.min(this.allowed / 3, this.allowed - this.parser.spent))

  async read(refused: HeaderFailure[]): Promise<HeaderReading> {
    for (let open = this.entries; open.length > 0; open = open.filter((file) => this.isOpen(file))) {
      // A header may be valid only inside another, so it waits for all that may include it.
      const included = new Set(open.flatMap((file) => this.sources.includes(file)))
      const outermost = open.filter((file) => !included.has(file))
      await this.settle(outermost.length > 0 ? outermost : open.slice(0, 1))
    }
    await this.tryAfterTheOthers()
    const failed = this.failed()
    const failures = [...failed].map(([{ path }, error]) => ({ header: includeName(path), error }))
    const skipped = this.sources.own.filter((file) => !this.parsed.has(file) && !failed.has(file))
    return {
      declarations: this.declarations.sorted(this.sources.own),
      leftToLibrary: sortedDistinct(this.declarations.leftToLibrary),
      failures: [...refused, ...failures].sort((a, b) => compareText(a.header, b.header)),
      skipped: sortedDistinct(skipped.map(({ path }) => includeName(path))),
      missingIncludes: sortedDistinct(this.missing),
      included: sortedDistinct(this.included),
      cacheable: this.cacheable,
    }
  }

  /** A header may rely on its user to include the package's main one first, as hip_gl_interop.h does. */
  private async tryAfterTheOthers(): Promise<void> {
    const { largestBatch } = this
    let files = largestBatch.length > 0 && this.cacheable ? [...this.failed().keys()] : []
    // A table for tools names the types of all the others, and of what only the other headers for tools include.
    const forTools = ({ path }: HeaderText): boolean => isForTools(path)
    const tables = files.filter(forTools)
    const records = tables.length > 0 ? this.entries.filter((file) => forTools(file) && this.parsed.has(file)) : []
    files = [...files.filter((file) => !forTools(file)), ...records, ...tables]
    for (let tries = 0; files.length > 0 && tries < SECOND_TRIES; tries++) {
      const result = await parseUnit(this, [...largestBatch, ...files], 'c++')
      if ('xml' in result) return this.keep(files, result)
      if (result.errors.length === 0 && result.stopped) return this.giveUp(files, result.stopped)
      const blamed = result.errors.map(({ mainLine }) => files[(mainLine ?? 0) - largestBatch.length - 1])
      // A later header's error may follow from an earlier one's, unless it is the error that it had by itself.
      const hopeless = blamed.filter((file, at) => file && this.faults.get(file) === result.errors[at]?.text)
      files = files.filter((file, _, [first]) => file !== (blamed[0] ?? first) && !hopeless.includes(file))
    }
  }

  /** It is no failure for a header to be valid only as part of another, or only for a GPU compiler. */
  private failed(): Map<HeaderText, string> {
    const parts = new Set([...this.parsed].flatMap((file) => this.sources.includes(file)))
    return new Map(
      [...this.errors].filter(
        ([file, error]) => !this.parsed.has(file) && !parts.has(file) && !needsGpuCompiler(error),
      ),
    )
  }

  private isOpen(file: HeaderText): boolean {
    return !this.parsed.has(file) && !this.errors.has(file)
  }

  /** Leaves each of `files` parsed or with an error. `areSifted` says that a run before found no fault with them. */
  private async settle(files: HeaderText[], areSifted: boolean = false): Promise<void> {
    const batch = files.filter((file) => this.isOpen(file))
    const [first] = batch
    if (!first) return
    if (this.parser.spent >= this.allowed) {
      this.cacheable = false
      for (const file of batch) this.errors.set(file, 'The parser ran out of time before it came to this header.')
      return
    }
    const result = await parseUnit(this, batch, 'c++')
    if ('xml' in result) {
      if (batch.length > this.largestBatch.length) this.largestBatch = batch
      return this.keep(batch, result)
    }

    const firstLine = result.errors[0]?.mainLine ?? 0
    if (areSifted && firstLine > 1) {
      // An early header that conflicts with many would claim a few more in each run, so the batch is cut in two.
      await this.settle(batch.slice(0, firstLine - 1))
      return this.settle(batch)
    }
    const blamed = new Set(result.errors.map(({ mainLine }) => batch[(mainLine ?? 0) - 1]))
    // Nothing stands before the first header, so its errors are its own and no conflict.
    if (batch.length === 1 || firstLine === 1) await this.settleRejected(first, result)
    const innocent = batch.filter((file) => !blamed.has(file))
    const isSplit = innocent.length < batch.length && (innocent.length > 0 || !this.isOpen(first))
    await this.settle(isSplit ? innocent : batch.slice(0, batch.length >> 1), isSplit)
    await this.settle(batch)
  }

  private giveUp(files: HeaderText[], stopped: string | null): void {
    this.cacheable = false
    for (const file of files) this.errors.set(file, `The parser ${stopped ?? 'failed and gave no reason'}.`)
  }

  private async settleRejected(file: HeaderText, { errors: [error], stopped }: Rejection): Promise<void> {
    if (!error) return this.giveUp([file], stopped)
    const culprit = this.parser.originOf(error.paths[0] ?? '').file
    const languages: Language[] = [
      ...(CXX20.test((culprit ?? file).text.replace(COMMENT_OR_STRING, ' ')) ? (['c++20'] as const) : []),
      ...(file.path.endsWith('.h') ? (['c'] as const) : []),
    ]
    for (const language of error.missing === null && !needsGpuCompiler(error.text) ? languages : []) {
      const result = await parseUnit(this, [file], language)
      if ('xml' in result) return this.keep([file], result)
      if (result.errors.length === 0 && result.stopped) return this.giveUp([file], result.stopped)
    }
    const lacking = [...this.parser.standIns].find((name) => this.sources.mayInclude(file, name))
    const text = `${lacking ? `'${lacking}' file not found, and without it: ` : ''}${this.parser.withHeaderNames(error.text)}${needsNewerCompiler(error.text) ? `. ${BEYOND_PARSER}` : ''}`
    this.errors.set(file, text)
    this.faults.set(file, error.text)
    if (!culprit) return
    const sharers = this.entries.filter((other) => this.isOpen(other) && this.sources.sureReach(other).has(culprit))
    if (sharers.length < MANY || !(await this.failsAlone(culprit, error))) return
    for (const other of sharers) this.errors.set(other, text)
  }

  /** A file that has the same error by itself has it in each header that includes it, which saves a run for each. */
  private async failsAlone(file: HeaderText, error: Diagnostic): Promise<boolean> {
    if (!this.faults.has(file)) {
      const result = await parseUnit(this, [file], 'c++')
      this.faults.set(file, 'errors' in result ? result.errors[0]?.text : undefined)
    }
    return this.faults.get(file) === error.text
  }

  private async keep(batch: HeaderText[], unit: Unit): Promise<void> {
    try {
      await this.declarations.add(unit, this.parser, (probes) => parseWithProbes(this, unit, probes))
    } catch {
      // Types nested deeply enough exhaust the stack, and some bytes in a name make the XML invalid.
      for (const file of batch) this.errors.set(file, "The parser's output could not be read.")
      return
    }
    for (const file of batch) this.parsed.add(file)
    for (const path of unit.paths) {
      const { file, header, own } = this.parser.originOf(path)
      if (file && !own) this.included.add(file.path)
      if (file) this.parsed.add(file)
      else if (this.parser.standIns.has(header)) this.missing.add(header)
    }
  }
}
