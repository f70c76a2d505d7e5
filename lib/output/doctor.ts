import type { CoverageState } from '../release/coverage/coverage'
import { groupBy } from '../collections'
import { listed } from '../words'

export interface Problem {
  /** The ID of the check, or one of doctor's own. */
  check: string
  /** A `fault` or a `gap` gives exit code 1. */
  severity: 'fault' | 'gap' | 'warning'
  message: string
  details: string[]
  remedy: string
}

export interface LibraryFile {
  name: string
  path: string
  /** The owning package's, or else what the file's name tells. */
  version: string | null
  package: string | null
  manager: string | null
}

export interface GpuReport {
  /** Null where nothing tells. */
  target: string | null
  name: string
  /** What ROCm takes it for, which an override changes. */
  runsAs: string | null
  /** How the card was told from what a pasted rocminfo calls it. */
  note: string | null
  /** `not-needed` where nothing on the chain holds GPU code. */
  answer: 'yes' | 'partly' | 'no' | 'unknown' | 'not-needed' | 'hidden'
  libraries: { name: string; path: string; state: CoverageState; via: string | null }[]
  /** Whose code the runtime's fallback runs on it, and how that is known. */
  fallbacks: string[]
}

export interface Diagnosis {
  status: 'ok' | 'problems' | 'no-rocm'
  headline: string
  firstStep: string | null
  /** Empty for this machine as a whole. */
  roots: string[]
  app: string | null
  searched: string[]
  settings: Record<string, string>
  /** The variables that are set here, and do not count because a root was named. */
  ignored: string[]
  gpus: GpuReport[]
  problems: Problem[]
  libraries: (LibraryFile & { loads: boolean; targets: string[] })[]
  /** What else holds GPU code or calls ROCm, in the environments and folders. */
  binaries: Diagnosis['libraries']
  /** Copies that would not load. `shadowedBy` is the path of the one that loads under the same name. */
  otherCopies: (LibraryFile & { shadowedBy: string | null })[]
  notChecked: string[]
}

type Table = (rows: string[][], indent: string) => string[]

const ANSWERS: Record<GpuReport['answer'], string> = {
  yes: 'code all the way down',
  partly: 'code in only some libraries',
  no: 'no code',
  unknown: 'not known whether there is code',
  'not-needed': 'nothing here holds ready-made GPU code',
  hidden: 'hidden from ROCm, and not checked',
}

const SEVERITIES: Record<Problem['severity'], string> = { fault: 'Fault', gap: 'Gap', warning: 'Warning' }

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ['', title, ...lines] : []
}

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/'))
}

function byFolder<F extends LibraryFile>(files: F[], table: Table, remark: (file: F) => string): string[] {
  const row = (file: F): string[] => [file.name, file.version ?? '-', file.package ?? 'no package', remark(file)]
  return [...groupBy(files, ({ path }) => folderOf(path))].flatMap(([folder, group]) => [
    `  ${folder}`,
    ...table(group.map(row), '    '),
  ])
}

function gpuLines({ name, target, runsAs, note, answer, fallbacks }: GpuReport): string[] {
  const line = `  ${name}${runsAs && runsAs !== target ? `, run as ${runsAs}` : ''}: ${ANSWERS[answer]}`
  return [line, ...[...(note ? [note] : []), ...fallbacks].map((each) => `    ${each}`)]
}

function libraryRemark({ gpus }: Diagnosis, { path, loads, targets }: Diagnosis['libraries'][number]): string {
  const lacked = gpus.flatMap(({ runsAs, libraries }) => {
    const { state, via } = libraries.find((library) => library.path === path) ?? {}
    if (state === 'unsupported') return `not run on ${runsAs} by its runtime`
    if (state !== 'missing' && state !== 'partial') return []
    return `${state === 'missing' ? 'no' : 'only some'} code for ${runsAs}${via ? ` in ${via}` : ''}`
  })
  const remarks = [...(loads ? [] : ['cannot load']), ...new Set(lacked)]
  if (remarks.length > 0 || targets.length === 0) return remarks.join('; ')
  return gpus.length > 0 ? 'holds GPU code' : `code for ${targets.join(' ')}`
}

/** Plain lines for a terminal or a bug report. */
export function doctorText(diagnosis: Diagnosis, version: string, table: Table): string[] {
  const { headline, firstStep, roots, app, problems, libraries, otherCopies, searched, ignored } = diagnosis
  const where = roots.length > 0 ? listed(roots) : 'this machine'
  return [
    headline,
    ...(firstStep ? [`First: ${firstStep}`] : []),
    ...(ignored.length > 0
      ? [
          `Ignored, because a root was named: ${listed(ignored)}. To follow ${ignored.length > 1 ? 'them' : 'it'}, run the doctor in that environment with no root.`,
        ]
      : []),
    ...section(
      'Problems',
      problems.flatMap(({ severity, message, details, remedy }) => [
        `  ${SEVERITIES[severity]}: ${message}`,
        ...details.map((line) => `    ${line}`),
        `    To do: ${remedy}`,
      ]),
    ),
    ...section('GPUs', diagnosis.gpus.flatMap(gpuLines)),
    ...section(
      'Binaries that hold GPU code or call ROCm',
      byFolder(diagnosis.binaries, table, (binary) => libraryRemark(diagnosis, binary)),
    ),
    ...section(
      app ? 'ROCm libraries that it would load' : 'ROCm libraries that would load',
      byFolder(libraries, table, (library) => libraryRemark(diagnosis, library)),
    ),
    ...section(
      'Other copies, which were not checked',
      byFolder(otherCopies, table, ({ shadowedBy }) =>
        shadowedBy ? `shadowed by ${shadowedBy}` : 'not where the loader looks first',
      ),
    ),
    ...section(
      'Settings',
      Object.entries(diagnosis.settings).map(([name, value]) => `  ${name}=${value}`),
    ),
    ...section('Looked in', diagnosis.status === 'no-rocm' && !app ? searched.map((folder) => `  ${folder}`) : []),
    ...section(
      'Not checked',
      diagnosis.notChecked.map((line) => `  ${line}`),
    ),
    '',
    `rocm-health ${version} looked at ${app ? `${app}, with the libraries of ` : ''}${where}.`,
  ]
}

/** Writes the home folder as `~` wherever a path starts with it, so that a report does not give away a user's name. */
export function withoutHome(text: string, home: string): string {
  const quoted = home.replace(/\/+$/, '').replaceAll(/[^\w/]/g, '\\$&')
  return quoted ? text.replaceAll(new RegExp(`(?<![\\w./-])${quoted}(?![\\w-]|\\.\\w)`, 'g'), '~') : text
}
