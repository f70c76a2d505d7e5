import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest'
import { InputError } from '@/lib/errors'
import { contentHash } from '@/lib/facts/fact-set'
import { scanJson } from '@/lib/output/scan'
import { setPolicy } from '@/lib/use-cases/decisions'
import { removeDistro, removeSample } from '@/lib/use-cases/remove'
import { createWaivers } from '@/lib/use-cases/waive'
import { readinessOf } from '@/lib/views/readiness'
import { scratchSpace } from '@/test/fixtures/files'
import { scratchStore } from '@/test/support/database'
import { library, release } from '@/test/support/facts'
import { held, put } from '@/test/support/publishing'
import { expectOnlyInputErrors } from '@/test/support/text-inputs'
import { scanPaths } from '../scan'
import { importBackup } from '@/ingest/import-backup'
import { writeScan } from './write'
import { writeBackup } from './write-backup'

const scratch = scratchSpace()
const backup = scratch.file('backup.rhx', '')
const NEW = { distro: 'd', release: 'new' }
const fft = (exports, ...targets) => [library('librocfft.so.0', { exports, targets })]

const HEADER = Buffer.from('rocm-health export 2\n')
const bodyOf = (path) => execFileSync('xz', ['-dc'], { input: readFileSync(path).subarray(HEADER.length) })
const exportOf = (body) =>
  scratch.file('made.rhx', Buffer.concat([HEADER, execFileSync('xz', ['-0c'], { input: body })]))

let original, empty
beforeAll(async () => {
  original = await scratchStore()
  await put(original, 'd/old', fft(['a', 'b'], 'gfx803', 'gfx900'))
  await put(original, 'd/new', fft(['a', 'b'], 'gfx900'))
  await put(original, 'd/new', fft(['a'], 'gfx900'), { unreadable: [{ name: 'x', file: 'x.deb', cause: 'cut short' }] })
  await setPolicy(original, 'd', { text: 'targets: [gfx906]', policy: { targets: ['gfx906'] } })
  await createWaivers(original, NEW, [{ findingId: 'target-lost:rocfft:x86_64:librocfft' }], {
    reason: 'dropped',
    author: 'ci',
    createdBy: 'ci',
    expiresAt: new Date('2099-01-01'),
  })
  await writeBackup(backup, original, {})
})
beforeEach(async () => void (empty = await scratchStore()))
afterEach(() => empty.close())
afterAll(() => original.close().then(scratch.remove))

test('a backup restores releases, history, policy and waivers whole', async () => {
  expect(await importBackup(empty, backup)).toEqual(['d/old', 'd/new'])
  expect(await readinessOf(empty, NEW)).toEqual(await readinessOf(original, NEW))
  const again = scratch.file('again.rhx', '')
  await writeBackup(again, empty, {})
  expect(readFileSync(again)).toEqual(readFileSync(backup))
})

test("a backup keeps a bug's URL, a verdict's detail, and the verdicts of a dropped snapshot in their order", async () => {
  const history = ({ db }) =>
    db.verdictEntry.findMany({ where: { release: { name: 'new' } }, orderBy: { id: 'asc' }, omit: { id: true } })
  await importBackup(empty, backup)
  await empty.db.waiver.updateMany({ data: { bugUrl: 'https://bugs.example/1' } })
  await empty.db.verdictEntry.updateMany({ where: { cause: 'waiver' }, data: { detail: { by: 'ci' } } })
  await empty.db.snapshot.deleteMany({ where: { currentOf: null } })
  const before = (await history(empty)).map(({ releaseId, snapshotId, ...entry }) => ({
    ...entry,
    snapshotId: snapshotId && expect.any(Number),
  }))
  expect([before[0].snapshotId, before.at(-1).detail]).toEqual([null, { by: 'ci' }])
  const thinned = scratch.file('thinned.rhx', '')
  await writeBackup(thinned, empty, {})
  await removeDistro(empty, 'd')
  await importBackup(empty, thinned)
  expect(await history(empty)).toMatchObject(before)
  expect(await empty.db.waiver.findMany()).toMatchObject([{ bugUrl: 'https://bugs.example/1' }])
})

test('an import replaces nothing', async () => {
  await put(empty, 'd/new', [library('librocrand.so.1')])
  await expect(importBackup(empty, backup)).rejects.toThrow('d new is already stored')
  expect([await empty.db.release.count(), await held(empty, 'd/new')]).toEqual([1, ['rocrand 6.4.0-1']])
})

test('a cut, foreign or newer file is refused with its name and the cause, and stores nothing', async () => {
  const bytes = readFileSync(backup)
  const cases = {
    'cut short': bytes.subarray(0, -20),
    'not a rocm-health export': 'hello',
    'version 3': Buffer.from(bytes.toString('latin1').replace('export 2', 'export 3'), 'latin1'),
  }
  for (const [cause, content] of Object.entries(cases)) {
    await expect(importBackup(empty, scratch.file('bad.rhx', content))).rejects.toThrow(
      new RegExp(`bad.rhx: .*${cause}`),
    )
  }
  expect(await empty.db.build.count()).toBe(0)
})

test('real data takes the place of the sample, and removing the sample leaves it', async () => {
  const sample = scratch.file('sample.rhx', '')
  await writeBackup(sample, original, { sample: true })
  await importBackup(empty, sample)
  await put(empty, 'd/new', [library('librocrand.so.1')])
  expect(await removeSample(empty)).toEqual(['d/old'])
  expect([await held(empty, 'd/new'), await empty.db.snapshot.count()]).toEqual([['rocrand 6.4.0-1'], 1])
})

test('a scan export stands for its packages, and an altered one gives our own error or the facts that it states', async () => {
  const contents = release(fft(['a@V1'], 'gfx900'))
  const path = scratch.file('facts.bin', '')
  await writeScan(path, contents)
  expect(scanJson(await scanPaths([path]), true)).toEqual(scanJson({ ...contents, passedOver: [] }, true))

  const plain = bodyOf(path)
  const altering = fc.asyncProperty(fc.nat(plain.length - 1), fc.constantFrom(...'0"[{,x\n'), async (at, char) => {
    const altered = Buffer.from(plain).fill(char, at, at + 1)
    const outcome = await scanPaths([exportOf(altered)]).then(
      (facts) => scanJson(facts, true).packages.length,
      (error) => error,
    )
    expect(outcome === 1 || outcome instanceof InputError).toBe(true)
  })
  await fc.assert(altering, { seed: 5, numRuns: 60 })
})

test.each([
  [/"blockers":\d+/, '"blockers":3000000000', 'blockers'],
  [/"scanner":\d+/, '"scanner":999', 'a newer scanner'],
  [/"builds":\[(\{.*?\})/, '"builds":[$1,$1', 'holds a build twice'],
  [/^\{"type":"build".*\n/m, '$&$&', 'holds a build twice'],
])('a backup with %s changed to %s is refused in our own words', async (pattern, replacement, cause) => {
  const altered = exportOf(bodyOf(backup).toString().replace(pattern, replacement))
  await expect(importBackup(empty, altered)).rejects.toThrow(new RegExp(`made.rhx: .*${cause}`))
  expect(await empty.db.release.count()).toBe(0)
})

test.each([
  [`[${'1,'.repeat(100_000)}1]`, 'a long line does not follow the format'],
  [`[${'[],'.repeat(10_000_000)}1]`, 'objects and lists in one line'],
])('a list of names that has the right hash and holds no names is refused (%#)', async (names, cause) => {
  const body = `${JSON.stringify({ type: 'names', hash: contentHash(names) })}\n${names}\n`
  await expect(importBackup(empty, exportOf(body))).rejects.toThrow(cause)
})

test('an altered record of a distro is imported, or refused with our own error', async () => {
  const [, before, record, after] = /^(.*\n)(\{"type":"distro"[^\n]*)(.*)$/s.exec(bodyOf(backup).toString())
  await expectOnlyInputErrors(
    record,
    async (altered) => {
      await importBackup(empty, exportOf(before + altered + after))
      for (const { name } of await empty.db.distro.findMany()) await removeDistro(empty, name)
    },
    60,
  )
})
