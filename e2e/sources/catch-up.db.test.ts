import { chmodSync } from 'node:fs'
import { afterEach, expect, test, vi } from 'vitest'
import { tryCandidate } from '@/ingest/candidate'
import { catchUpFor } from '@/ingest/catch-up'
import { ingestInto } from '@/ingest/ingest'
import { scanPaths } from '@/ingest/scan'
import { importBackup } from '@/ingest/import-backup'
import { writeBackup } from '@/ingest/transfer/write-backup'
import { findRelease } from '@/lib/db/releases'
import { readinessOf } from '@/lib/views/readiness'
import { debPackage } from '@/test/fixtures/deb'
import { splitLibrary } from '@/test/fixtures/dwarf'
import { FFT_HEADER, grown, typedRelease } from '@/test/support/typed-packages'
import { rocmHealth } from '../support/product'
import { configOf, eventually, newStore, pull, startWorker } from './harness'
import { scratch } from './tools'

vi.setConfig({ testTimeout: 120_000 })
afterEach(() => vi.unstubAllEnvs())

const headers = (side) => (side === 'old' ? typedRelease('6.1-1') : typedRelease('6.4-1', { fft: grown(FFT_HEADER) }))
function debugPackages(side) {
  const { library, debug, dwz } = splitLibrary(side)
  const deb = (name, files) => debPackage({ name, version: side === 'old' ? '1.0' : '2.0', files })
  return { 'a.deb': deb('librocm-smi64-1', library), 'b.deb': deb('librocm-smi64-1-dbgsym', { ...debug, ...dwz }) }
}
function crashing() {
  const program = scratch.file('tool', '#!/bin/sh\nkill -SEGV $$\n')
  chmodSync(program, 0o755)
  return program
}
const CASES = [
  ['no castxml', 'ROCM_HEALTH_CASTXML', () => '/nowhere', headers, /librocfft-dev without a working castxml/],
  ['no abidw', 'ROCM_HEALTH_ABIDW', () => '/nowhere', debugPackages, /-dbgsym without a working abidw/],
  ['an abidw that crashes', 'ROCM_HEALTH_ABIDW', crashing, debugPackages, /-dbgsym without a working abidw/],
]
const NEW = { distro: 'd', release: 'new' }

async function ingested(filesOf) {
  const store = await newStore()
  for (const release of ['old', 'new'])
    await ingestInto(store, { distro: 'd', release }, (known) => scanPaths([scratch.folder(filesOf(release))], known))
  return store
}

async function pulled(filesOf) {
  const store = await newStore()
  const source = (name) => ({ name, type: 'folder', path: scratch.folder(filesOf(name)), distro: 'd', release: name })
  const config = await configOf(['old', 'new'].map((name) => ({ ...source(name), include: ['*'], schedule: 'never' })))
  expect(await pull(store, config)).toMatchObject({ status: 'done' })
  return { store, config }
}

test.each(CASES)('what was ingested with %s is read by the next check', async (_, setting, tool, filesOf, summary) => {
  vi.stubEnv(setting, tool())
  const store = await ingested(filesOf)
  const check = async () => {
    const { stdout } = await rocmHealth(['check', '--distro', 'd', '--release', 'new', '--json'], {
      DATABASE_URL: store.url,
    })
    return JSON.parse(stdout)
  }
  const before = await findRelease(store.db, 'd', 'new')
  expect(await check()).toMatchObject({
    verdict: 'unknown',
    summary: expect.stringMatching(summary),
    snapshot: { id: before.current.id },
  })

  vi.unstubAllEnvs()
  expect(await check()).toMatchObject({ verdict: 'blocked' })
  expect((await findRelease(store.db, 'd', 'new')).checkedAt).toEqual(before.checkedAt)
  expect(await store.db.dwarfCopy.count()).toBe(0)

  const backup = scratch.file('backup.rhx', '')
  await writeBackup(backup, store, {})
  const restored = await newStore()
  await importBackup(restored, backup)
  expect(await readinessOf(restored, NEW)).toMatchObject({ verdict: 'blocked' })
})

test.each(CASES)('what was pulled with %s is read by a worker without a pull', async (_, setting, tool, filesOf) => {
  vi.stubEnv(setting, tool())
  const { store } = await pulled(filesOf)
  expect(await readinessOf(store, NEW)).toMatchObject({ verdict: 'unknown' })
  vi.unstubAllEnvs()
  const worker = startWorker(store, null)
  await eventually(async () => expect(await readinessOf(store, NEW)).toMatchObject({ verdict: 'blocked' }))
  await worker.stop()
})

test.each(CASES.slice(1))('DWARF that was pulled with %s and not kept is fetched again', async (_, setting, tool) => {
  vi.stubEnv(setting, tool())
  const { store, config } = await pulled(debugPackages)
  await store.db.dwarfCopy.deleteMany()
  vi.unstubAllEnvs()
  await pull(store, config)
  expect(await readinessOf(store, NEW)).toMatchObject({ verdict: 'blocked' })
})

test('a candidate is judged against a release that has caught up', async () => {
  vi.stubEnv('ROCM_HEALTH_CASTXML', '/nowhere')
  const store = await ingested(() => headers('old'))
  vi.unstubAllEnvs()
  const result = await tryCandidate(store, NEW, (known) => scanPaths([scratch.folder(headers('new'))], known))
  expect(result).toMatchObject({ outcome: 'fail', changeDoubt: null, releaseVerdict: 'ready' })
})

test.each(CASES)('an earlier snapshot that was stored with %s is read too', async (_, setting, tool, filesOf) => {
  vi.stubEnv(setting, tool())
  const store = await newStore()
  for (const side of ['old', 'new'])
    await ingestInto(store, NEW, (known) => scanPaths([scratch.folder(filesOf(side))], known))
  const query = { ...NEW, baseline: '@previous' }
  expect(await readinessOf(store, query)).toMatchObject({ verdict: 'unknown' })
  vi.unstubAllEnvs()
  await catchUpFor(store, query)
  expect(await readinessOf(store, query)).toMatchObject({ verdict: 'blocked' })
  expect(await store.db.snapshot.count()).toBe(2)
})
