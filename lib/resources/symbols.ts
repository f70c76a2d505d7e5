import { z } from '@hono/zod-openapi'
import { Count, Names, Severity, SnapshotRef, Text } from './common'
import { Component } from './packages'
import { Gpu } from './targets'
import { TypeHit } from './types'

export const Occurrence = z
  .object({
    distro: z.string(),
    release: z.string(),
    package: z.string(),
    version: z.string(),
    component: z.string(),
    library: z.string().describe('The library or program, or the component for side files'),
    role: z.enum(['export', 'import', 'kernel']),
    targets: Names.describe('For a kernel'),
  })
  .openapi('Occurrence')
export type Occurrence = z.infer<typeof Occurrence>

export const SymbolHit = z
  .object({
    name: z.string(),
    demangled: Text,
    occurrences: z.array(Occurrence).describe('In the newest snapshots of releases; at most 20, newest release first'),
  })
  .openapi('SymbolHit')
export type SymbolHit = z.infer<typeof SymbolHit>

export const Indexing = z.boolean().describe('Some names are not searchable yet')

export const ImportsChecked = z
  .object({
    packages: Count.describe('How many packages show what they import'),
    unchecked: Names.describe('Packages that do not, or that could not be read'),
    whole: z.boolean().describe('False where the snapshot holds only some ROCm packages of its release'),
  })
  .describe('How far a list of importers can be trusted')
  .openapi('ImportsChecked')
export type ImportsChecked = z.infer<typeof ImportsChecked>

const Presence = z.enum(['present', 'absent', 'unknown'])
export type Presence = z.infer<typeof Presence>

const TimelineEntry = z
  .object({
    snapshot: SnapshotRef,
    presence: Presence.describe(
      '`unknown` where the package that would hold it was not ingested, or its evidence could not show the symbol',
    ),
    change: z
      .enum(['appeared', 'vanished'])
      .nullable()
      .describe('Against the last release before it in which that is known'),
    providers: z
      .array(z.object({ ...Occurrence.shape, symbolVersions: Names }))
      .describe('Also those that have it only at other versions'),
    importers: z.array(Occurrence).describe('Of the name, from any library'),
    importsChecked: ImportsChecked,
    indexing: z.boolean().describe('Some of its packages could have or import the name, and are not indexed yet'),
    history: z
      .array(z.object({ snapshot: SnapshotRef, change: z.enum(['appeared', 'vanished']) }))
      .describe('Changes between snapshots of this release'),
    findings: z
      .array(z.object({ id: z.string(), severity: Severity, message: z.string() }))
      .describe("Where it vanished: the findings of the release's verdict that name it"),
  })
  .openapi('TimelineEntry')
export type TimelineEntry = z.infer<typeof TimelineEntry>

export const Timeline = z
  .object({
    name: z.string(),
    demangled: Text,
    version: Text.describe('The symbol version that was asked for'),
    indexing: Indexing,
    releases: z.array(TimelineEntry).describe('Whether any library has it. By distro, oldest first'),
    lines: z
      .array(
        z.object({
          distro: z.string(),
          library: z.string().describe('Without the version of its soname, or the component for side files'),
          version: Text.describe('The symbol version, or null for any'),
          releases: z.array(TimelineEntry).describe('Oldest first'),
        }),
      )
      .describe('One for each library of a distro that ever had it, and each version. The worst loss comes first'),
  })
  .openapi('Timeline')
export type Timeline = z.infer<typeof Timeline>

export const LibraryHit = z
  .object({
    snapshot: SnapshotRef,
    library: z.string(),
    architecture: z.string(),
    package: z.string(),
    version: z.string(),
    hasName: z.boolean().describe('It has the name that was sought, and is not another version of the library'),
    hasSymbolVersion: z.boolean().nullable().describe('Null where none was sought, or the evidence has no versions'),
  })
  .openapi('LibraryHit')
export type LibraryHit = z.infer<typeof LibraryHit>

const Sought = z.object({ name: z.string(), version: Text, library: Text })

export const SearchResult = z
  .object({
    sought: Sought.describe('What was read from the query. Of several errors, the first'),
    errors: z
      .array(
        z.object({ ...Sought.shape, symbol: Text.describe('The name to ask a timeline for, if any package has it') }),
      )
      .describe("Each symbol and library that the query's errors complain of"),
    libraries: z.array(LibraryHit).describe('Where the query names a library'),
    components: z.array(Component),
    targets: z.array(Gpu),
    symbols: z.array(SymbolHit),
    moreSymbols: z.boolean(),
    types: z.array(TypeHit),
    moreTypes: z.boolean(),
    indexing: Indexing,
  })
  .openapi('SearchResult')
export type SearchResult = z.infer<typeof SearchResult>
