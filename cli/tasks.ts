import { ingestInto, tryCandidate } from '@/ingest/ingest'
import { scanFile } from '@/ingest/scan'
import { importBackup } from '@/ingest/transfer/read'
import type { UploadedFile } from '@/lib/api/context'
import type { AssessmentRequest } from '@/lib/db/assessments'
import type { Store } from '@/lib/db/store'

/** The web server's long work. Arguments and results cross a process boundary. */
export const TASKS = {
  assess: (store: Store, request: AssessmentRequest) => store.assess(request),
  loadSample: (store: Store, path: string) => importBackup(store, path),
  ingestUpload: (store: Store, { path, name, target }: UploadedFile) =>
    ingestInto(store, target, (known) => scanFile(path, name, known)),
  judgeUpload: (store: Store, { path, name, target }: UploadedFile) =>
    tryCandidate(store, target, (known) => scanFile(path, name, known)),
}

export type TaskName = keyof typeof TASKS
export type TaskReply = { result: unknown } | { failure: 'not-found' | 'input' | 'internal'; message: string }
