import { afterAll, expect, test, vi } from 'vitest'
import { debPackage } from '@/test/fixtures/deb'
import { libraryWithDwarf, SONAME, type Side } from '@/test/fixtures/dwarf'
import { scratchSpace } from '@/test/fixtures/files'
import { scratchStore } from '@/test/support/database'
import { ingestInto } from './ingest'
import { scanPaths } from './scan'

const scratch = scratchSpace()
const store = await scratchStore()
afterAll(() => store.close().finally(scratch.remove))

function ingest(side: Side) {
  const files = { [`usr/lib/${SONAME}`]: libraryWithDwarf(side) }
  const path = scratch.file(
    'smi.deb',
    debPackage({ name: 'librocm-smi64-1', version: side === 'old' ? '1' : '2', files }),
  )
  return ingestInto(store, { distro: 'd', release: side }, (lookups) => scanPaths([path], lookups))
}

test('a package that was scanned without abidw is scanned once more when it is there', async () => {
  vi.stubEnv('ROCM_HEALTH_ABIDW', '/nowhere')
  await ingest('old')
  expect(await ingest('new')).toMatchObject({ scanned: 1, verdict: 'unknown' })
  expect(await ingest('new')).toMatchObject({ scanned: 0, changed: false })

  vi.unstubAllEnvs()
  await ingest('old')
  expect(await ingest('new')).toMatchObject({ scanned: 1, changed: true, verdict: 'blocked' })
  expect(await ingest('new')).toMatchObject({ scanned: 0, changed: false, verdict: 'blocked' })
}, 60_000)
