import type { Source as SourceRow } from '../../db/generated/client'
import { listReleases } from '../../db/releases'
import { listJobs, requestPull } from '../../db/sources'
import { gauge, type Sample } from '../../reports/prometheus'
import { VERDICTS } from '../../verdict/verdict'
import { describeReleases } from '../../views/releases'
import { cursorNumbers, pageByKey, pageOfRows, pageParameters } from '../paging'
import { flag, name } from '../parameters'
import { textResult, type Routes } from '../route'
import { pageOf } from '../schemas/common'
import { Job, Source } from '../schemas/operations'

function sourceJson(row: SourceRow): Source {
  const times = {
    lastPullAt: row.lastPullAt?.toISOString() ?? null,
    lastSuccessAt: row.lastSuccessAt?.toISOString() ?? null,
    nextPullAt: row.nextPullAt?.toISOString() ?? null,
  }
  // Parsing drops the worker's own columns.
  return Source.parse({ ...row, ...times, stale: row.staleAt !== null && row.staleAt <= new Date() })
}

export const operationRoutes: Routes = (add, { store }) => {
  const { db } = store
  const listSources = async (distro?: string): Promise<Source[]> =>
    (await db.source.findMany({ where: { distro }, orderBy: { name: 'asc' } })).map(sourceJson)
  add({
    path: '/sources',
    operationId: 'listSources',
    summary: 'The sources, with their last and next pulls',
    query: { distro: name.optional(), ...pageParameters },
    result: pageOf(Source),
    isLive: true,
    handle: async (query) => pageByKey(await listSources(query.distro), query, (source) => source.name),
  })
  add({
    method: 'post',
    path: '/sources/{name}/pull',
    operationId: 'pullSource',
    summary: 'Queue a pull of a source',
    params: { name },
    query: { accept: flag.optional().describe('Accept an index that is held back') },
    status: 202,
    result: Source,
    async handle(query) {
      await requestPull(db, query.name, { accept: query.accept ?? false })
      return sourceJson(await db.source.findUniqueOrThrow({ where: { name: query.name } }))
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
    async handle() {
      const [described, sources] = await Promise.all([describeReleases(store, await listReleases(db)), listSources()])
      const releases = described.map((release) => ({
        ...release,
        labels: { distro: release.distro, release: release.name },
      }))
      const seconds = (time: string | null): number => (time ? Date.parse(time) / 1_000 : 0)
      const perRelease = (valueOf: (release: (typeof releases)[number]) => number): Sample[] =>
        releases.map((release) => [release.labels, valueOf(release)])
      const perSource = (valueOf: (source: Source) => number): Sample[] =>
        sources.map((source) => [{ source: source.name }, valueOf(source)])
      return [
        gauge(
          'verdict',
          "1 for the release's verdict, 0 for the others.",
          releases.flatMap(({ labels, verdict }) =>
            VERDICTS.map((each): Sample => [{ ...labels, verdict: each }, Number(each === verdict)]),
          ),
        ),
        gauge(
          'blockers',
          'Blockers that are not waived.',
          perRelease(({ counts }) => counts.blockers),
        ),
        gauge(
          'warnings',
          'Warnings that are not waived.',
          perRelease(({ counts }) => counts.warnings),
        ),
        gauge(
          'waived_findings',
          'Findings under a waiver.',
          perRelease(({ counts }) => counts.waived),
        ),
        gauge(
          'packages',
          'Packages in the newest snapshot.',
          perRelease(({ packages }) => packages),
        ),
        gauge(
          'checked_timestamp_seconds',
          "When the release's contents were last confirmed.",
          perRelease(({ freshness }) => seconds(freshness.checkedAt)),
        ),
        gauge(
          'source_failing',
          "1 if the source's last pull failed or is held back.",
          perSource(({ error }) => Number(error !== null)),
        ),
        gauge(
          'source_stale',
          "1 if the source's data is overdue.",
          perSource(({ stale }) => Number(stale)),
        ),
        gauge(
          'source_success_timestamp_seconds',
          'When a pull last succeeded; 0 if none has.',
          perSource(({ lastSuccessAt }) => seconds(lastSuccessAt)),
        ),
      ].join('')
    },
  })
}
