import { z } from '@hono/zod-openapi'
import { COVERAGE_STATES } from '../release/coverage/coverage'
import { RUNTIME_RULES } from '../release/coverage/refusals'
import { BASES } from '../release/coverage/runtime'
import { Count, Evidence, Freshness, Names, orNull, SnapshotRef, Text } from './common'

export const CoverageState = z.enum(COVERAGE_STATES)
export type CoverageState = z.infer<typeof CoverageState>

export const Gpu = z
  .object({
    processor: z.string(),
    family: z.string(),
    products: Names,
    known: z.boolean().describe('False for a target that is no known GPU, such as gfx9999'),
    override: z
      .object({ reportedAs: z.string(), note: z.string() })
      .optional()
      .describe('Where `q` is the output of `rocminfo` under an override: the processor that it took this card for'),
  })
  .openapi('Gpu')
export type Gpu = z.infer<typeof Gpu>

export const NoGpu = z
  .object({ message: z.string(), causes: z.array(z.object({ cause: z.string(), remedy: z.string() })) })
  .describe('Where `q` is the output of a `rocminfo` that lists no GPU: why that may be, the likeliest first')

const Library = {
  key: z.string().describe('Names the library within one snapshot, and in a comparison whose `to` is that snapshot'),
  library: z.string(),
  component: z.string(),
  package: z.string(),
  version: z.string(),
  architecture: z.string(),
  evidence: Evidence,
  compilesAtRunTime: z.boolean(),
}

export const Override = z
  .object({ processor: z.string(), setting: z.string(), advice: z.string() })
  .describe("How to run a near relative's code instead. AMD does not support it")

export const Coverage = {
  state: CoverageState,
  via: Text.describe('The needed library that decides the state, where it is not the library itself'),
  note: Text,
  runtime: z
    .object({
      library: z.string(),
      rule: z.enum(RUNTIME_RULES),
      basis: z
        .enum(BASES)
        .describe("Whether that is read from the library's bytes, or from the table of known runtimes"),
    })
    .optional()
    .describe('The part of the runtime that decides the state, where one does'),
}

export const MatrixCell = z
  .object({
    target: z.string().describe('The processor'),
    ...Coverage,
    targets: Names.describe("The library's own target IDs that run on the processor"),
    kernels: Count.describe('In the largest of those, with its side files'),
    codeObjectVersions: z.array(Count),
    change: z.enum(['gained', 'lost', 'narrowed']).nullable().describe("Of the library's own code, since the baseline"),
    narrowed: Names.describe('The xnack or sramecc modes that went, where another stays'),
    inheritedChange: z
      .enum(['gained', 'lost'])
      .nullable()
      .describe('For a library without GPU code of its own, of the coverage that it inherits'),
    before: orNull(CoverageState).describe('The state in the baseline, if the library was there'),
  })
  .openapi('MatrixCell')
export type MatrixCell = z.infer<typeof MatrixCell>

export const Matrix = z
  .object({
    snapshot: SnapshotRef,
    baseline: orNull(SnapshotRef),
    freshness: Freshness,
    targets: z
      .array(z.object({ ...Gpu.shape, promised: z.boolean() }))
      .describe(
        'The columns: processors that either side ships code for or serves by a fallback, or that the policy names',
      ),
    rows: z.array(
      z.object({
        ...Library,
        hasGpuCode: z.boolean(),
        cells: z.array(MatrixCell).describe('One for each of `targets`'),
      }),
    ),
    removed: z
      .array(z.object({ ...Library, targets: Names.describe('The processors that it had code for') }))
      .describe('Libraries of the baseline that are gone, with no other version in their place'),
  })
  .openapi('Matrix')
export type Matrix = z.infer<typeof Matrix>

export const Support = z
  .object({
    target: z.string(),
    snapshot: SnapshotRef,
    freshness: Freshness,
    answer: z
      .enum(['yes', 'partly', 'no', 'unknown'])
      .describe('Whether the release ships code for the target, through every chain'),
    summary: z.string(),
    promised: z.boolean(),
    override: Override.nullable(),
    applications: Count.describe('How many the release holds; its `applications` resource answers for each'),
    gaps: z
      .array(
        z.object({
          library: z.string(),
          package: z.string(),
          state: CoverageState,
          note: Text,
          runtime: Coverage.runtime,
          affects: Names.describe('Libraries that need it'),
        }),
      )
      .describe('Libraries whose own code is lacking or is not run, or that cannot load'),
    libraries: z
      .array(z.object({ ...Library, ...Coverage, own: CoverageState }))
      .describe('Each library that has or needs GPU code. `state` is the worst on its whole dependency chain'),
  })
  .openapi('Support')
export type Support = z.infer<typeof Support>
