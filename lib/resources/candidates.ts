import { z } from '@hono/zod-openapi'
import { OUTCOMES } from '../verdict/gate'
import { Names, orNull, SnapshotRef, Text, Time, Verdict } from './common'
import { ReleaseReadiness } from './findings'
import { MigrationCompanions } from './migrations'
import { TypeChange } from './types'

export const CandidatePackage = z.object({
  name: z.string(),
  version: z.string(),
  replaces: Text.describe('The stored version'),
  downgrade: z.boolean().describe('The stored version is the newer one'),
})

export const Proposed = z.object({
  removed: z.array(z.object({ name: z.string(), version: z.string() })).describe('The packages that leave the release'),
  migration: z
    .object({
      from: z.string().describe('As DISTRO/RELEASE'),
      sources: Names,
      companions: orNull(MigrationCompanions).describe('Null where it brings no new blocker'),
    })
    .nullable(),
})

/** What `check --with` prints, with or without a server. */
export const CandidateResult = z.object({
  ...ReleaseReadiness.shape,
  verdict: Verdict.describe('Of the release as it would be with the candidate'),
  headline: z.string().describe('What the candidate brings, and what becomes of the release'),
  outcome: z.enum(OUTCOMES).describe('Of the candidate alone, as `--fail-on new` has it'),
  candidates: z.array(CandidatePackage),
  ...Proposed.shape,
  releaseBaseline: orNull(SnapshotRef).describe("What the release's own drift is from, unless a baseline was chosen"),
  releaseVerdict: Verdict.describe('Of the release as it stands now, without the candidate'),
  outdated: z.boolean().describe('The release, its baseline, its policy or the rules have changed since'),
})
export type CandidateResult = z.infer<typeof CandidateResult>

export const CandidateReadiness = z
  .object({
    id: z.string(),
    url: z.string().describe('Its page'),
    createdAt: Time,
    createdBy: z.string().describe("The token's name"),
    expiresAt: Time,
    ...CandidateResult.shape,
    demangled: z.record(z.string(), z.string()).describe("C++ source text for the findings' mangled symbols"),
    markdown: z.string().describe('The report as a review comment'),
  })
  .openapi('CandidateReadiness')
export type CandidateReadiness = z.infer<typeof CandidateReadiness>

export const Candidate = z
  .object(CandidateReadiness.shape)
  .pick({
    id: true,
    url: true,
    createdAt: true,
    createdBy: true,
    expiresAt: true,
    candidates: true,
    removed: true,
    migration: true,
    snapshot: true,
    verdict: true,
    outcome: true,
    headline: true,
    counts: true,
    outdated: true,
  })
  .openapi('Candidate')
export type Candidate = z.infer<typeof Candidate>

export const LibraryTypeChanges = z
  .object({
    library: z.string(),
    newSoname: z.boolean().describe('A new soname keeps old binaries away from what breaks'),
    changes: z.array(TypeChange),
  })
  .openapi('LibraryTypeChanges')
export type LibraryTypeChanges = z.infer<typeof LibraryTypeChanges>
