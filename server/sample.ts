import { releaseOrders } from '@/lib/db/release-order'
import { listReleases } from '@/lib/db/releases'
import { fullestSnapshotId, markSampleOffered, wasSampleOffered } from '@/lib/db/sample'
import { verdictOf } from '@/lib/db/selection'
import type { AssessmentRequest, Store } from '@/lib/db/store'
import { messageOf } from '@/lib/errors'
import { log } from '@/lib/output/terminal'
import { packagePath } from '@/lib/paths'
import { reassess } from '@/lib/use-cases/verdict-log'
import type { TaskRunner } from './task-runner'

/** The first page needs the verdicts and the search index. The fullest release keeps one core busy, and all else another. */
async function loadSample(store: Store, run: TaskRunner): Promise<void> {
  await run('loadSample', packagePath('prisma', 'sample.rhx'))
  const fullest = await fullestSnapshotId(store.db)
  const requests = (await listReleases(store.db)).map(verdictOf)
  const share = (isFullest: boolean): AssessmentRequest[] =>
    requests.filter(({ snapshot }) => (snapshot.id === fullest) === isFullest)
  await Promise.all([
    run('assessEach', share(true)),
    run('indexShortNames', undefined).then(() => run('assessEach', share(false))),
  ])
  await reassess(store)
}

/** An empty database gets the sample once, so that the sample stays away after it is removed. */
export async function offerSample(store: Store, run: TaskRunner, signal: AbortSignal): Promise<void> {
  const { db } = store
  if (await wasSampleOffered(db)) return
  if ((await releaseOrders(db)).size === 0) {
    log('Loading the sample')
    await loadSample(store, run).catch((error: unknown) => signal.aborted || log(`No sample: ${messageOf(error)}`))
  }
  if (!signal.aborted) await markSampleOffered(db)
}
