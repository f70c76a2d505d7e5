// What inputs and snapshots hold besides builds.
import { z } from 'zod'
import { Evidence, maybeText, text, texts } from './fields'

/** An input that could be a package, and was not judged. */
export const Unreadable = z.object({
  /** The package's name, as far as the index or the file name tells. */
  name: text,
  file: text,
  cause: text,
  /** For an input of `ingest`: its real path, by which a later ingest knows that it has read the place again. */
  realPath: text.optional(),
})
export type Unreadable = z.infer<typeof Unreadable>

const RebuildDifference = z.object({
  difference: z.enum(['order-only', 'content']),
  causes: z.array(z.enum(['symbol-order', 'hip-cuid', 'build-path', 'timestamp', 'unexplained'])),
  added: texts.describe('Identifiers that only the second build has'),
  removed: texts.describe('Identifiers that only the first build has'),
  lines: texts.describe('A sample of the differing lines, each starting with `+` or `-`'),
  lineCount: z.int().nonnegative().optional().describe('How many lines `lines` is a sample of. Older results lack it'),
})
export type RebuildDifference = z.infer<typeof RebuildDifference>
export type RebuildCause = RebuildDifference['causes'][number]

/** How two builds of one source differ in one library. */
export const Rebuild = z.object({
  library: text.describe("The library's file name"),
  component: text.describe('What its name or folder suggests, for a release that does not hold the library'),
  evidence: Evidence,
  partial: z.boolean().describe('The diff was cut off'),
  targets: z.array(z.object({ id: text, ...RebuildDifference.shape })),
  host: RebuildDifference.nullable().describe("Differences outside every target's code"),
  unchecked: texts.describe('What the evidence cannot show'),
})
export type Rebuild = z.infer<typeof Rebuild>

/** The entry points that a library is held to. */
export const ExportList = z.object({
  /** The list's file name. */
  name: text,
  /** The soname stem of its library. Null holds whichever library exports most of the list. */
  library: maybeText,
  /** `pattern` is a name or a glob; with `cxx` it is C++ source text. */
  entries: z.array(z.object({ pattern: text.min(1), cxx: z.boolean() })),
})
export type ExportList = z.infer<typeof ExportList>

/** What a set of inputs holds besides builds. */
export const Attachments = z.object({
  unreadable: z.array(Unreadable),
  rebuilds: z.array(Rebuild),
  exportLists: z.array(ExportList),
})
export type Attachments = z.infer<typeof Attachments>

/** An application that its source did not pull. Its size and the limit are in bytes. */
export const Oversized = z.object({ name: text, version: text, size: z.number(), limit: z.number() })
export type Oversized = z.infer<typeof Oversized>

const sourced = { source: text.max(500) }

/** What is kept of a source's index. A release has one for each source, so two releases merge by joining their lists. */
export const SourceIndex = z.object({
  ...sourced,
  format: text,
  architectures: texts,
  /**
   * What a `distro` does not list is not to be had. A `repository` needs a distro beside it, and has the last word only on
   * the packages that it lists. A `part`, such as Debian's experimental, may lack any package or version.
   */
  extent: z.enum(['distro', 'repository', 'part']),
  /** Every name that it lists or provides, as a filter of `name-filter.ts`. */
  names: z.base64(),
  /** The packages that matter, as `source-index.ts` packs them. */
  excerpt: z.base64(),
  /** The versions of the other packages, which an upload may come to need. Absent where they are too many. */
  others: z.base64().optional(),
})
export type SourceIndex = z.infer<typeof SourceIndex>

/** In a snapshot, each attachment has the source that brought it. */
export const SourcedAttachments = z.object({
  unreadable: z.array(Unreadable.extend(sourced)),
  rebuilds: z.array(Rebuild.extend(sourced)),
  exportLists: z.array(ExportList.extend(sourced)),
  /** The sources whose selection may leave out ROCm packages that the release has. Absent where there is none. */
  narrowedBy: z.array(sourced.source).optional(),
  oversized: z.array(Oversized.extend(sourced)).optional(),
  indexes: z.array(SourceIndex).optional(),
  /** Only in a snapshot of an overlay, which holds all of its base too. */
  overlay: z
    .object({
      base: text,
      /** Of the overlay's own packages. The snapshot is as complete as the base. */
      complete: z.boolean(),
      /** Its packages that the base has in a newer version, as `name version`. */
      outranked: texts,
      /** The builds that it renames, before and after. */
      counterparts: texts,
    })
    .optional(),
})
export type SourcedAttachments = z.infer<typeof SourcedAttachments>
