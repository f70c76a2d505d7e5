import { afterAll, beforeAll, expect, test } from 'vitest'
import { resolveSnapshot } from '@/lib/db/selection'
import { loadStack } from '@/lib/db/stacks'
import { libraryKey } from '@/lib/drift/drift'
import { taskLane } from '@/server/task-lane'
import { scratchStore } from '@/test/support/database'
import { code, library } from '@/test/support/facts'
import { put } from '@/test/support/publishing'
import { startServer } from '../support/product'

const KERNELS = 10_000
const stop = new AbortController()
let store, server, keys

beforeAll(async () => {
  store = await scratchStore()
  for (const release of ['old', 'new']) {
    const kernels = Array.from({ length: KERNELS }, (_, at) => `${release}_${at}_`.padEnd(4_000, 'x'))
    const small = library('libsmall.so.1', { exports: [`${release}_a`, `${release}_b`] })
    await put(store, `d/${release}`, [library('liblarge.so.1', { targets: [code('gfx90a', kernels)] }), small])
  }
  server = await startServer(
    ['--no-worker', '--comparison-memory', '100'],
    { DATABASE_URL: store.url },
    { stdio: ['ignore', 'pipe', 'ignore'] },
  )
  const { members } = await loadStack(store.db, await resolveSnapshot(store.db, 'd/new'))
  keys = Object.fromEntries(members.map((member) => [member.component, libraryKey(member)]))
})
afterAll(async () => {
  stop.abort()
  await server.stop()
  await store.close()
})

async function get(path, query = {}) {
  const search = new URLSearchParams({ from: 'd/old', to: 'd/new', ...query })
  return (await fetch(`${server.api}/comparison${path}?${search}`)).json()
}

async function smallQuery() {
  const [from, to] = await Promise.all(['d/old', 'd/new'].map((side) => resolveSnapshot(store.db, side)))
  return { from, to, library: keys.small, limit: 1 }
}

const lane = (limits) =>
  taskLane(
    { work: 'comparison', atOnce: 1, waiting: 1, seconds: 60, idleSeconds: 60, ...limits },
    store.url,
    stop.signal,
  )

/** Whoever has not loaded the sets yet must wait while `work` runs. */
async function withSetsLocked(work) {
  const client = await store.pool.connect()
  await client.query('BEGIN; LOCK "FactSet"')
  await work().finally(() => client.release(true))
}

test('a comparison past the memory limit fails alone', async () => {
  expect(await get('/kernels', { library: keys.large, target: 'gfx90a' })).toMatchObject({
    status: 503,
    detail: "The comparison needs more memory than the server's limit of 100 MiB.",
  })
  expect(await get('/symbols', { library: keys.small })).toMatchObject({ total: 4 })
})

test('later pages and filters come from the list that was worked out for the first', async () => {
  const { nextCursor: cursor } = await get('/symbols', { library: keys.small, limit: 1 })
  expect(await get('/symbols', { library: 'absent' })).toMatchObject({ status: 404 })
  await withSetsLocked(async () => {
    expect((await get('/symbols', { library: keys.small, limit: 1, cursor })).items).toMatchObject([{ name: 'old_b' }])
    expect(await get('/symbols', { library: keys.small, q: '_A' })).toMatchObject({ total: 2 })
  })
})

test('a task past its time is ended', async () => {
  const query = await smallQuery()
  await withSetsLocked(() => expect(lane({ seconds: 1 })('symbolChanges', query)).rejects.toThrow('took longer'))
})

test('a full queue refuses more, until there is room again', async () => {
  const query = await smallQuery()
  const run = lane({})
  const ask = () => run('symbolChanges', query).then(() => 'done', String)
  expect(await Promise.all([ask(), ask(), ask()])).toEqual(['done', 'done', expect.stringContaining('no room')])
  expect(await ask()).toBe('done')
})
