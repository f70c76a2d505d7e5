import { LIMITS } from '@/ingest/limits'
import type { Changes, Services, Uploads } from '@/lib/api/context'
import type { Store } from '@/lib/db/store'
import type { TaskRunner } from './task-runner'

/** What the routes work with, where all long work is left to other processes. */
export function servicesOn(opened: Store, run: TaskRunner): Pick<Services, 'store' | 'uploads' | 'changes'> {
  const store: Store = { ...opened, assessElsewhere: (request) => run('assess', request) }
  const uploads: Uploads = {
    maxBytes: LIMITS.uploadBytes,
    ingest: (file) => run('ingestUpload', file),
    judge: (file) => run('judgeUpload', file),
    compat: (binaries) => run('compatOfUpload', binaries),
  }
  const changes: Changes = {
    traceFaults: (steps) => run('traceFaults', steps),
    driftStates: (query) => run('driftStates', query),
    repairs: (query) => run('repairs', query),
    symbols: (query) => run('symbolChanges', query),
    kernels: (query) => run('kernelChanges', query),
    types: (query) => run('typeChanges', query),
    typeTimeline: (name) => run('typeTimeline', name),
    migrations: (query) => run('migrations', query),
  }
  return { store, uploads, changes }
}
