import { existsSync, readdirSync, statSync, truncateSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { submitCandidate } from '@/ingest/candidate'
import { sweepFolders } from '@/ingest/worker/upkeep'
import { storeBuild } from '@/lib/db/builds'
import { withLocks } from '@/lib/db/pulls/named-locks'
import { keepScanRecords } from '@/lib/db/pulls/scan-records'
import { KEPT_EVENTS } from '@/lib/db/retention'
import { updateSearchIndex } from '@/lib/db/search-index'
import { createToken } from '@/lib/db/tokens'
import { addJob, listJobs } from '@/lib/queue/jobs'
import { pullTask } from '@/lib/queue/pulls'
import { prepareQueue } from '@/lib/queue/runner'
import { mergedInputs } from '@/lib/release/inputs'
import { setPolicy } from '@/lib/use-cases/decisions'
import { dryRun, prune, storedRetention } from '@/lib/use-cases/prune'
import { createWaivers, revokeWaivers } from '@/lib/use-cases/waive'
import { readinessOf } from '@/lib/views/readiness'
import { scratchSpace } from '@/test/fixtures/files'
import { scratchStore } from '@/test/support/database'
import { build, library } from '@/test/support/facts'
import { put } from '@/test/support/publishing'
import { configOf, eventually, startWorker } from './sources/harness'
import { rocmHealth } from './support/product'

const scratch = scratchSpace()
const RELEASE = { distro: 'd', release: 'r' }
const LONG_AGO = new Date('2020-01-01')
const FOREVER = new Date('2099-01-01')
const IN_USE_ONLY = { days: 30, older: 'none' } as const
/** Only the second is ready. */
const DAYS = ['01-01', '01-02', '01-03', '01-04', '01-31', '02-01', '02-02', '02-03']

let store, db
const ids = []
const fft = (at) =>
  build('rocfft', [library('librocfft.so.0', { exports: ['shared', `only_${at}`], execStack: at !== 1 })], {
    version: `${at}`,
  })
const snapshots = async () => (await db.snapshot.findMany({ orderBy: { id: 'asc' } })).map(({ id }) => ids.indexOf(id))

beforeAll(async () => {
  store = await scratchStore()
  db = store.db
  // Each upload drops a symbol, and an open break would keep its snapshots.
  await setPolicy(store, 'd', { text: '', policy: { severity: { 'symbol-removed': 'off' } } })
  for (const [at, day] of DAYS.entries())
    ids.push((await put(store, 'd/r', [fft(at)], { at: new Date(`2020-${day}`) })).snapshotId)
  const scan = async () => mergedInputs([{ builds: [fft(9)] }])
  await submitCandidate(store, { ...RELEASE, baseline: `@${ids[2]}` }, scan, { createdBy: 'ci', expiresAt: FOREVER })
  await updateSearchIndex(db)
})
afterAll(() => store.close().then(scratch.remove))

test('without the setting, or within its days, nothing is dropped', async () => {
  expect(await prune(store, null)).toMatchObject({ releases: [], builds: 0 })
  expect(await prune(store, { days: 36_000, older: 'none' })).toMatchObject({ releases: [], builds: 0 })
  expect(await snapshots()).toHaveLength(DAYS.length)
})

test('a dry run deletes nothing, and the real one does what it said, keeping the history and all that is in use', async () => {
  const findingId = 'exec-stack:rocfft:x86_64:librocfft'
  const [{ id }] = await createWaivers(store, RELEASE, [{ findingId }], {
    reason: 'r',
    author: 'a',
    createdBy: 'a',
    expiresAt: FOREVER,
  })
  await revokeWaivers(store, id, 'a', null)
  const kept = () =>
    Promise.all([
      db.verdictEntry.findMany({ omit: { snapshotId: true }, orderBy: { id: 'asc' } }),
      db.waiver.findMany(),
      readinessOf(store, { ...RELEASE, baseline: '@previous' }),
    ])
  const before = await kept()
  const { stdout } = await rocmHealth(['prune', '--dry-run', '--days', '30', '--json'], { DATABASE_URL: store.url })
  const planned = JSON.parse(stdout)
  expect(planned).toMatchObject({ releases: [{ dropped: [ids[0], ids[3], ids[5]] }], builds: 3 })
  expect(planned.bytes).toBeGreaterThan(0)
  expect(await snapshots()).toHaveLength(DAYS.length)

  expect(await prune(store, planned.retention)).toEqual({ ...planned, postponed: false })
  expect(await snapshots()).toEqual([1, 2, 4, 6, 7])
  expect(await kept()).toEqual(before)
  expect((await db.name.findMany({ orderBy: { name: 'asc' } })).map(({ name }) => name)).toEqual([
    'only_1',
    'only_2',
    'only_4',
    'only_6',
    'only_7',
    'shared',
  ])
})

test("a running pull's builds are left alone, and so are those that a source still lists", async () => {
  await db.source.create({ data: { name: 's', type: 'apt', ...RELEASE, lastSuccessAt: new Date() } })
  const listed = fft(20)
  const stray = fft(21)
  for (const each of [listed, stray]) {
    await storeBuild(db, each)
    await db.scanRecord.create({
      data: { key: each.id, scanner: 1, buildHashes: [each.id], attachments: {}, recordedAt: LONG_AGO },
    })
  }
  await keepScanRecords(db, [listed.id])
  expect((await dryRun({ db }, null)).builds).toBe(0)
  await db.build.updateMany({ data: { storedAt: LONG_AGO } })
  await withLocks(store.url, new AbortController().signal, async (locks) => {
    await locks.take(pullTask('s'))
    expect(await prune(store, IN_USE_ONLY)).toMatchObject({
      postponed: true,
      builds: 0,
      releases: [{ dropped: [ids[4]] }],
    })
  })
  await eventually(async () => expect(await prune(store, null)).toMatchObject({ builds: 2, scanRecords: 1 }))
  expect((await db.build.findMany({ orderBy: { id: 'asc' } })).map(({ version }) => version)).toEqual([
    '1',
    '2',
    '6',
    '7',
    '20',
  ])
})

test('events, tokens and failed jobs are bounded with retention off', async () => {
  await prepareQueue(store)
  for (const task of ['scan:s:1', 'pull:s']) await addJob(db, { task })
  await db.$executeRaw`SELECT graphile_worker.reschedule_jobs(array_agg(id), run_at => ${LONG_AGO}) FROM graphile_worker.jobs`
  for (const name of ['old', 'active']) await createToken(db, name)
  await db.token.updateMany({ where: { name: 'old' }, data: { revokedAt: LONG_AGO } })
  await db.event.create({ data: { type: 'release.removed', distro: 'd', release: 'gone', message: '', data: {} } })
  await db.$executeRaw`
    INSERT INTO "Event" (type, distro, message, data) SELECT 'policy.changed', 'd', '', '{}' FROM generate_series(1, ${KEPT_EVENTS}::int)`
  await db.webhook.create({ data: { name: 'behind', lastEventId: 2 } })
  expect(await prune(store, null)).toMatchObject({ events: 2, tokens: 1, jobs: 1 })
  await db.webhook.deleteMany()
  await prune(store, null)
  expect([await db.event.count(), await db.token.count()]).toEqual([KEPT_EVENTS + 1, 1])
  expect(await listJobs(db, { limit: 9 })).toMatchObject([{ task: 'pull' }])
})

test('folders lose only what was abandoned', async () => {
  const data = scratch.folder({
    'git/s/a': '',
    'git/removed/a': '',
    'uploads/old': '',
    'uploads/new': '',
    'postgres.log': '',
  })
  const temporary = scratch.folder({
    'rocm-health-dwarf-abcdef/a': '',
    'rocm-health-dwarf-inuse1/a': '',
    'other/a': '',
  })
  for (const path of ['git/s', 'git/removed', 'uploads/old']) utimesSync(join(data, path), LONG_AGO, LONG_AGO)
  for (const path of ['rocm-health-dwarf-abcdef', 'other']) utimesSync(join(temporary, path), LONG_AGO, LONG_AGO)
  truncateSync(join(data, 'postgres.log'), 2 ** 24 + 1)
  await sweepFolders(store, data, temporary)
  expect([join(data, 'git'), join(data, 'uploads'), temporary].map((folder) => readdirSync(folder))).toEqual([
    ['s'],
    ['new'],
    ['other', 'rocm-health-dwarf-inuse1'],
  ])
  expect([statSync(join(data, 'postgres.log')).size, existsSync(join(data, 'postgres.log.1'))]).toEqual([0, true])
})

test("a worker follows its config, and frees an expired candidate's baseline", async () => {
  await db.candidate.updateMany({ data: { expiresAt: LONG_AGO } })
  const { logs } = startWorker(store, await configOf([], { retention: IN_USE_ONLY }))
  await eventually(() =>
    expect(logs).toContainEqual(expect.stringMatching(/^Pruned 1 snapshot, .*1 expired candidate/)),
  )
  expect([await snapshots(), await storedRetention(db)]).toEqual([[1, 6, 7], IN_USE_ONLY])
  await expect(configOf([], { retention: { days: '90d' } })).rejects.toThrow('whole number of days')
})
