import { z } from '@hono/zod-openapi'
import { ROLES } from '../policy/role'
import { Freshness, Names, orNull, Severity, SnapshotRef, Text } from './common'
import { Coverage, Gpu, Override } from './targets'

export const ApplicationCell = z
  .object({
    target: z.string(),
    answer: z
      .enum(['yes', 'partly', 'no', 'unknown', 'host-only', 'cannot-load'])
      .describe('Whether the whole chain ships code for the target. `host-only`: nothing on it has GPU code'),
    summary: z.string(),
    ...Coverage,
    chain: Names.describe("From the application's binary to the one that decides `state`"),
    package: Text.describe('The package that holds the last of `chain`'),
    gaps: z
      .array(
        z.object({ name: z.string(), package: z.string(), isProgram: z.boolean(), state: Coverage.state, note: Text }),
      )
      .describe('Every binary on its chains whose own code does not wholly serve the target'),
    override: Override.nullable(),
  })
  .openapi('ApplicationCell')
export type ApplicationCell = z.infer<typeof ApplicationCell>

export const Application = z
  .object({
    package: z.string(),
    version: z.string(),
    architecture: z.string(),
    source: z.string(),
    summary: Text,
    role: z.enum(ROLES),
    uses: Names.describe('The ROCm libraries on its chains'),
    loads: z.boolean().describe('False if a finding says that one of its binaries cannot load'),
    hasGpuCode: z.boolean().describe('Of its own'),
    findings: z
      .array(
        z.object({ id: z.string(), check: z.string(), severity: Severity, message: z.string(), waived: z.boolean() }),
      )
      .describe('The blockers and warnings that are about it or that hit it'),
    cells: z.array(ApplicationCell).describe('One for each of `targets`'),
  })
  .openapi('Application')
export type Application = z.infer<typeof Application>

export const Applications = z
  .object({
    snapshot: SnapshotRef,
    baseline: orNull(SnapshotRef),
    freshness: Freshness,
    targets: z.array(z.object({ ...Gpu.shape, promised: z.boolean() })),
    rows: z.array(Application).describe('Those with GPU code on their chain come first'),
    notChecked: Names.describe('Sentences on the applications that the release has and that were not read'),
  })
  .openapi('Applications')
export type Applications = z.infer<typeof Applications>
