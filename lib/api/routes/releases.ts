import { listDistros } from '../../db/distros'
import { findRelease, releasesIn } from '../../db/releases'
import { NotFoundError } from '../../errors'
import { pageOf, Verdict } from '../../resources/common'
import { Distro, Release, Snapshot, VerdictEntry } from '../../resources/releases'
import { listSnapshots, listVerdicts } from '../../views/history'
import { describeReleases, releaseJson } from '../../views/releases'
import { pageByKey, pageNewestFirst, pageOfReleases, pageParameters } from '../paging'
import { name, ofDistro, ofRelease, order, RELEASE } from '../parameters'
import type { Routes } from '../route'

export const releaseRoutes: Routes = (add, { store }) => {
  const { db } = store
  add({
    path: '/distros',
    operationId: 'listDistros',
    summary: 'The distros',
    query: pageParameters,
    result: pageOf(Distro),
    async handle(query, context) {
      const only = context.get('token')?.distro
      const distros = (await listDistros(db)).filter((distro) => (only ?? distro.name) === distro.name)
      return pageByKey(distros, query, (distro) => distro.name)
    },
  })
  add({
    path: '/distros/{distro}/releases',
    operationId: 'listReleases',
    summary: "A distro's releases with their verdicts",
    params: ofDistro,
    query: { order, ...pageParameters },
    result: pageOf(Release),
    async handle(query) {
      const page = await pageOfReleases(db, query)
      return { ...page, items: await describeReleases(store, page.items) }
    },
  })
  add({
    path: RELEASE,
    operationId: 'getRelease',
    summary: 'A release with its verdict',
    params: ofRelease,
    result: Release,
    handle: (place) => releaseJson(store, place),
  })
  add({
    path: `${RELEASE}/snapshots`,
    operationId: 'listSnapshots',
    summary: "A release's snapshots, newest first",
    params: ofRelease,
    query: { verdict: Verdict.optional(), ...pageParameters },
    result: pageOf(Snapshot),
    async handle(query) {
      const { id } = await findRelease(db, query.distro, query.release)
      return pageNewestFirst(query, (part) => listSnapshots(db, [id], { ...part, verdict: query.verdict }))
    },
  })
  add({
    path: '/distros/{distro}/latest-ready',
    operationId: 'getLatestReady',
    summary: 'The newest snapshot whose last verdict was ready, from the newest release that has one',
    params: ofDistro,
    query: { release: name.optional().describe('Look in this release only. An overlay counts only if it is named') },
    result: Snapshot,
    async handle({ distro, release }) {
      const releases = await releasesIn(db, { distro, release })
      const releaseIds = releases.filter(({ base }) => release !== undefined || base === null).map(({ id }) => id)
      const [latest] = await listSnapshots(db, releaseIds, { verdict: 'ready', take: 1 })
      if (!latest) throw new NotFoundError(`No snapshot of ${distro}${release ? ` ${release}` : ''} is ready`)
      return latest
    },
  })
  add({
    path: `${RELEASE}/verdicts`,
    operationId: 'listVerdicts',
    summary: "The verdict's history, newest first",
    params: ofRelease,
    query: pageParameters,
    result: pageOf(VerdictEntry),
    async handle(query) {
      const { id } = await findRelease(db, query.distro, query.release)
      return pageNewestFirst(query, (part) => listVerdicts(db, id, part))
    },
  })
}
