import { z } from '@hono/zod-openapi'
import { SYSTEM_BASES } from '../release/compat/system'
import { Names, Text, Time } from './common'
import { Gpu } from './targets'

const Answer = z.enum(['yes', 'partly', 'no', 'unknown'])
export type CompatAnswer = z.infer<typeof Answer>

const SystemVersion = z.object({
  version: z.string(),
  basis: z.enum(SYSTEM_BASES).describe("A `floor` is only the least that the release's own packages need"),
})

const CompatRelease = z
  .object({
    distro: z.string(),
    release: z.string(),
    loads: Answer.describe('`partly`: of several variants of a plug-in, only some load'),
    reasons: Names.describe('For the binaries that do not load or may not, the sure ones first. At most 20'),
    assumed: Names.describe('The libraries from outside ROCm that count as given'),
    system: z
      .object({ glibc: SystemVersion, 'libstdc++': SystemVersion, libgcc: SystemVersion })
      .nullable()
      .describe('Null for an image, which brings its own'),
    promised: Names.describe("The processors that the release's policy promises"),
    gpus: z.array(
      z.object({
        processor: z.string(),
        answer: Answer.describe('Whether there is code all the way down. `no` wherever it does not load'),
        reason: Text.describe('Null for a plain `yes`, and where it does not load'),
      }),
    ),
  })
  .openapi('CompatRelease')
export type CompatRelease = z.infer<typeof CompatRelease>

export const Compat = z.object({
  inputs: z.array(z.object({ name: z.string(), version: z.string() })),
  targets: z.array(Gpu).describe('The GPUs that the inputs have code for, or that some release serves'),
  releases: z.array(CompatRelease),
  notChecked: Names.describe('Sentences on the inputs that could not be read'),
})
export type Compat = z.infer<typeof Compat>

export const KeptCompat = Compat.extend({
  id: z.string(),
  url: z.string().describe('Its page'),
  createdAt: Time,
  markdown: z.string().describe('The table, for a README'),
}).openapi('Compat')
export type KeptCompat = z.infer<typeof KeptCompat>
