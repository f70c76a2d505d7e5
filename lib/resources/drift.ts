import { z } from '@hono/zod-openapi'
import { CODE_SCOPES } from '../drift/kernels/code-comparison'
import { KERNEL_ASPECTS } from '../drift/kernels/kernel-drift'
import { NOISE_KINDS } from '../release/noise'
import { Count, Freshness, Names, orNull, SnapshotRef, Text } from './common'
import { NotChecked } from './findings'

const ExportCounts = z
  .object({ added: Count, removed: Count, changed: Count, noiseAdded: Count, noiseRemoved: Count })
  .describe('Noise is counted apart')
  .openapi('ExportCounts')

const TypeCounts = z
  .object({
    breaking: Count.describe('Changes that would make an old binary misbehave'),
    harmless: Count.describe(
      'The others, with those that only stop a rebuild and those that the evidence does not settle',
    ),
  })
  .describe('Changed types and signatures that exports reach')
  .openapi('TypeCounts')

const KernelCounts = {
  kernelsCompared: z.boolean().describe('False where a side does not list its kernels, so that the counts say nothing'),
  kernelsAdded: Count,
  kernelsRemoved: Count,
  layoutsCompared: z
    .boolean()
    .describe('False also where kernels are known only by name, so that the next two counts say nothing'),
  kernelsChanged: Count.describe('Their argument layout or wavefront size changed'),
  kernelsRegressed: Count.describe('They began to spill registers or use scratch memory'),
}

export const ReleaseDrift = z
  .object({
    release: z.string(),
    snapshot: SnapshotRef,
    baseline: orNull(SnapshotRef).describe('Null for the first release, which has no drift'),
    freshness: Freshness,
    libraries: z.object({
      compared: Count,
      added: Count,
      removed: Count,
      notChecked: Count,
      exportsCompared: Count.describe('How many of them all `exports` covers'),
      kernelsCompared: Count.describe('How many of `compared` had all of their GPU code and kernels compared'),
    }),
    exports: orNull(ExportCounts).describe('Whatever the `target`. Null where no exports could be compared'),
    types: z
      .object({
        libraries: Count.describe('How many libraries had their types compared'),
        ...TypeCounts.shape,
        underNewSoname: Count.describe('How many of `breaking` came with a new soname, and so do not block'),
      })
      .nullable()
      .describe('Null where no types could be compared'),
    sonameChanges: z.array(z.object({ component: z.string(), from: z.string(), to: z.string() })),
    targets: z.array(
      z.object({
        target: z.string().describe('A processor, a generic target or SPIR-V'),
        ...KernelCounts,
        partial: z.boolean().describe('The counts leave out a library or a part of one, which could not be compared'),
        gainedBy: Names.describe('Libraries that gained the target; more modes of one that they had do not count'),
        lostBy: Names.describe('Libraries that no longer run on the target'),
        narrowedBy: Names.describe('Libraries that lost only an xnack or sramecc mode of it'),
      }),
    ),
    components: Names.describe('The components of either side, whatever the filter'),
  })
  .openapi('ReleaseDrift')
export type ReleaseDrift = z.infer<typeof ReleaseDrift>

const LibraryVersion = z
  .object({ library: z.string(), package: z.string(), version: z.string(), targets: Names })
  .nullable()
const CodeSummary = z
  .object({ targets: Names, kernels: Count.nullable(), codeObjectVersions: z.array(Count), bytes: Count.nullable() })
  .nullable()

const KernelFamilies = z.object({ added: Names, removed: Names }).nullable()

export const LibraryDrift = z
  .object({
    key: z.string().describe('Pass as `library` to list its symbols, kernels and types'),
    component: z.string(),
    architecture: z.string(),
    status: z.enum(['compared', 'added', 'removed', 'not-checked']),
    before: LibraryVersion,
    after: LibraryVersion,
    exports: orNull(ExportCounts).describe(
      'Null where they could not be compared. An added or a removed library counts all of its own',
    ),
    movedTo: z
      .array(z.object({ library: z.string(), exports: Count }))
      .default([])
      .describe('The other libraries that have some of the removed exports now'),
    types: orNull(TypeCounts).describe('Null where they could not be compared'),
    brokenTypes: Names.default([]).describe(
      'The names behind `types.breaking`. A total counts each once for a component',
    ),
    targets: z
      .array(
        z.object({
          target: z.string(),
          gained: z.boolean(),
          lost: z
            .boolean()
            .describe('It no longer runs there, whether its code went or the runtime stopped running it'),
          narrowed: Names.default([]).describe('The xnack or sramecc modes that went, where another stays'),
          ...KernelCounts,
          kernelFamilies: KernelFamilies.default(null).describe('Base names that only one side has on this target'),
          before: CodeSummary,
          after: CodeSummary,
        }),
      )
      .nullable()
      .describe('Null where GPU code could not be compared'),
    codeCompared: z
      .enum(CODE_SCOPES)
      .nullable()
      .default(null)
      .describe('What `targets` covers: all GPU code, only that in the library itself, or only that in its side files'),
    kernelFamilies: KernelFamilies.describe(
      'Base names that only one side has on any target, where kernels came or went',
    ),
  })
  .openapi('LibraryDrift')
export type LibraryDrift = z.infer<typeof LibraryDrift>

export const Comparison = z
  .object({
    from: SnapshotRef,
    to: SnapshotRef,
    libraries: z.array(LibraryDrift),
    typesNotChecked: z
      .array(NotChecked)
      .describe(
        'Whatever the filter: why libraries have no `types` (`type-layouts`), and the headers that were not read (`headers`)',
      ),
  })
  .openapi('Comparison')
export type Comparison = z.infer<typeof Comparison>

export const Change = z.enum(['added', 'removed', 'changed'])

export const SymbolChange = z
  .object({
    change: Change,
    library: z.string(),
    name: z.string(),
    demangled: Text,
    version: Text,
    type: Text,
    binding: Text,
    noise: z.enum(NOISE_KINDS).nullable(),
    detail: Text.describe('What changed, for a changed symbol'),
    movedTo: Text.describe('For a removed symbol that is no noise, another library that exports it now'),
  })
  .openapi('SymbolChange')
export type SymbolChange = z.infer<typeof SymbolChange>

const KernelFacts = z
  .object({
    layout: Text.describe('Explicit arguments as `offset:size:kind`'),
    wavefrontSize: Count.nullable(),
    vgprs: Count.nullable(),
    spills: Count.nullable(),
    scratchBytes: Count.nullable(),
    ldsBytes: Count.nullable(),
  })
  .nullable()

export const KernelChange = z
  .object({
    change: Change,
    name: z.string(),
    demangled: Text,
    family: z.string().describe('Its name without template arguments and parameters'),
    aspects: z.array(z.enum(KERNEL_ASPECTS)),
    before: KernelFacts,
    after: KernelFacts,
  })
  .openapi('KernelChange')
export type KernelChange = z.infer<typeof KernelChange>
