// All the words for what was not checked, for a packager and for the doctor.
import { FACT_KIND_NAMES, FACT_TITLES, type FactKind } from '../../facts/versions'
import { counted, listed, mebibytes } from '../../words'

/** What else stays unseen, by who wrote the DWARF. Of `unread`, there is only the account of abidw. */
const BEYOND_DWARF = {
  clang: '',
  other: 'calling conventions, pure methods, ',
  unread: 'alignments, widths of bit-fields, calling conventions, abstract and trivial classes, ',
}

/** The values of `what`, each of which stands for one or more kinds. */
export const TOPICS = [
  ...FACT_KIND_NAMES,
  'absent',
  'applications',
  'bitcode',
  'dependencies',
  'disabled',
  'drift',
  'export-list',
  'external',
  'kernel-data',
  'kpacks',
  'links',
  'not-ingested',
  'oversized',
  'package',
  'passed-over',
  'paths',
  'provided',
  'rebuild',
  'runtime-support',
  'search-path',
  'source',
  'superseded',
  'target-macro',
  'type-layouts',
  'unknown-imports',
  'unknown-target',
  'unreadable',
] as const
export type Topic = (typeof TOPICS)[number]

export type Side = 'release' | 'baseline'

export type Fields = Record<string, string | number>
export type NoFields = Record<string, never>
type Sentence<F> = (items: string[], fields: F) => string

export interface Wording<F> {
  what: Topic | ((fields: F) => Topic)
  packager: Sentence<F>
  /** For the owner of a machine. Without it, the doctor leaves the entry out. */
  owner?: Sentence<F>
}

function wording<F extends Fields = NoFields>(
  what: Wording<F>['what'],
  packager: Sentence<F>,
  owner?: Sentence<F>,
): Wording<F> {
  return { what, packager, owner }
}

/** One item by its name, and several by their number. */
function some(items: string[], noun: string): string {
  return items.length === 1 ? listed(items) : counted(items.length, noun, `${noun.replace(/y$/, 'ie')}s`)
}

function were(items: string[], noun: string): string {
  return `${some(items, noun)} ${items.length === 1 ? 'was' : 'were'}`
}

function them({ length }: string[]): string {
  return length === 1 ? 'it' : 'them'
}

function their({ length }: string[]): string {
  return length === 1 ? 'its' : 'their'
}

/** The kinds that say why the types of some libraries were not compared. */
function noTypes<F extends Fields = { side: Side }>(why: Sentence<F>): Wording<F> {
  return wording(
    'type-layouts',
    (items, fields) => `The types of ${some(items, 'library')} were not compared: ${why(items, fields)}`,
  )
}

/** Entries are listed in this order. */
export const CATALOGUE = {
  'troubled-source': wording<{ cause: string }>(
    'source',
    (items, { cause }) => `The latest packages of ${some(items, 'source')} were not checked: the source ${cause}`,
  ),
  unreadable: wording<{ file: string; cause: string }>(
    'unreadable',
    (_, { file, cause }) => `${file} could not be read: ${cause}`,
  ),
  'wants-tool': wording<{ facts: 'headers' | 'dwarf'; side: Side; tool: string; cause: string }>(
    ({ facts }) => facts,
    (items, { facts, side, cause }) =>
      facts === 'dwarf'
        ? `The DWARF of ${some(items, 'package')} in the ${side} could not be read. ${cause} If abidw works by now, ingest ${them(items)} again.`
        : `The headers of ${some(items, 'package')} in the ${side} could not be read. ${cause}`,
  ),
  'wants-text': wording<{ side: Side; of: string }>(
    'headers',
    (items, { side, of }) =>
      `The headers of ${some(items, 'package')} in the ${side} could not be read: ${of} came without the text of its headers. Ingest that package, or give it with the change.`,
  ),
  'unparsed-headers': wording<{ side: Side }>(
    'headers',
    (items, { side }) =>
      `The headers of ${some(items, 'package')} in the ${side} have not been parsed. Ingest ${them(items)} again.`,
  ),

  'types-failed-headers': noTypes<{ side: Side; error: string }>(
    (items, { side, error }) => `none of ${their(items)} headers in the ${side} could be parsed. ${error}`,
  ),
  'types-unparsed-headers': noTypes((items, { side }) => `${their(items)} headers in the ${side} were not parsed.`),
  'types-undeclared': noTypes((items, { side }) => `no header in the ${side} declares ${their(items)} exports.`),
  'types-other-version': noTypes(
    (items, { side }) => `the ${side} has ${their(items)} headers only at another version.`,
  ),
  'types-no-headers': noTypes(
    (items, { side }) => `the ${side} has no headers for ${them(items)}. Add the development packages.`,
  ),
  'types-given-up': noTypes<{ cause: string }>(
    (items, { cause }) => `the comparison of ${their(items)} headers was given up: ${cause}.`,
  ),
  'untied-headers': wording<{ side: Side }>(
    'type-layouts',
    (items, { side }) =>
      `The headers of ${some(items, 'package')} in the ${side} were matched to no library. Give a library and its headers one name under \`components\` in the policy.`,
  ),
  'failed-headers': wording<{ side: Side; error: string }>(
    'headers',
    (items, { side, error }) => `${some(items, 'header')} in the ${side} could not be parsed: ${error}`,
  ),
  'undeclared-exports': wording(
    'headers',
    (items) =>
      `The types of ${counted(items.length, 'export')} were not compared: one version's headers do not declare ${them(items)}.`,
  ),
  'older-types': wording(
    'headers',
    (items) =>
      `Constants, untyped structs, C++ details and rebuilds were not checked for ${some(items, 'library')}: an older version read the headers, and their text is not stored. Ingest the development packages again.`,
  ),
  'inline-code': wording(
    'headers',
    (items) =>
      `The code of ${counted(items.length, 'inline function or macro', 'inline functions or macros')} changed, and what it does was not compared. Built programs keep the old code.`,
  ),
  'dropped-includes': wording(
    'headers',
    (items) =>
      `The headers dropped ${counted(items.length, '#include line')}, and whether a program needs ${them(items)} to compile was not checked.`,
  ),
  'failed-dwarf': wording<{ side: Side; error: string }>(
    'dwarf',
    (items, { side, error }) => `The DWARF of ${some(items, 'library')} in the ${side} was not read. ${error}`,
  ),
  'dwarf-alone': wording<{ producer: keyof typeof BEYOND_DWARF }>(
    'dwarf',
    (items, { producer }) =>
      `Constants, ${BEYOND_DWARF[producer]}rebuilds and structs that are only handed out were not checked for ${some(items, 'library')}: only DWARF describes some of ${their(items)} exports. Add the development packages.`,
  ),
  'undescribed-exports': wording(
    'dwarf',
    () => 'The types of some exports were not compared: neither headers nor DWARF describe them.',
  ),

  'unknown-target': wording(
    'unknown-target',
    (items) =>
      `GPU coverage was not judged for ${some(items, 'target')}: this version of rocm-health does not know which code runs there.`,
  ),
  'old-scan': wording<{ facts: FactKind; side: Side }>(
    ({ facts }) => facts,
    (items, { facts, side }) =>
      `An older rocm-health scanned ${some(items, 'package')} in the ${side}. Pull or ingest ${them(items)} again to check this too: ${FACT_TITLES[facts]}.`,
  ),
  unsized: wording(
    'sizes',
    (items) => `The size budget of ${some(items, 'package')} was not checked: no sizes are stored for ${them(items)}.`,
  ),
  'no-download': wording(
    'sizes',
    (items) =>
      `The download budget of ${some(items, 'package')} was not checked: ${their(items)} files were in no package file.`,
  ),
  'too-many-choices': wording(
    'relations',
    (items) => `Whether ${some(items, 'package')} can be installed was not checked: there are too many choices to try.`,
  ),
  'unread-relations': wording(
    'relations',
    (items) => `${were(items, 'relation')} not checked, as malformed or too complex to evaluate.`,
  ),
  'passed-over': wording<{ reason: string }>('passed-over', (_, { reason }) => `Passed over, as ${reason}.`),
  applications: wording(
    'applications',
    (items) => `${were(items, 'application')} checked only for ${their(items)} use of ROCm.`,
  ),
  oversized: wording<{ limit: number }>(
    'oversized',
    (items, { limit }) =>
      `${were(items, 'application')} too large to pull. Raise the source's \`maxApplicationSize\`, which is ${mebibytes(limit)}.`,
  ),

  'no-baseline': wording('drift', () => 'Drift was not checked: there is no baseline to compare with.'),
  'only-uploads': wording(
    'drift',
    () => 'Drift was checked only from upload to upload: there is no release before, and no shipped snapshot.',
  ),
  'hidden-blocker': wording(
    'drift',
    (items) =>
      `An upload broke ${some(items, 'binary')}, and the release no longer shows whether that is fixed. Add the packages that it lacks since, or mark a snapshot as shipped.`,
  ),
  absent: wording(
    'absent',
    (items) =>
      `${were(items, 'library')} neither compared nor counted as removed: only the baseline has ${their(items)} ${items.length === 1 ? 'package' : 'packages'}.`,
  ),
  'absent-from-baseline': wording(
    'drift',
    (items) => `${were(items, 'library')} not compared: the baseline has no package for ${them(items)}.`,
  ),
  'unreadable-in-baseline': wording(
    'drift',
    (items) => `${were(items, 'package')} not compared: the baseline's build could not be read.`,
  ),
  'no-baseline-exports': wording(
    'drift',
    (items) => `The exports of ${some(items, 'library')} were not compared: the baseline has no usable list of them.`,
  ),
  'partial-gpu-code': wording(
    'drift',
    (items) => `The GPU code of ${some(items, 'library')} was not fully compared: one version shows only part of it.`,
  ),

  'report-only': wording(
    'gpu-code',
    (items) =>
      `The GPU code, weak symbols, stack flags, RUNPATH and installed files of ${some(items, 'library')} were not checked: a report does not show them.`,
  ),
  'unread-gpu-code': wording(
    'gpu-code',
    (items) => `The GPU code of ${some(items, 'library')} was not checked: rocm-health does not read its format.`,
  ),
  'absent-kpacks': wording(
    'gpu-code',
    (items) => `The GPU code of ${some(items, 'binary')} was not checked: it is in kpack files that the release lacks.`,
  ),
  'no-exports': wording(
    'exports',
    (items) => `The exports of ${some(items, 'library')} were not checked: the report has no usable list of them.`,
  ),
  'superseded-report': wording(
    'superseded',
    (items) => `The report on ${some(items, 'library')} was not used: the release has the binary.`,
  ),
  leftover: wording<{ successor: string }>(
    'superseded',
    (items, { successor }) => `${were(items, 'package')} left out: ${successor} now builds the same libraries.`,
  ),
  'scanner-remark': wording<{ remark: string }>('package', (_, { remark }) => remark),

  'target-macro': wording(
    'target-macro',
    (items) =>
      `The declared targets of ${some(items, 'package')} were not checked: they come from a build macro. Give its value under \`macros\` in the policy.`,
  ),
  'unknown-kernel-data': wording(
    'kernel-data',
    (items) =>
      `The Tensile data of ${some(items, 'library')} was not checked: the scan does not show where it is looked for.`,
    (items) => `Could not tell where the Tensile data of ${listed(items)} should be.`,
  ),
  'unread-tensile-index': wording(
    'kernel-data',
    (items) =>
      `The Tensile files of ${some(items, 'library')} were not checked against their index: an older rocm-health scanned them. Pull or ingest ${them(items)} again.`,
  ),
  'incomplete-kernel-data': wording(
    'kernel-data',
    (items) =>
      `Some Tensile data of ${some(items, 'library')} was not found. Another package, a script or run-time compilation may supply it.`,
    (items) => `Some Tensile data of ${listed(items)} was not found. It may be elsewhere, or be compiled at run time.`,
  ),
  'unfound-kpacks': wording(
    'kpacks',
    (items) =>
      `The kpacks of ${some(items, 'binary')} were not found on the search path. Another package, a script or the user may put them there.`,
    (items) => `The kpacks of ${listed(items)} were not found on the search path. They may be elsewhere.`,
  ),
  'kpack-bundles': wording(
    'kpacks',
    (items) => `The kpacks of ${some(items, 'binary')} were not checked for missing bundles.`,
    (items) => `The kpacks of ${listed(items)} were not checked for missing GPU code.`,
  ),
  bitcode: wording(
    'bitcode',
    (items) =>
      `No device library bitcode was found for ${some(items, 'target')}. It may be in another package, or have another name.`,
  ),
  'unknown-runtime': wording<{ runtime: string }>(
    'runtime-support',
    // Stored entries may name no runtime.
    (items, { runtime = 'ROCr or HIP' }) =>
      `The GPU code of ${some(items, 'binary')} was not checked against the runtime: the release has no ${runtime} of a known version.`,
    (items, { runtime }) =>
      `Could not tell whether ${runtime} reads the GPU code of ${listed(items)}: no ${runtime} of a known ROCm release was found.`,
  ),
  'unread-runtime': wording(
    'runtime-support',
    (items) =>
      `Which GPUs ${listed(items)} can use, or whether by a fallback, was not checked: neither the bytes nor the table of known runtimes tell.`,
  ),
  'undecided-runtime': wording<{ runtime: string; form: string }>(
    'runtime-support',
    (items, { runtime, form }) =>
      `The release's ${runtime} may not read ${form}, as used by ${some(items, 'binary')}. Its version does not tell.`,
    (items, { runtime, form }) =>
      `The installed ${runtime} may not read ${form}, as used by ${listed(items)}. Its version does not tell.`,
  ),
  'not-ingested': wording(
    'not-ingested',
    (items) => `${were(items, 'needed ROCm library')} not checked: the release does not have ${them(items)}.`,
  ),
  provided: wording(
    'provided',
    (items) =>
      `${were(items, 'needed ROCm library')} not checked: the policy says that another repository provides ${them(items)}.`,
  ),
  external: wording(
    'external',
    (items) =>
      `${were(items, 'needed library')} not checked: ${items.length === 1 ? 'it is' : 'they are'} not part of ROCm.`,
  ),
  'imports-from-report': wording(
    'imports',
    (items) => `Imports from ${some(items, 'library')} were not checked: only a report describes ${them(items)}.`,
  ),
  'unknown-imports': wording(
    'unknown-imports',
    (items) => `${were(items, 'import')} not checked: the report gives the library as UNKNOWN.`,
  ),
  'library-search': wording(
    'search-path',
    (items) =>
      `${were(items, 'library')} not found on the loader's search path. An ld.so.conf entry or a preload that was not seen may lead to ${them(items)}.`,
  ),
  'python-libraries': wording(
    'scripts',
    (items) =>
      `Some libraries that ${some(items, 'Python file')} may open were not checked: the name is computed, or a package that was not read may hold them.`,
  ),
  'python-commands': wording(
    'scripts',
    (items) =>
      `The entry point of ${some(items, 'Python command')} was not checked: its module is outside the release, or only running it would tell.`,
  ),
  'install-scripts': wording(
    'scripts',
    (items) =>
      `The install scripts of ${some(items, 'package')} were followed only in part: they run a program whose effects are not known.`,
  ),
  'script-needs': wording(
    'scripts',
    (items) =>
      `${were(items, 'path')} not found in the release. An install script fails unless something else gives ${them(items)}.`,
  ),
  'bitcode-reader': wording(
    'bitcode',
    (items) =>
      `The bitcode of ${some(items, 'package')} was not held to a compiler: nothing tells which LLVM reads it.`,
  ),
  'cpu-variants': wording(
    'search-path',
    (items) =>
      `The search for ${some(items, 'binary')} was not fully checked: glibc-hwcaps or $PLATFORM makes it depend on the CPU.`,
  ),
  'opened-libraries': wording(
    'search-path',
    (items) =>
      `The libraries that ${some(items, 'binary')} may open with dlopen were not checked: only running ${them(items)} tells which are needed.`,
  ),
  dependencies: wording(
    'dependencies',
    (items) =>
      `The dependencies of ${some(items, 'package')} were not fully checked: some name packages that were not ingested.`,
  ),
  'conditional-includes': wording(
    'dependencies',
    (items) =>
      `The dependencies of ${some(items, 'package')} were not fully checked: headers that were not parsed include another package's under a condition.`,
  ),
  links: wording('links', (items) => `${were(items, 'link')} not followed into packages that were not ingested.`),
  paths: wording(
    'paths',
    (items) => `Some paths in ${some(items, 'file')} were not checked: they lead outside what was ingested.`,
  ),
  'undecided-paths': wording(
    'paths',
    (items) => `Some paths in ${some(items, 'file')} were not checked: they depend on a condition or a variable.`,
  ),
  'cmake-packages': wording(
    'metadata',
    (items) =>
      `${were(items, 'CMake package')} checked only in part: what ${items.length === 1 ? 'it loads' : 'they load'} depends on a condition, or lies outside what was ingested.`,
  ),
  'driver-search': wording(
    'search-path',
    (items) =>
      `${were(items, 'OpenCL driver')} not found. A package or script that was not seen may supply ${them(items)}.`,
  ),
  'export-list': wording(
    'export-list',
    (items) => `${were(items, 'export list')} not applied: the release has no matching library with known exports.`,
  ),
  'cut-rebuild-diff': wording(
    'rebuild',
    (items) => `The rebuild diff of ${some(items, 'library')} is cut off, so the rest was not checked.`,
  ),
  'rebuild-remark': wording<{ remark: string }>('rebuild', (_, { remark }) => remark),
  disabled: wording('disabled', (items) => `${were(items, 'check')} turned off by the policy.`),

  /** An entry that was stored before there were kinds. */
  unclassified: wording<{ what: Topic; message: string }>(
    ({ what }) => what,
    (_, { message }) => message,
  ),
}
