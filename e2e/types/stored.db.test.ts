import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, afterEach, beforeEach, expect, test, vi } from 'vitest'
import { tryCandidate } from '@/ingest/candidate'
import { ingestInto } from '@/ingest/ingest'
import { scanPaths } from '@/ingest/scan'
import { importBackup } from '@/ingest/import-backup'
import { writeScan } from '@/ingest/transfer/write'
import { writeBackup } from '@/ingest/transfer/write-backup'
import { arrivalsOf } from '@/lib/db/components'
import { removeDistro } from '@/lib/use-cases/remove'
import { createWaivers } from '@/lib/use-cases/waive'
import { readinessOf } from '@/lib/views/readiness'
import { scratchSpace } from '@/test/fixtures/files'
import { scratchStore } from '@/test/support/database'
import { FFT_HEADER, grown, HIP_HEADER, typedRelease } from '@/test/support/typed-packages'
import { rocmHealth } from '../support/product'

const scratch = scratchSpace()
const SECRET = '/* a remark that only the header holds */\n'
const OLD = typedRelease('6.1-1', { fft: SECRET + FFT_HEADER })
const NEW = typedRelease('6.4-1', { fft: grown(FFT_HEADER) })
const ID = 'type-changed:rocfft:x86_64:librocfft'

let store
let parsed
beforeEach(async () => void (store = await scratchStore()))
afterEach(() => store.close().then(() => vi.unstubAllEnvs()))
afterAll(scratch.remove)

function ingest(release, files) {
  parsed = []
  const note = (message) => parsed.push(...(/^Parsing the headers of (.*)/.exec(message)?.slice(1) ?? []))
  return ingestInto(store, { distro: 'd', release }, (known) => scanPaths([scratch.folder(files)], known), note)
}
const verdictOf = async (release) => (await readinessOf(store, { distro: 'd', release })).verdict
const only = (files, name) => ({ [name]: files[name] })
const bodyOf = (path) =>
  execFileSync('xz', ['-dc'], { input: readFileSync(path).subarray('rocm-health export 2\n'.length) }).toString()

test.each([
  ['its headers first', ['librocfft-dev', 'librocfft0', 'libamdhip64-6', 'libamdhip64-dev']],
  ['its library last', ['libamdhip64-dev', 'librocfft-dev', 'libamdhip64-6', 'librocfft0']],
])('a break is found in a release whose packages arrive one by one, %s', async (_, order) => {
  await ingest('old', OLD)
  const verdicts = []
  for (const name of order) verdicts.push((await ingest('new', only(NEW, `${name}.deb`))).verdict)
  expect(verdicts.indexOf('blocked')).toBe(3)
  expect((await arrivalsOf(store.db, 'rocfft')).filter(({ release }) => release === 'new')).toHaveLength(2)
})

test('a set of headers is parsed again only when it, or one that it includes, changes', async () => {
  await ingest('a', OLD)
  expect(parsed.sort()).toEqual(['libamdhip64-dev', 'librocfft-dev'])
  expect([(await ingest('a', OLD)).changed, parsed]).toEqual([false, []])
  await ingest('b', typedRelease('6.1-2', { fft: SECRET + FFT_HEADER }))
  expect(parsed).toEqual([])
  await ingest('b', typedRelease('6.1-3', { fft: grown(FFT_HEADER) }))
  expect(parsed).toEqual(['librocfft-dev'])
  await ingest('b', typedRelease('6.1-4', { fft: grown(FFT_HEADER), hip: grown(HIP_HEADER) }))
  expect(parsed.sort()).toEqual(['libamdhip64-dev', 'librocfft-dev'])
})

test('types that could not be read for want of castxml are read once it is there', async () => {
  vi.stubEnv('ROCM_HEALTH_CASTXML', '/nowhere')
  await ingest('old', OLD)
  expect(await ingest('new', NEW)).toMatchObject({ verdict: 'unknown' })
  expect(await ingest('new', NEW)).toMatchObject({ changed: false })
  vi.unstubAllEnvs()
  expect(await ingest('new', NEW)).toMatchObject({ verdict: 'blocked', scanned: 0 })
})

test("a candidate's headers are read with those of its release", async () => {
  await ingest('old', OLD)
  const judged = (files) => {
    const folder = scratch.folder({ ...only(files, 'librocfft0.deb'), ...only(files, 'librocfft-dev.deb') })
    return tryCandidate(store, { distro: 'd', release: 'old' }, (known) => scanPaths([folder], known))
  }
  expect(await judged(NEW)).toMatchObject({ verdict: 'blocked', findings: [{ id: ID }] })
  expect(await judged(typedRelease('6.4-1'))).toMatchObject({ verdict: 'ready' })
})

async function restore(filter) {
  const backup = join(scratch.folder({}), 'backup.rhx')
  await writeBackup(backup, store, filter)
  await removeDistro(store, 'd')
  expect([await store.db.build.count(), await store.db.headerTexts.count()]).toEqual([0, 0])
  await importBackup(store, backup)
  return bodyOf(backup)
}
const upload = (files) =>
  tryCandidate(store, { distro: 'd', release: 'old' }, (known) => scanPaths([scratch.folder(files)], known))
const GROWN = only(typedRelease('6.1-2', { fft: grown(FFT_HEADER) }), 'librocfft-dev.deb')

test("a restored release gates a header that includes HIP's as before", async () => {
  await ingest('old', OLD)
  await restore({})
  expect(await upload(GROWN)).toMatchObject({ outcome: 'fail', findings: [{ id: ID }] })
})

test('so does a release that was ingested as a scan export', async () => {
  const saved = scratch.file('scan.rhx', '')
  await writeScan(saved, await scanPaths([scratch.folder(OLD)]))
  await ingest('old', { 'scan.rhx': readFileSync(saved) })
  expect(await upload(GROWN)).toMatchObject({ outcome: 'fail', findings: [{ id: ID }] })
})

test('a sample holds types and no text, so the gate names the package that it needs', async () => {
  await ingest('old', OLD)
  const body = await restore({ sample: true })
  expect([body.includes('rocfft_plan'), body.includes('a remark')]).toEqual([true, false])
  expect(await upload(GROWN)).toMatchObject({
    verdict: 'unknown',
    changeDoubt: 'Could not read the headers of librocfft-dev: ingest libamdhip64-dev 6.1-1.',
    findings: [],
  })
  const hip = only(typedRelease('6.1-2', { hip: `${HIP_HEADER}int more;` }), 'libamdhip64-dev.deb')
  expect((await upload(hip)).changeDoubt).toMatch(/ingest librocfft-dev 6.1-1/)
  expect(await upload(only(typedRelease('6.1-2'), 'librocfft0.deb'))).toMatchObject({ verdict: 'ready' })

  await ingest('elsewhere', only(OLD, 'libamdhip64-dev.deb'))
  expect(await upload(GROWN)).toMatchObject({ outcome: 'fail', changeDoubt: null })
})

test('a saved scan brings its types to a machine without castxml', async () => {
  const saved = {}
  for (const [name, files] of Object.entries({ old: OLD, new: NEW })) {
    const path = join(scratch.folder({}), 'scan.rhx')
    await rocmHealth(['scan', scratch.folder(files), '--export', path])
    saved[name] = { 'scan.rhx': readFileSync(path) }
  }
  vi.stubEnv('ROCM_HEALTH_CASTXML', '/nowhere')
  await ingest('old', saved.old)
  expect(await ingest('new', saved.new)).toMatchObject({ verdict: 'blocked' })
})

test('a waiver does not cover a type that joins its finding', async () => {
  const header = (plan, mode) =>
    `${plan.replace('*extent', '*extent, mode_t_ mode')}`.replace(
      'typedef',
      `typedef enum { ${mode} } mode_t_;\ntypedef`,
    )
  await ingest('old', typedRelease('6.1-1', { fft: header(FFT_HEADER, 'A, B') }))
  await ingest('new', typedRelease('6.4-1', { fft: header(grown(FFT_HEADER), 'A, B') }))
  const waiver = {
    reason: 'Rebuilt',
    author: 'team',
    createdBy: 'ci',
    expiresAt: new Date('2999-01-01'),
  }
  await createWaivers(store, { distro: 'd', release: 'new' }, [{ findingId: ID }], waiver)
  expect(await verdictOf('new')).toBe('ready')
  await ingest('new', typedRelease('6.4-2', { fft: header(grown(FFT_HEADER), 'B, A') }))
  expect(await verdictOf('new')).toBe('blocked')
})
