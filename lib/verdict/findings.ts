import { CHECKS } from '../checks'
import type { Check, Importer, Observation, Subject } from '../checks/check'
import { seen } from '../checks/seen'
import type { Fields, Wording } from '../checks/wording'
import { compareText, distinct, entryOf, groupBy, oncePer, sortedDistinct } from '../collections'
import { derived } from '../memo'
import { SEVERITIES, type Severity } from '../policy'
import { applicationsHit } from '../release/applications'
import { librariesOfStem, type Stack } from '../release/stack'
import { sortedTargets } from '../rocm/targets'
import { tiedTo } from './extent'

export interface Finding extends Omit<Subject, 'stem' | 'isApplication' | 'program'> {
  /** Stays the same from release to release, whatever the versions, symbols and targets. */
  id: string
  check: string
  severity: Severity
  /** Its cause, among those that the check knows. */
  kind: string
  fields: Fields
  message: string
  remedy: string
  targets: string[]
  symbols: string[]
  types: string[]
  items: string[]
  /** What was seen of the things in these lists. */
  seen: string[]
  details: string[]
  witness?: string[]
  importers: Importer[]
  rebuild: string[]
  /** The application packages that it hits, at once or down a chain. */
  applications: string[]
  /** The IDs of the findings that it only follows from. */
  causes: string[]
  /** `carried` if the baseline had it too, with all that it lists. */
  status: 'new' | 'carried'
  /** For drift that the baseline does not show: the ID of the release's snapshot before the upload that brought it. */
  since: number | null
}

export function idOf(check: string, { component, architecture, stem }: Subject): string {
  return [check, component, architecture, stem].join(':')
}

function milder(a: Severity, b: Severity): Severity {
  return SEVERITIES.indexOf(a) > SEVERITIES.indexOf(b) ? a : b
}

/** An application is judged on its ROCm edges alone. */
const judgedBy = oncePer(({ severity, onApplications }: Check) =>
  oncePer((observation: Observation): Observation[] => {
    if (!observation.subject.isApplication) return [observation]
    return onApplications
      ? [{ ...observation, severity: milder(observation.severity ?? severity, onApplications) }]
      : []
  }),
)

/** The soname at fault, where another of its stem shares the finding's ID and must not share its waiver. */
function sonameAmongSiblings(stack: Stack, { library, stem, component, architecture }: Subject): string[] {
  const hasSibling = librariesOfStem(stack, stem).some(
    (other) =>
      other.name !== library &&
      other.isLibrary &&
      other.component === component &&
      other.file.architecture === architecture,
  )
  return library !== null && hasSibling ? [library] : []
}

function seenIn(group: Observation[]): string[] {
  const hasSeveralSonames = distinct(group.flatMap(({ subject }) => subject.library ?? [])).length > 1
  return sortedDistinct(
    group.flatMap((each) => [
      ...(each.seen ?? []),
      ...(each.subject.program ? [seen(each.subject.program, 'program')] : []),
      ...(hasSeveralSonames ? tiedTo(each.subject.library, each) : []),
    ]),
  )
}

function wordsFor(check: Check, observation: Observation): Pick<Finding, 'message' | 'remedy'> {
  const { kind, fields, targets = [], symbols = [], types = [], items = [] } = observation
  // An observation's type admits only the kinds of its check.
  const { message, remedy } = check.kinds[kind] as Wording
  const finding = { ...fields, targets, symbols, types, items }
  return { message: message(finding), remedy: remedy(finding) }
}

const applicationsHitBy = derived((stack: Stack, { hurts = [], targets }: Observation) =>
  applicationsHit(stack, hurts, targets),
)

/** Observations about one stem, such as two versions of a library in one release, make one finding. */
export function findingsOf(check: Check, observations: Observation[], stack: Stack): Finding[] {
  const override = entryOf(stack.policy.severity, check.id)
  if (override === 'off') return []
  const rank = (observation: Observation): number => SEVERITIES.indexOf(observation.severity ?? check.severity)
  const groups = groupBy(
    observations.flatMap(judgedBy(check)).sort((a, b) => rank(a) - rank(b)),
    ({ subject }) => idOf(check.id, subject),
  )
  return [...groups].map(([id, all]) => {
    const [worst] = all
    // Information, such as on a new soname beside the old one, must not widen a fault.
    const group = worst.severity === 'info' ? all : all.filter(({ severity }) => severity !== 'info')
    const others = group.slice(1)
    const { stem, isApplication, program, ...subject } = worst.subject
    const causes = group.flatMap(({ causes = [] }) => causes.map((cause) => idOf(cause.check, cause.subject)))
    const sonames = worst.severity === 'info' ? [] : group.flatMap((each) => sonameAmongSiblings(stack, each.subject))
    return {
      id,
      check: check.id,
      severity: worst.severity === 'info' ? 'info' : (override ?? worst.severity ?? check.severity),
      ...subject,
      targets: sortedTargets(group.flatMap(({ targets = [] }) => targets)),
      symbols: distinct(group.flatMap(({ symbols = [] }) => symbols)),
      types: distinct(group.flatMap(({ types = [] }) => types)),
      kind: worst.kind,
      fields: worst.fields,
      ...wordsFor(check, worst),
      items: distinct([...group.flatMap(({ items = [] }) => items), ...sonames]),
      seen: seenIn(group),
      details: distinct([
        ...others.map((other) => wordsFor(check, other).message),
        ...group.flatMap(({ details = [] }) => details),
      ]),
      ...(worst.witness && { witness: worst.witness }),
      importers: group.flatMap(({ importers = [] }) => importers),
      rebuild: distinct(group.flatMap(({ rebuild = [] }) => rebuild)),
      applications: sortedDistinct(group.flatMap((each) => applicationsHitBy(stack, each))),
      causes: group.every((each) => each.causes) ? distinct(causes).filter((cause) => cause !== id) : [],
      status: 'new',
      since: null,
    }
  })
}

export function worstFirst(a: Finding, b: Finding): number {
  const position = (finding: Finding): number => CHECKS.findIndex(({ id }) => id === finding.check)
  return (
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    position(a) - position(b) ||
    Math.sign(a.causes.length) - Math.sign(b.causes.length) ||
    compareText(a.id, b.id)
  )
}
