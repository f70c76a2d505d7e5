import { z } from 'zod'
import type { Inputs } from '@/lib/release/inputs'
import type { Oversized } from '@/lib/facts/schema'
import type { KeptIndex } from '@/lib/facts/source-index'
import type { ScanOptions } from '../scan'

/** One thing to scan. It may travel through the queue, so it is plain data and holds no credentials. */
export interface Item {
  /** Changes whenever the content does. For a package of an index it is the checksum, as in `sha256:…`. */
  key: string
  /** The package's name. */
  name: string
  /** Where it is, from the source's root. */
  file: string
  /** In bytes, where the index states it. */
  size?: number
  /** Items with the same lock are fetched one at a time. By default it is the key. */
  lock?: string
  /** It is taken only because it depends on ROCm. */
  isApplication?: boolean
}

/** What orders the builds of one package. */
const Revision = z.object({
  version: z.string(),
  /** Where the package manager numbers builds apart from their version. */
  release: z.number().optional(),
})
export type Revision = z.infer<typeof Revision>

/** What tells an index from an older one. */
export const Edition = z.object({
  /** The date that it gives itself, in ISO 8601. */
  date: z.string().nullable(),
  /** By package and architecture. */
  revisions: z.record(z.string(), Revision),
})
export type Edition = z.infer<typeof Edition>

/** All that a source holds at one time. */
export interface Listing<I extends Item = Item> {
  items: I[]
  /** What the source holds besides, and why that is not scanned. */
  leftOut?: Pick<Inputs, 'unreadable' | 'passedOver'>
  /** The applications that are left out for their size. */
  oversized?: Oversized[]
  edition?: Edition
  index?: KeptIndex
  /** For a source with a history: when this was current, and where the next pull goes on from. */
  at?: Date
  cursor?: string
}

/** Bad input is thrown as `located` throws it: under the item's name, with the bare fault as its cause. */
type Scan = (options: Omit<Required<ScanOptions>, 'keepBuild'>) => Promise<Partial<Inputs>>

export interface FetchContext {
  signal: AbortSignal
  progress(message: string): void
  /** Scans an item that has arrived, and records the result under its key and under `otherKeys`. */
  keep(item: Item, scan: Scan, otherKeys?: string[]): Promise<void>
}

export interface ListContext extends FetchContext {
  /** What the last pull noted about its index files, and the notes for the next. */
  notes: { last: Record<string, unknown>; next: Record<string, unknown> }
  /** The cursor of the last listing that was published. */
  cursor: string | null
}

/** What differs from one type of source to another. Whatever these methods throw fails the pull. */
export interface Connector<I extends Item = Item> {
  /** Oldest first. The last listing is the present. */
  list(context: ListContext): Promise<Listing<I>[]>
  /** Gets an item, verifies it, and hands it to `context.keep`. */
  fetch(item: I, context: FetchContext): Promise<void>
  /** The package manager's order, for the revisions of an edition. */
  compare?(a: Revision, b: Revision): number
  /** `list` calls `keep`, and so must run in a scanner process, as `fetch` always does. */
  scansToList?: boolean
  /** Only the worker that listed the items can fetch them. */
  isLocal?: boolean
  /** For a watched source: a value that is cheap to get and changes when the contents do. */
  probe?(): Promise<string>
}

/** What it takes to open a source again in another process. It may hold credentials, so it is never stored. */
export interface Origin {
  type: string
  entry: object
  folder: string
}

export interface Source extends Connector {
  origin: Origin
  name: string
  type: string
  distro: string
  release: string
  /** The release that its own is an overlay on. */
  base?: string | undefined
  /** Null for a source that is pulled on demand only. */
  schedule: string | null
  /** Its selection may leave out ROCm packages that its repository has. */
  isNarrowed: boolean
  /** A preset brought it unasked, so its mirror need not carry it. */
  isOptional?: boolean
  /** A digest of the settings that decide what a pull finds. */
  digest: string
}
