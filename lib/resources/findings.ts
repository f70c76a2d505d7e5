import { z } from '@hono/zod-openapi'
import { SKIPPED_KINDS, TOPICS } from '../checks/not-checked'
import { WAIVER_STATES } from '../db/waivers'
import { STAMP } from '../verdict/stamp'
import { FITS } from '../verdict/waiver-fit'
import { isWebUrl } from '../web-url'
import { Count, Counts, Evidence, Freshness, Names, orNull, Severity, SnapshotRef, Text, Time, Verdict } from './common'

const Value = z.union([z.string(), z.number(), z.boolean(), Names, z.null()])

/** The defaults are for findings that were stored before there were kinds. */
export const Finding = z
  .object({
    id: z
      .string()
      .describe(
        "The same from release to release. It ends in `:upload` for a candidate's lesser fault under an ID that the release already has",
      ),
    check: z.string(),
    severity: Severity,
    status: z.enum(['new', 'carried']).describe('`carried` if the baseline had it too'),
    since: Count.nullable()
      .default(null)
      .describe('For drift that an upload brought and the baseline does not show: the snapshot before that upload'),
    component: z.string(),
    architecture: z.string(),
    package: Text,
    version: Text,
    library: Text,
    evidence: Evidence,
    kind: z
      .string()
      .default('unclassified')
      .describe('Its cause, among those that the check knows, or `unclassified` in an old candidate'),
    fields: z
      .record(z.string(), z.union([Value, z.array(z.record(z.string(), Value))]))
      .default({})
      .describe('The particulars of that kind'),
    message: z.string(),
    remedy: z.string().default('').describe('The one thing to do, with code in backticks'),
    targets: Names,
    symbols: Names.describe(
      "Symbols or kernels, mangled. A long list is cut; the finding's `symbols` resource has all",
    ),
    symbolCount: Count,
    types: Names.describe('Changed structs, unions, enums and typedefs; `symbols` has the exports that reach them'),
    items: Names.describe('Sonames, packages or files at fault'),
    seen: Names.default([]).describe(
      'What was seen of the listed things, where their names do not say it all. A long list is cut',
    ),
    details: Names.describe('Lines of evidence'),
    witness: Names.optional().describe('For a change in headers: lines of C++ that show it'),
    importers: z.array(z.object({ package: z.string(), file: z.string(), symbols: Names })),
    rebuild: Names.describe('Packages to rebuild, in dependency order'),
    applications: Names.describe('The application packages that it hits, at once or down a chain'),
    causes: Names.describe('The IDs of the findings that it only follows from'),
    extent: z
      .string()
      .describe('Stands for its severity, all that it lists and what was seen of that. Send it with a waiver'),
    waiver: z
      .object({
        id: Count,
        reason: z.string(),
        author: z.string(),
        expiresAt: Time,
        bugUrl: Text.optional(),
        base: z.string().optional().describe('The base that an overlay has it from'),
      })
      .nullable(),
  })
  .openapi('Finding')
export type Finding = z.infer<typeof Finding>

export const FixedFinding = z
  .object(Finding.shape)
  .pick({
    id: true,
    check: true,
    severity: true,
    component: true,
    package: true,
    version: true,
    library: true,
    message: true,
  })
  .openapi('FixedFinding')
export type FixedFinding = z.infer<typeof FixedFinding>

export const FindingSymbol = z
  .object({ name: z.string(), demangled: Text, importers: Names.describe('Packages that import it') })
  .openapi('FindingSymbol')
export type FindingSymbol = z.infer<typeof FindingSymbol>

/** An entry that was stored before there were kinds has only its words. */
function withKind(entry: unknown): unknown {
  const { kind, what, message } = Object(entry) as Record<string, unknown>
  return kind === undefined ? { ...Object(entry), kind: 'unclassified', fields: { what, message } } : entry
}

export const NotChecked = z
  .preprocess(
    withKind,
    z.object({
      what: z.enum(TOPICS).describe('Its topic'),
      kind: z.enum(SKIPPED_KINDS).describe('Why it was not checked'),
      fields: z.record(z.string(), z.union([z.string(), z.number()])).describe('The particulars of that kind'),
      message: z.string(),
      items: Names.describe('The packages, libraries or files that it applies to'),
    }),
  )
  .openapi('NotChecked')
export type NotChecked = z.infer<typeof NotChecked>

export const ReleaseReadiness = z
  .object({
    verdict: Verdict,
    summary: z.string(),
    distro: z.string(),
    release: z.string(),
    base: z.string().nullable().describe('For an overlay, the release that it is judged as installed on'),
    snapshot: SnapshotRef,
    baseline: orNull(SnapshotRef),
    baselineIsLater: z
      .boolean()
      .default(false)
      .describe('The baseline is a later snapshot of the release, or of a later release, so drift reads backwards'),
    isVerdict: z
      .boolean()
      .describe("False for a comparison with a baseline of the reader's choice, which is not the release's verdict"),

    freshness: Freshness,
    past: z
      .object({
        at: Time,
        logged: orNull(z.object({ verdict: Verdict, blockers: Count, warnings: Count, waived: Count })),
      })
      .nullable()
      .describe("Set for an earlier state, which has the waivers of its time and today's policy"),
    counts: Counts,
    findings: z.array(Finding).describe('Worst first'),
    fixed: z.array(FixedFinding).describe('Findings of the baseline that are gone, and not merely unchecked'),
    notChecked: z.array(NotChecked),
    changeDoubt: Text.describe('Why the change from the baseline cannot be judged, such as an unreadable input'),
    rocmVersions: z
      .array(z.object({ version: z.string(), packages: Names }))
      .describe('The ROCm releases that its packages come from'),
  })
  .openapi('Readiness')
export type ReleaseReadiness = z.infer<typeof ReleaseReadiness>

export const Check = z
  .object({
    id: z.string(),
    title: z.string(),
    severity: Severity,
    explanation: z.string(),
    remedy: z.string().describe('In general terms, for each of its kinds'),
    reference: z.url().describe('The specification or manual that it rests on'),
  })
  .describe('`explanation` and `remedy` mark code with backticks')
  .openapi('Check')
export type Check = z.infer<typeof Check>

export const Waiver = z
  .object({
    id: Count,
    distro: z.string(),
    release: z.string(),
    findingId: z.string(),
    state: z.enum(WAIVER_STATES),
    reason: z.string(),
    author: z.string(),
    bugUrl: Text,
    createdBy: z.string().describe("The token's name"),
    createdAt: Time,
    expiresAt: Time,
    revokedAt: Time.nullable(),
    revokedBy: Text,
    revokeReason: Text,
    covers: z.object({
      severity: Severity,
      library: Text.describe('The soname that it was made for'),
      targets: Names,
      symbolCount: Count,
      types: Names,
      items: Names,
      seen: Names.describe("The finding's `seen` when it was waived. A long list is cut"),
    }),
    caveat: Text.describe('Why a waiver of an earlier version may cover less than it did'),
    fit: z.enum(FITS).nullable().describe("How an active waiver fits the release's findings now"),
    growth: Names.describe('What its finding has beyond it'),
  })
  .openapi('Waiver')
export type Waiver = z.infer<typeof Waiver>

const MOST_WAIVED_AT_ONCE = 2_000

function words(hint: string, most: number): z.ZodString {
  return z.string(hint).trim().min(1, hint).max(most, `use at most ${most} characters`)
}

const chosenFinding = {
  findingId: words("give the finding's ID", 1_000),
  extent: z
    .string()
    .max(100)
    .regex(STAMP, "give the finding's `extent` as it was read")
    .optional()
    .describe("The finding's `extent` as you saw it. If it has changed since, the answer is 409"),
}

const waiverTerms = {
  reason: words('say why the release can ship with this', 2_000),
  author: words("give a name, or leave it out for the token's", 200).optional().describe("By default the token's name"),
  bugUrl: words('give a URL, or leave it out', 2_000).refine(isWebUrl, 'give an http or https URL').optional(),
  expiresAt: z.union([z.iso.datetime({ offset: true }), z.iso.date()], 'give an ISO 8601 date or time'),
}

export const NewWaiver = z.object({ ...chosenFinding, ...waiverTerms }).openapi('NewWaiver')
export type NewWaiver = z.infer<typeof NewWaiver>

export const NewWaivers = z
  .object({
    findings: z
      .array(z.object(chosenFinding), 'give a list of findings')
      .min(1, 'choose at least one finding')
      .max(MOST_WAIVED_AT_ONCE, `choose at most ${MOST_WAIVED_AT_ONCE} at once`),
    withFollowers: z.boolean().optional().describe('Also waive each finding that has one of these among its `causes`'),
    ...waiverTerms,
  })
  .openapi('NewWaivers')
export type NewWaivers = z.infer<typeof NewWaivers>
