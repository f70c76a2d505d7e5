import { z } from '@hono/zod-openapi'
import { Count, Names, orNull, SnapshotRef, Text } from './common'
import { Gpu } from './targets'

export const Step = z
  .object({
    label: z.string().describe('Its release, or within a release its date and ID'),
    snapshot: SnapshotRef,
    baseline: orNull(SnapshotRef).describe('What it is compared with. Null where nothing was compared'),
    unreadable: Names.describe('Files that could not be read'),
    rocmVersions: Names.describe('The ROCm releases that its packages come from, the one of most packages first'),
    uploads: z
      .array(
        z.object({
          component: z.string(),
          from: Text,
          to: Text,
          removed: Names.describe('Its packages that went, where none came and others stay'),
        }),
      )
      .describe(
        'The components whose builds came, changed or went since `baseline`, with the versions of those builds',
      ),
  })
  .describe('A column of a picture')
  .openapi('Step')
export type Step = z.infer<typeof Step>

const Axis = z.object({
  distro: z.string(),
  release: Text.describe("The release whose snapshots the steps are. Null where they are the distro's releases"),
  total: Count.describe('How many steps there are in all, of which `steps` are the last'),
  steps: z.array(Step).describe('Oldest first. Every row has one cell for each'),
})
export type Axis = z.infer<typeof Axis>

const Moved = z.array(z.object({ key: z.string(), library: z.string(), component: z.string() }))

export const TargetCell = z
  .object({
    libraries: Count.describe('Those that have or need GPU code, or may. The next four add up to it'),
    shipped: Count.describe('They ship code for the processor, and so does all that they need'),
    partial: Count,
    lacking: Count,
    unknown: Count,
    cutOff: Count.describe('Those not in `shipped` that have code of their own, and need a library that lacks it'),
    lost: Moved.describe('Libraries that no longer run on the processor, or that had code for it and are gone'),
    gained: Moved.describe('Libraries of both sides that gained it'),
  })
  .openapi('TargetCell')
export type TargetCell = z.infer<typeof TargetCell>

const TargetRow = z.object({ ...Gpu.shape, cells: z.array(TargetCell) })
export type TargetRow = z.infer<typeof TargetRow>

export const TargetsPicture = Axis.extend({
  rows: z.array(TargetRow).describe('Each processor that a step ships code for or promises'),
  notCompared: z.array(Count).describe('For each step, how many libraries could have lost a target unseen'),
}).openapi('TargetsPicture')
export type TargetsPicture = z.infer<typeof TargetsPicture>

export const SideBySide = z
  .object({ steps: z.array(Step).describe('By distro, oldest first'), rows: z.array(TargetRow) })
  .describe('Nothing is compared, so `lost` and `gained` are empty')
  .openapi('SideBySide')
export type SideBySide = z.infer<typeof SideBySide>

const Share = { partial: z.boolean().describe('The counts leave out libraries, or parts of them, that are not known') }

const TargetPoint = z.object({
  coverage: TargetCell,
  size: z
    .object({ bytes: Count, ...Share })
    .nullable()
    .describe('Of the code that runs on the processor, unpacked. Null where none of it is known'),
  kernels: z
    .object({
      familiesAdded: Names.describe("Base names that are new to a library's code for the processor"),
      familiesRemoved: Names.describe('Base names that are gone from a library which removed kernels for it'),
      added: Count.describe('Every template instance'),
      removed: Count,
      ...Share,
    })
    .nullable()
    .describe('In the libraries that have code for it on both sides. Null where none could be compared'),
  layouts: z
    .object({ changed: Count, spilling: Count.describe('Kernels that began to spill or use scratch memory'), ...Share })
    .nullable(),
})
export type TargetPoint = z.infer<typeof TargetPoint>

export const TargetPicture = Axis.extend({ gpu: Gpu, cells: z.array(TargetPoint) }).openapi('TargetPicture')
export type TargetPicture = z.infer<typeof TargetPicture>

const Bytes = z.number().int().nonnegative()

const SizeCell = z.object({
  installedBytes: Bytes.describe('As they lie in the files'),
  estimatedBytes: Bytes.describe('The part of those that is a share of bundles compressed with other targets'),
  unpackedBytes: Bytes.describe('With compressed GPU code unpacked'),
  downloadBytes: Bytes.describe('An estimate of its share of the package files'),
})

export const SizesPicture = Axis.extend({
  totals: z.array(
    z.object({
      installedBytes: Bytes,
      sharedBytes: Bytes.describe('What no target accounts for. With the rows, it adds up to `installedBytes`'),
      downloadBytes: Bytes,
      unsized: Names.describe('Packages with no sizes: reports, and those that an older rocm-health scanned'),
      partial: z.boolean().describe('The figures leave out these, or packages that were not ingested or not read'),
      growth: z
        .array(z.object({ id: z.string(), component: z.string(), message: z.string() }))
        .describe('Its `size-grew` findings, the largest first'),
    }),
  ),
  rows: z
    .array(z.object({ ...Gpu.shape, cells: z.array(SizeCell.nullable()) }))
    .describe('A cell is null where only unsized packages could hold the target'),
})
  .describe("Of ROCm's packages, without applications and tests")
  .openapi('SizesPicture')
export type SizesPicture = z.infer<typeof SizesPicture>

export const ComponentCell = z
  .object({
    state: z
      .enum(['first', 'added', 'updated', 'same', 'removed', 'absent', 'unknown'])
      .describe(
        '`first` has nothing to be compared with. `unknown` is not in a snapshot that is partial or unreadable',
      ),
    version: Text,
    libraries: Count.describe('How many of its libraries were there to compare'),
    sonames: z.array(z.object({ from: z.string(), to: Text.describe('Null where the library is gone') })),
    symbols: z
      .object({
        broken: Count.describe('Removed or resized under the same soname'),
        dropped: Count.describe('Removed along with their soname'),
        added: Count,
        noise: Count.describe('Added or removed'),
        ...Share,
      })
      .nullable()
      .describe('Null where none were compared'),
    types: z
      .object({
        broken: Count.describe('Under the same soname'),
        underNewSoname: Count,
        harmless: Count,
        ...Share,
      })
      .nullable()
      .describe('Null where none were compared'),
    isRepair: z.boolean().describe('It only undoes what earlier uploads broke, and so breaks nothing'),
    severity: z.enum(['blocker', 'warning']).nullable().describe('Of its worst finding about the ABI, waived or not'),
    packages: Names.describe("ROCm's own packages that break, or that still need an old soname"),
    applications: Names.describe('The applications that do'),
  })
  .openapi('ComponentCell')
export type ComponentCell = z.infer<typeof ComponentCell>

export const ComponentsPicture = Axis.extend({
  rows: z.array(z.object({ component: z.string(), cells: z.array(ComponentCell) })).describe('The latest breaks first'),
}).openapi('ComponentsPicture')
export type ComponentsPicture = z.infer<typeof ComponentsPicture>

export const Blocker = z
  .object({
    id: z.string().describe("The finding's"),
    check: z.string(),
    component: z.string(),
    message: z.string(),
    applications: Names,
    packages: Names.describe("ROCm's other packages that it hits"),
    targets: Names,
    causes: Names.describe('The IDs of the findings that it only follows from'),
  })
  .openapi('Blocker')
export type Blocker = z.infer<typeof Blocker>

const FaultState = z
  .enum(['new', 'open', 'fixed', 'gone', 'unknown'])
  .describe(
    '`new` was brought, widened or brought back. `gone` went with its library or component. `unknown` may have been fixed, which could not be checked',
  )
export type FaultState = z.infer<typeof FaultState>

const Sighting = z.object({
  message: z.string().describe('As this step words it, or the last one that had it'),
  against: z.number().int().nullable().describe('The ID of the snapshot that it shows against'),
  uploads: Names.describe('The components whose upload brought or ended it here. Empty where none did so by itself'),
})

const Fault = z.object({
  ...Blocker.shape,
  cells: z.array(FaultState.nullable()),
  sightings: z.array(Sighting.nullable()).describe('One for each cell'),
})
export type Fault = z.infer<typeof Fault>

export const FaultsPicture = Axis.extend({
  rows: z.array(Fault).describe('Each blocker, waived or not, from the step that brought it to the one that fixed it'),
}).openapi('FaultsPicture')
export type FaultsPicture = z.infer<typeof FaultsPicture>

export const ReleaseChanges = z
  .object({
    step: Step.describe("The newest snapshot, against the release's previous one or else against the release before"),
    new: z
      .array(Blocker)
      .describe('Causes ahead of what follows from them, then by the applications and the GPUs that they hit'),
    fixed: z.array(Blocker),
    standing: z.array(Blocker).describe("The other blockers of the release's verdict"),
  })
  .describe('`new` and `standing` leave out what is waived')
  .openapi('ReleaseChanges')
export type ReleaseChanges = z.infer<typeof ReleaseChanges>
