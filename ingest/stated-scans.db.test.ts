import { afterAll, afterEach, beforeEach, expect, test } from 'vitest'
import { storedApi } from '@/lib/db/builds'
import { currentBuild } from '@/lib/db/snapshots'
import { factSet } from '@/lib/facts/fact-set'
import { readinessOf } from '@/lib/views/readiness'
import { scratchSpace } from '@/test/fixtures/files'
import { scratchStore } from '@/test/support/database'
import { BROKEN, OLD } from '@/test/support/thunk'
import { ingestInto } from './ingest'
import { scanPaths } from './scan'
import { writeScan } from './transfer/write'
import { recorded, scanAndRecord } from './worker/scan-records'

const scratch = scratchSpace()
const sound = scratch.file('sound.deb', OLD)
const broken = scratch.file('broken.deb', BROKEN)

let store
beforeEach(async () => void (store = await scratchStore()))
afterEach(() => store.close())
afterAll(scratch.remove)

const ingest = (distro, release, path) => ingestInto(store, { distro, release }, (known) => scanPaths([path], known))
const buildOf = async (path) => (await scanPaths([path])).builds[0]

/** An export that gives the sound package's facts under the broken one's hash. */
async function mislabelled(more = {}) {
  const path = scratch.file('facts.rhx', '')
  const builds = [{ ...(await buildOf(sound)), id: (await buildOf(broken)).id, ...more }]
  await writeScan(path, { builds, unreadable: [], rebuilds: [], exportLists: [] })
  return path
}

test('an ingested export does not stand in for the package in another distro', async () => {
  await ingest('other', 'one', await mislabelled())
  await ingest('d', 'old', sound)
  await ingest('d', 'new', broken)
  expect((await readinessOf(store, { distro: 'd', release: 'new' })).verdict).toBe('blocked')
})

test('nor does one that a source pulled', async () => {
  const path = await mislabelled()
  const item = { key: 'export', name: 'facts', file: 'facts.rhx' }
  await scanAndRecord(store.db, { name: 'other' }, { item, otherKeys: [] }, (known) => scanPaths([path], known))
  expect((await recorded(store.db, item)).builds).toHaveLength(1)
  expect(await recorded(store.db, { key: `sha256:${(await buildOf(broken)).id}`, file: 'broken.deb' })).toBeNull()
})

test("an export does not fetch another distro's build by its hash", async () => {
  await ingest('private', 'one', broken)
  await ingest('other', 'one', await mislabelled({ name: 'mine' }))
  expect(await currentBuild(store.db, 'other', 'one', (await buildOf(broken)).name)).toBeNull()
  expect(await currentBuild(store.db, 'other', 'one', 'mine')).not.toBeNull()
})

test("an export's types are not taken for a reading of the same headers", async () => {
  const none = factSet([])
  const api = { key: 'headers', types: none, declarations: none, mentions: none, failures: [], included: [] }
  await ingest('other', 'one', await mislabelled({ api }))
  expect(await storedApi(store.db, 'headers')).toBeNull()
})

test('the same export again changes nothing', async () => {
  const path = await mislabelled()
  const first = await ingest('other', 'one', path)
  expect((await ingest('other', 'one', path)).snapshotId).toBe(first.snapshotId)
})
