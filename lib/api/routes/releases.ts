import { findRelease, findSnapshot, listReleases, type ReleaseRef } from '../../db/releases'
import type { Db } from '../../db/write'
import { NotFoundError } from '../../errors'
import { describeReleases, packageCounts, snapshotJson } from '../../views/releases'
import { cursorNumbers, pageByKey, pageOfRows, pageParameters, type PageQuery } from '../paging'
import { name, ofDistro, ofRelease, order, RELEASE } from '../parameters'
import type { Routes } from '../route'
import type { Page } from '../schemas'
import { pageOf, Verdict } from '../schemas/common'
import { Distro, Release, Snapshot, VerdictEntry } from '../schemas/releases'

export async function pageOfReleases(
  db: Db,
  query: PageQuery & { distro?: string | undefined; order: 'asc' | 'desc' },
): Promise<Page<ReleaseRef>> {
  const releases = await listReleases(db, query.distro)
  return pageByKey(query.order === 'desc' ? releases.toReversed() : releases, query, ({ id }) => String(id))
}

/** Snapshots with the last verdict logged for each, newest first. */
function judgedSnapshots(
  db: Db,
  releaseIds: number[],
  verdict: string | null,
  before: number | null,
  limit: number,
): Promise<{ id: number; verdict: Snapshot['verdict'] }[]> {
  return db.$queryRaw`
    SELECT s.id, last.verdict FROM "Snapshot" s
    LEFT JOIN LATERAL (SELECT verdict FROM "VerdictEntry" WHERE "snapshotId" = s.id ORDER BY id DESC LIMIT 1) AS last ON true
    WHERE s."releaseId" = ANY (${releaseIds}::int[]) AND (${verdict}::text IS NULL OR last.verdict = ${verdict}) AND (${before}::int IS NULL OR s.id < ${before})
    ORDER BY array_position(${releaseIds}::int[], s."releaseId") DESC, s.id DESC LIMIT ${limit}`
}

async function describeSnapshots(db: Db, judged: { id: number; verdict: Snapshot['verdict'] }[]): Promise<Snapshot[]> {
  const packages = await packageCounts(
    db,
    judged.map(({ id }) => id),
  )
  return Promise.all(
    judged.map(async ({ id, verdict }) => ({
      ...snapshotJson(await findSnapshot(db, id)),
      verdict,
      packages: packages.get(id) ?? 0,
    })),
  )
}

export const releaseRoutes: Routes = (add, { store }) => {
  const { db } = store
  add({
    path: '/distros',
    operationId: 'listDistros',
    summary: 'The distros',
    query: pageParameters,
    result: pageOf(Distro),
    async handle(query) {
      const rows = await db.distro.findMany({
        orderBy: { name: 'asc' },
        include: { _count: { select: { releases: { where: { currentId: { not: null } } } } } },
      })
      const distros = rows.map((row) => ({
        name: row.name,
        releases: row._count.releases,
        hasPolicy: row.policyText !== null,
      }))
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
    handle: async ({ distro, release }) =>
      (await describeReleases(store, [await findRelease(db, distro, release)]))[0] as Release,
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
      const rows = await judgedSnapshots(
        db,
        [id],
        query.verdict ?? null,
        cursorNumbers(query, 1)[0] ?? null,
        query.limit + 1,
      )
      const page = pageOfRows(rows, query, (row) => [row.id])
      return { ...page, items: await describeSnapshots(db, page.items) }
    },
  })
  add({
    path: '/distros/{distro}/latest-ready',
    operationId: 'getLatestReady',
    summary: 'The newest snapshot whose last verdict was ready, from the newest release that has one',
    params: ofDistro,
    query: { release: name.optional().describe('Look in this release only') },
    result: Snapshot,
    async handle({ distro, release }) {
      const releases = release === undefined ? await listReleases(db, distro) : [await findRelease(db, distro, release)]
      const [latest] = await describeSnapshots(
        db,
        await judgedSnapshots(
          db,
          releases.map(({ id }) => id),
          'ready',
          null,
          1,
        ),
      )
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
      const { id: releaseId } = await findRelease(db, query.distro, query.release)
      const where = { releaseId, id: { lt: cursorNumbers(query, 1)[0] } }
      const rows = await db.verdictEntry.findMany({
        where,
        omit: { releaseId: true },
        orderBy: { id: 'desc' },
        take: query.limit + 1,
      })
      return pageOfRows(
        rows.map((row) => ({ ...row, at: row.at.toISOString() }) as VerdictEntry),
        query,
        ({ id }) => [id],
      )
    },
  })
}
