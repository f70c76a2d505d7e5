import { listReleases } from '@/lib/db/releases'
import type { AssessmentRequest, Store } from '@/lib/db/store'
import { messageOf } from '@/lib/errors'
import { packagePath } from '@/lib/paths'
import { reassess } from '@/lib/use-cases/verdict-log'
import { log } from '@/lib/output/terminal'
import type { TaskRunner } from './task-runner'

/** The first page needs the verdicts and the search index. The fullest release keeps one core busy, and all else another. */
async function loadSample(store: Store, run: TaskRunner): Promise<void> {
  await run('loadSample', packagePath('prisma', 'sample.rhx'))
  const fullest = await store.db.snapshot.findFirst({ orderBy: { builds: { _count: 'desc' } }, select: { id: true } })
  const requests = (await listReleases(store.db)).map(({ current, baseline }) => ({ snapshot: current, baseline }))
  const share = (isFullest: boolean): AssessmentRequest[] =>
    requests.filter(({ snapshot }) => (snapshot.id === fullest?.id) === isFullest)
  await Promise.all([
    run('assessEach', share(true)),
    run('indexShortNames', undefined).then(() => run('assessEach', share(false))),
  ])
  await reassess(store)
}

/** An empty database gets the sample once, so that the sample stays away after it is removed. */
export async function offerSample(store: Store, run: TaskRunner, signal: AbortSignal): Promise<void> {
  const { db } = store
  if ((await db.instance.count({ where: { sampleOffered: false } })) === 0) return
  if ((await db.release.count()) === 0) {
    log('Loading the sample')
    await loadSample(store, run).catch((error: unknown) => signal.aborted || log(`No sample: ${messageOf(error)}`))
  }
  if (!signal.aborted) await db.instance.updateMany({ data: { sampleOffered: true } })
}
