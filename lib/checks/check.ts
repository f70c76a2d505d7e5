import type { Comparison } from '../drift/comparison'
import type { Aspect } from '../drift/visibility'
import type { Evidence } from '../facts'
import type { Severity } from '../policy'
import type { AttributedBuild } from '../release/attribution'
import type { Consumer, Member } from '../release/binaries'
import type { Stack } from '../release/stack'
import type { Skipped } from './not-checked'
import type { Kinds, Wording } from './wording'

/** What a finding is about. Its ID is made from the component, the architecture and the stem. */
export interface Subject {
  component: string
  architecture: string
  stem: string
  package: string | null
  version: string | null
  library: string | null
  evidence: Evidence
  isApplication: boolean
  /** Which of an application's programs it is, since they share one ID. */
  program?: string
}

/** One of a check's kinds, with its fields. */
export type Cause<K extends Kinds> = { [N in keyof K]: { kind: N; fields: K[N] } }[keyof K & string]

/** One result of a check. */
export type Observation<K extends Kinds = Kinds> = Cause<K> & Observed

export interface Observed {
  subject: Subject
  /** Where it differs from the check's own. */
  severity?: Severity
  targets?: string[]
  /** Symbols as `name` or `name@version`, or kernels. */
  symbols?: string[]
  /** The structs, unions, enums and typedefs that changed. */
  types?: string[]
  /** Sonames or files that are at fault. As with targets and symbols, a waiver covers only those listed when it was made. */
  items?: string[]
  /** What was seen of the listed things, where another break could list the same. `seen.ts` writes these lines. */
  seen?: string[]
  /** Lines of evidence. */
  details?: string[]
  /** Lines of C++ that show a change in headers. */
  witness?: string[]
  /** Who imports the symbols. */
  importers?: Importer[]
  /** The packages to rebuild, in dependency order. */
  rebuild?: string[]
  /** The binaries that it makes fail. The applications among them, and those that need them, are named. */
  hurts?: Consumer[]
  /** The findings that it follows from. */
  causes?: { check: string; subject: Subject }[]
}

export interface Importer {
  package: string
  file: string
  symbols: string[]
}

interface Description<K extends Kinds = Kinds> {
  id: string
  title: string
  severity: Severity
  explanation: string
  kinds: { [N in keyof K]: Wording<K[N]> }
  /** The specification or manual that the check rests on. */
  reference: string
  /** Its worst severity on an application. Without one, it is no matter of ROCm's, and says nothing of applications. */
  onApplications?: Severity
}

/** Judges each package within its release. */
export interface StateCheck<K extends Kinds = Kinds> extends Description<K> {
  inspect(stack: Stack, build: AttributedBuild): Observation<K>[]
  notChecked?(stack: Stack, build: AttributedBuild): Skipped[]
}

/** Judges what belongs to no one package. */
export interface ReleaseCheck<K extends Kinds = Kinds> extends Description<K> {
  inspectRelease(stack: Stack): Observation<K>[]
  notChecked(stack: Stack): Skipped[]
}

/** Judges each package against the baseline. The lists of its comparison hold that one package. */
export interface DriftCheck<K extends Kinds = Kinds> extends Description<K> {
  compare(comparison: Comparison): Observation<K>[]
  /** What it compares of a binary. Where a release stops showing that, a blocker is hidden and not fixed. */
  aspect?: Aspect
}

/** Compared member by member, a check with kinds of its own fits where any kinds would. */
type Erased<T> = { [P in keyof T]: T[P] }

export type Check = Erased<StateCheck> | Erased<ReleaseCheck> | Erased<DriftCheck>

/** An application can hold dozens of programs that fail alike, so they are one subject. */
export function subjectOf(consumer: Consumer | Member): Subject {
  const { build, component, stem, isApplication } = consumer
  if (isApplication && consumer.file.kind === 'program') return { ...packageSubject(build), program: stem }
  return {
    component,
    architecture: consumer.file.architecture,
    stem,
    package: build.name,
    version: build.version,
    library: 'isLibrary' in consumer && consumer.isLibrary ? consumer.name : null,
    evidence: build.evidence,
    isApplication,
  }
}

/** For a fault of a package as a whole. Its name without a soname's or ROCm's version tells it from its siblings. */
export function packageSubject({ name, version, component, architecture, evidence, role }: AttributedBuild): Subject {
  const stem = name.replace(/(?<=[a-z])[\d.-]*\d(t64)?$/, '')
  return {
    component,
    architecture,
    stem,
    package: name,
    version,
    library: null,
    evidence,
    isApplication: role === 'application',
  }
}
