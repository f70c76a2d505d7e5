import { listReleases } from '../../db/releases'
import { sourceRows } from '../../db/sources'
import { prometheusMetrics } from '../../output/prometheus'
import { listJobs } from '../../queue/jobs'
import { requestPull } from '../../queue/pulls'
import { pageOf } from '../../resources/common'
import { Job, Source } from '../../resources/operations'
import { describeReleases } from '../../views/releases'
import { listSources } from '../../views/sources'
import { cursorNumbers, pageByKey, pageOfRows, pageParameters } from '../paging'
import { flag, name } from '../parameters'
import { textResult, type Routes } from '../route'

export const operationRoutes: Routes = (add, { store }) => {
  const { db } = store
  add({
    path: '/sources',
    operationId: 'listSources',
    summary: 'The sources, with their last and next pulls',
    query: { distro: name.optional(), ...pageParameters },
    result: pageOf(Source),
    isLive: true,
    handle: async (query) => pageByKey(await listSources(db, { distro: query.distro }), query, (source) => source.name),
  })
  add({
    method: 'post',
    scope: 'uploads',
    path: '/sources/{name}/pull',
    operationId: 'pullSource',
    summary: 'Queue a pull of a source',
    params: { name },
    distroOf: async (params) => (await sourceRows(db, { name: params.name }))[0]?.distro,
    query: { accept: flag.optional().describe('Accept an index that is held back') },
    status: 202,
    result: Source,
    async handle(query) {
      await requestPull(db, query.name, { accept: query.accept ?? false })
      return (await listSources(db, { name: query.name }))[0] as Source
    },
  })
  add({
    path: '/jobs',
    operationId: 'listJobs',
    summary: 'The jobs in the queue',
    query: pageParameters,
    result: pageOf(Job),
    isLive: true,
    async handle(query) {
      const jobs = await listJobs(db, { after: cursorNumbers(query, 1)[0], limit: query.limit + 1 })
      return pageOfRows(
        jobs.map((job) => ({ ...job, runAt: job.runAt.toISOString() })),
        query,
        ({ id }) => [id],
      )
    },
  })
  add({
    path: '/metrics',
    operationId: 'getMetrics',
    summary: 'Prometheus metrics',
    result: textResult,
    produces: 'text/plain',
    isLive: true,
    handle: async () => prometheusMetrics(await describeReleases(store, await listReleases(db)), await listSources(db)),
  })
}
