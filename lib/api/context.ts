import type { ReleaseQuery } from '../db/selection'
import type { Store } from '../db/store'
import type { KernelChange, SymbolChange, TypeTimeline, Upload } from '../resources'
import { Migrations } from '../resources/migrations'
import type { Sender } from '../use-cases/candidates'
import type { Proposal } from '../use-cases/proposal'
import type { MigrationsQuery } from '../views/migrations'
import type { Tracer } from '../views/pictures/faults'
import type {
  ChangePage,
  KernelChangesQuery,
  SymbolChangesQuery,
  TypeChangePage,
  TypeChangesQuery,
} from './change-pages'

/** An upload as the server saved it. `name` is the caller's, and only helps to tell the format. */
export interface SavedFile {
  path: string
  name: string | undefined
}

export interface UploadedFile extends SavedFile {
  target: ReleaseQuery & { complete?: boolean; base?: string; date?: string; library?: string }
}

export interface UploadedCandidate {
  files: SavedFile[]
  target: ReleaseQuery & Proposal
  sender: Sender
}

export interface UploadedBinaries {
  files: SavedFile[]
  distro: string | undefined
  createdBy: string
}

/** Scanning lies outside this layer, and outside the web process. */
export interface Uploads {
  maxBytes: number
  ingest(file: UploadedFile): Promise<Upload>
  /** Gives the key of the stored candidate. */
  judge(candidate: UploadedCandidate): Promise<string>
  /** Gives the key of the stored table. */
  compat(binaries: UploadedBinaries): Promise<string>
}

/** A library's list of changes can take hundreds of megabytes, so only its pages enter the web process. */
export interface Changes extends Tracer {
  symbols(query: SymbolChangesQuery): Promise<ChangePage<SymbolChange>>
  kernels(query: KernelChangesQuery): Promise<ChangePage<KernelChange>>
  types(query: TypeChangesQuery): Promise<TypeChangePage>
  /** It decodes the declarations of every build that has the type. */
  typeTimeline(name: string): Promise<TypeTimeline>
  migrations(query: MigrationsQuery): Promise<Migrations>
}

export interface Services {
  store: Store
  uploads: Uploads
  changes: Changes
  /** Requests a minute from one client, or 0 for no limit. Unset, there is a default that spares this machine. */
  rateLimit?: number | undefined
  /** How many reverse proxies add to `X-Forwarded-For`. */
  trustProxy: number
  candidateDays: number
  /** Whether reads are open, as by default, or need a token. */
  reads?: 'open' | 'token'
}
