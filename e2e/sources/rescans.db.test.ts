import { hash } from 'node:crypto'
import { beforeEach, expect, test, vi } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { recorded, scanAndRecord } from '@/ingest/worker/scan-records'
import { queueRescans } from '@/lib/db/pulls/stale-builds'
import type { Store } from '@/lib/db/store'
import { SCANNER_VERSION } from '@/lib/facts'
import { listSources } from '@/lib/views/sources'
import { debPackage } from '@/test/fixtures/deb'
import { solusPackage } from '@/test/support/solus-package'
import { configOf, eventually, flat, newStore, pull, snapshots, sourceRow, startWorker } from './harness'
import { serveFolder, status } from './mirror'
import { commit, debs, flatRepository, library } from './repositories'
import { lacks, scratch } from './tools'

const rocblas = library('rocblas')
const DEB = 'rocblas_1.0_amd64.deb'

beforeEach(() => void vi.stubEnv('ROCM_HEALTH_DATA', scratch.folder({})))

async function age({ db }: Store): Promise<void> {
  await db.build.updateMany({ data: { scanner: { decrement: 1 } } })
  await db.scanRecord.updateMany({ data: { scanner: { decrement: 1 } } })
}

async function pulledAndAged() {
  const store = await newStore()
  const mirror = await serveFolder(flatRepository(scratch.folder({}), debs(rocblas)))
  const config = await configOf([flat(mirror.url, { schedule: 'never' })])
  await pull(store, config)
  await age(store)
  return { store, mirror, config }
}

test.skipIf(lacks('git'))('a worker rescans every type of source unasked, says so, and does it once', async () => {
  const store = await newStore()
  const root = flatRepository(scratch.folder({}), debs(rocblas))
  const { url } = await serveFolder(root)
  const repository = scratch.folder({})
  commit(repository, 1, solusPackage('rocblas'), 'rocblas')
  const sources = Object.entries({
    apt: flat(url),
    folder: { type: 'folder', path: scratch.folder(debs(rocblas)) },
    git: { type: 'git', url: repository, trusted: true },
    pinned: { type: 'url', url: `${url}/${DEB}`, sha256: hash('sha256', debPackage(rocblas)) },
    url: { type: 'url', url: `${url}/${DEB}`, trusted: true },
  }).map(([name, source]) => ({ ...source, name, release: name, schedule: 'never' }))
  const config = await configOf(sources)
  await pull(store, config)
  await age(store)

  const worker = startWorker(store, config)
  const lines = sources.flatMap(({ name }) => [
    `${name}: 1 package, 1 rescanned for newer facts, 1 new snapshot`,
    `${name}: Rescanning 1 package for newer facts`,
  ])
  await eventually(() => expect(worker.logs).toHaveLength(lines.length))
  expect(worker.logs.toSorted()).toEqual(lines)
  await worker.stop()
  const current = { snapshots: { some: { snapshot: { currentOf: { isNot: null } } } } }
  expect(await store.db.build.count({ where: { ...current, scanner: { lt: SCANNER_VERSION } } })).toBe(0)
  await queueRescans(store.db, config.sources, true)
  expect(await listSources(store.db)).toMatchObject(sources.map(() => ({ nextPullAt: null, rescanning: 0 })))
})

test('a rescan shows while it runs, though the index has not changed', async () => {
  const { store, mirror, config } = await pulledAndAged()
  const asked = new Promise<() => void>((resolve) => mirror.faults.set(/deb$/, ({ serve }) => resolve(serve)))
  const outcome = pull(store, config)
  const serve = await asked
  const progress = expect.stringMatching(/^Rescanning 1 package for newer facts/)
  expect(await listSources(store.db)).toMatchObject([{ status: 'pulling', rescanning: 1, progress }])
  serve()
  expect(await outcome).toMatchObject({ rescanned: 1, snapshots: 1 })
  expect(await pull(store, config)).toMatchObject({ rescanned: 0, snapshots: 0 })
  expect(mirror.downloads()).toHaveLength(2)
})

test('a rescan on demand only that fails is tried once more, and leaves the verdict', async () => {
  const { store, mirror, config } = await pulledAndAged()
  mirror.faults.set(/deb$/, status(404))
  await pull(store, config)
  expect(await sourceRow(store)).toMatchObject({ status: 'failed', rescanning: 1, nextPullAt: expect.any(Date) })
  await pull(store, config)
  await queueRescans(store.db, config.sources)
  expect(await listSources(store.db)).toMatchObject([{ rescanning: 1, nextPullAt: null, troubled: false }])
})

test('a stale build that stays for an unreadable package causes no further pull', async () => {
  const store = await newStore()
  const root = flatRepository(scratch.folder({}), debs(rocblas))
  const config = await configOf([flat((await serveFolder(root)).url, { schedule: 'never' })])
  await pull(store, config)
  await age(store)
  flatRepository(root, { 'rocblas_2.0_amd64.deb': Buffer.from('!<arch>\nnonsense') })
  expect(await pull(store, config)).toMatchObject({ unreadable: 1, rescanned: 0 })
  await queueRescans(store.db, config.sources)
  expect(await sourceRow(store)).toMatchObject({ nextPullAt: null, rescanning: 0 })
})

test("a saved scan's builds count as read, though an older scanner made them", async () => {
  const { db } = await newStore()
  const path = scratch.folder(debs(rocblas))
  const [source] = (await configOf([{ type: 'folder', path }])).sources
  const builds = (await scanPaths([path])).builds.map((build) => ({ ...build, scanner: SCANNER_VERSION - 1 }))
  const item = { key: 'folder:test:1', name: 'saved', file: 'saved.rhx' }
  expect(await recorded(db, item)).toBeNull()
  await scanAndRecord(db, source!, { item, otherKeys: [] }, async () => ({ builds }))
  expect(await recorded(db, item)).toMatchObject({ builds: [{ name: 'rocblas' }] })
})

test.skipIf(lacks('git'))('a patch is rescanned against its base, and not against its own result', async () => {
  const store = await newStore()
  const root = scratch.folder({})
  commit(root, 1, solusPackage('rocblas', 1), 'rocblas')
  const git = commit(root, 2, solusPackage('rocblas', 2), 'rocblas')
  const { url } = await serveFolder(scratch.folder({ 'update.diff': git('show') }))
  git('reset', '--hard', 'HEAD~')
  const config = await configOf([
    { type: 'git', url: root, trusted: true },
    { name: 'review', type: 'url', url: `${url}/update.diff`, trusted: true },
  ])
  await pull(store, config)
  await age(store)
  expect(await pull(store, config)).toMatchObject({ status: 'done', unreadable: 0, rescanned: 1 })
  expect((await snapshots(store)).at(-1)).toEqual(['rocblas 6.10-1', 'rocblas 6.10-2'])
})
