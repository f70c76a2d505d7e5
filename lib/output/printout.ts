import { checkById, remedyOf } from '../checks'
import type { NotChecked } from '../checks/not-checked'
import { lineDemangler } from '../demangle'
import type { FailOn } from '../verdict/gate'
import type { JudgedFinding, Readiness } from '../verdict/verdict'
import { listed } from '../words'

/** A readiness with what a reader needs to place it. */
export interface Printout extends Readiness {
  /** What was judged, such as `debian sid`. */
  subject: string
  baseline: string | null
  /** Remarks on the data, such as that it is stale. */
  cautions: string[]
  /** The subject is only some packages of a release. */
  partial?: boolean
  /** The page that shows the evidence. */
  link?: string
  /** What tells this gate's comment from another's on one pull request, such as `debian/sid`. It outlasts a push. */
  key?: string
  /** By default, any blocker fails. */
  failOn?: FailOn
  /** The findings that a reader's filter keeps, and that filter in words. The verdict is still that of them all. */
  filter?: { keeps(finding: JudgedFinding): boolean; words: string } | undefined
  /** For a comment in a review: the faults, without evidence and information. */
  isBrief?: boolean | undefined
  /** The lines of a waivers file that would let the gate pass. */
  waiverEntries?: string[]
}

const SHOWN_LINES = 12
const SHOWN_CHARACTERS = 240
/** A sentence on a type lists up to seven fields with their values, and says something false with its middle cut out. */
const SHOWN_CHARACTERS_OF_TYPES = 1_000

/** What stands in the place of an empty list of what was not checked. */
export const NOTHING_SKIPPED = 'No check was skipped.'

export const HOW_TO_WAIVE = 'To accept these blockers, add this to the waivers file and give each a reason'

function isAboutTypes({ check }: JudgedFinding): boolean {
  return ['type-changed', 'signature-changed', 'type-uncertain', 'declaration-changed'].includes(check)
}

function firstFew(lines: string[]): string[] {
  return lines.length > SHOWN_LINES + 1
    ? [...lines.slice(0, SHOWN_LINES), `… and ${lines.length - SHOWN_LINES} more`]
    : lines
}

/** The first lines of each finding's evidence, demangled, for reports that people read. */
export async function evidenceOf(findings: JudgedFinding[]): Promise<Map<JudgedFinding, string[]>> {
  const evidence = findings.map((finding): [JudgedFinding, string[]] => {
    const hasTypes = finding.types.length > 0 || finding.check === 'declaration-changed'
    const described = finding.details.join('\n')
    const isDescribed = finding.symbols.slice(0, SHOWN_LINES).every((symbol) => described.includes(symbol))
    const importers = finding.importers.map(
      (each) => `${each.package} (${each.file}) imports ${each.symbols.join(', ')}`,
    )
    const details = firstFew(finding.details)
    const reach = finding.symbols.length > 0 ? [`Reached through ${listed(finding.symbols, 4)}`] : []
    const witness = finding.severity === 'info' ? [] : (finding.witness ?? []).map((line) => `| ${line}`)
    const rebuild = finding.rebuild.length > 1 ? [`Rebuild in this order: ${finding.rebuild.join(', ')}`] : []
    return [
      finding,
      [
        ...firstFew(isDescribed || hasTypes ? [] : finding.symbols),
        ...(hasTypes ? [...details, ...reach] : []),
        ...firstFew(importers),
        ...(hasTypes ? [] : details),
        ...witness,
        ...rebuild,
      ],
    ]
  })
  const rewrite = await lineDemangler(evidence.flatMap(([, lines]) => lines))
  const shorten = (finding: JudgedFinding, line: string): string => {
    const half = (isAboutTypes(finding) ? SHOWN_CHARACTERS_OF_TYPES : SHOWN_CHARACTERS) / 2
    return line.length > 2 * half ? `${line.slice(0, half)} … ${line.slice(-half)}` : line
  }
  return new Map(evidence.map(([finding, lines]) => [finding, lines.map((line) => shorten(finding, rewrite(line)))]))
}

/** What to do about a finding, or null where nothing is asked of the reader. */
export function adviceFor(finding: JudgedFinding): { remedy: string; reference: string } | null {
  const { severity, rebuild, waiver } = finding
  const check = checkById(finding.check)
  if (!check || waiver || (severity === 'info' && rebuild.length === 0)) return null
  return { remedy: remedyOf(finding), reference: check.reference }
}

/** A finding's evidence and then its remedy, for formats that have one text for both. */
export function withAdvice(finding: JudgedFinding, evidence: string[] = []): string[] {
  const advice = adviceFor(finding)
  return advice ? [...evidence, `What to do: ${advice.remedy}`] : evidence
}

export function notCheckedInWords({ message, items }: Pick<NotChecked, 'message' | 'items'>): string {
  const isNamed = items.length <= 1 && items.every((item) => message.split(/[:,.]? /).includes(item))
  return isNamed ? message : `${message} (${listed(items)})`
}

export function statusInWords({ waiver, status }: JudgedFinding): string {
  if (waiver)
    return `waived${waiver.base ? ` in ${waiver.base}` : ''} by ${waiver.author} until ${waiver.expiresAt.slice(0, 10)}: ${waiver.reason}`
  return status === 'new' ? 'new' : 'carried over'
}
