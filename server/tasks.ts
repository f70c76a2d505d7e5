import { listMigrations, submitCandidate } from '@/ingest/candidate'
import { ingestInto } from '@/ingest/ingest'
import { scanFile, type ScanOptions } from '@/ingest/scan'
import { loadBackup } from '@/ingest/transfer/read'
import {
  kernelChangePage,
  symbolChangePage,
  typeChangePage,
  type KernelChangesQuery,
  type SymbolChangesQuery,
  type TypeChangesQuery,
} from '@/lib/api/change-pages'
import type { SavedFile, UploadedBinaries, UploadedCandidate, UploadedFile } from '@/lib/api/context'
import { insertCompatTable } from '@/lib/db/compat-tables'
import { indexShortNames } from '@/lib/db/search-index'
import type { AssessmentRequest, Store } from '@/lib/db/store'
import { InputError, type Fault } from '@/lib/errors'
import { mergedInputs, type Inputs } from '@/lib/release/inputs'
import { computeAssessment } from '@/lib/use-cases/assess'
import { compatIn, releasesToRunOn } from '@/lib/views/compat'
import { traceFaults } from '@/lib/views/pictures/fault-states'
import { tracerOf, type Tracer } from '@/lib/views/pictures/faults'
import { repairsIn, type RepairsQuery } from '@/lib/views/pictures/repairs'
import { typeTimeline } from '@/lib/views/type-timeline'

const UNNAMED = 'upload'

/** Two uploads that are both named after their missing file name would replace each other. */
async function scanUpload(path: string, name: string | undefined, options: ScanOptions): Promise<Inputs> {
  const contents = await scanFile(path, name ?? UNNAMED, options)
  if (name === undefined && contents.builds.some((build) => build.name === UNNAMED)) {
    throw new InputError("The file states no package name, so give the file's name as ?name=")
  }
  return contents
}

async function scanAll(files: SavedFile[], options: ScanOptions): Promise<Inputs> {
  const parts: Inputs[] = []
  const paths = new Map(files.map(({ path, name = UNNAMED }) => [name, path]))
  for (const { path, name = UNNAMED } of files) parts.push(await scanFile(path, name, options, paths))
  return mergedInputs(parts)
}

/** The web server's long work. Arguments and results cross a process boundary. */
export const TASKS = {
  assess: (store: Store, request: AssessmentRequest) => computeAssessment(store.db, request),
  symbolChanges: (store: Store, query: SymbolChangesQuery) => symbolChangePage(store.db, query),
  kernelChanges: (store: Store, query: KernelChangesQuery) => kernelChangePage(store.db, query),
  typeChanges: (store: Store, query: TypeChangesQuery) => typeChangePage(store.db, query),
  typeTimeline: (store: Store, name: string) => typeTimeline(store.db, name),
  traceFaults,
  driftStates: (store: Store, query: Parameters<Tracer['driftStates']>[0]) => tracerOf(store).driftStates(query),
  repairs: (store: Store, query: RepairsQuery) => repairsIn(store.db, query),
  migrations: listMigrations,
  loadSample: (store: Store, path: string) => loadBackup(store, path, { isOurs: true }),
  assessEach: async (store: Store, requests: AssessmentRequest[]) => {
    for (const request of requests) await computeAssessment(store.db, request)
  },
  indexShortNames: (store: Store) => indexShortNames(store.db),
  ingestUpload: (store: Store, { path, name, target }: UploadedFile) =>
    ingestInto(store, target, (known) => scanUpload(path, name, known)),
  judgeUpload: (store: Store, { files, target, sender }: UploadedCandidate) =>
    submitCandidate(store, target, (known) => scanAll(files, known), sender),
  compatOfUpload: async (store: Store, { files, distro, createdBy }: UploadedBinaries) =>
    insertCompatTable(store.db, compatIn(await releasesToRunOn(store.db, distro), await scanAll(files, {})), createdBy),
}

export type TaskName = keyof typeof TASKS
export type TaskReply = { result: unknown } | { fault: Fault }
