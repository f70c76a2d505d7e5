import {
  chmodSync,
  linkSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { afterAll, afterEach, expect, test, vi } from 'vitest'
import { ScanCache } from '@/ingest/cache'
import { evict } from '@/ingest/cache/evict'
import { diffPaths } from '@/ingest/diff'
import { scanPaths } from '@/ingest/scan'
import { writeScan } from '@/ingest/transfer/write'
import { policyFor } from '@/lib/policy'
import { FACT_VERSIONS } from '@/lib/facts'
import { tar } from '@/test/fixtures/archives'
import { scratchSpace } from '@/test/fixtures/files'
import { FFT_HEADER, fftLibrary, grown, HIP_HEADER, typedRelease } from '@/test/support/typed-packages'
import { rocmHealth } from '../support/product'
import { fft } from './inputs'

const scratch = scratchSpace()
afterAll(scratch.remove)
afterEach(() => vi.unstubAllEnvs())

const OLD = { 'a.deb': fft('6.1-1', ['gfx1010', 'gfx1011']) }
const NEW = { 'b.deb': fft('6.4-1', ['gfx1010']) }
const side = (path) => ({ path, policy: policyFor(null) })

/** What a diff with the cache had to read. Its result must be that of a diff without. */
async function work(folder, before, after) {
  const [older, newer] = [before, after].map((each) => side(typeof each === 'string' ? each : scratch.folder(each)))
  const done = []
  const cache = await ScanCache.open(folder, [], (warning) => done.push(warning))
  const result = await diffPaths(older, newer, { cache, progress: (message) => done.push(message) })
  await cache.close()
  expect(JSON.stringify(result)).toBe(JSON.stringify(await diffPaths(older, newer, { progress() {} })))
  return done.sort()
}

test('a renamed package is not read again, and a changed one is', async () => {
  const cache = scratch.folder({})
  expect(await work(cache, OLD, NEW)).toEqual(['Scanning a.deb', 'Scanning b.deb'])
  expect(await work(cache, { 'renamed.deb': OLD['a.deb'] }, NEW)).toEqual([])
  expect(await work(cache, OLD, { 'b.deb': fft('6.4-2', ['gfx1010']) })).toEqual(['Scanning b.deb'])
})

test('the name counts where it names the package or chooses the format', async () => {
  const cache = scratch.folder({})
  const archive = tar({ 'lib/librocfft.so.0': fftLibrary() })
  await work(cache, OLD, { 'kit-1.0.tar': archive })
  expect(await work(cache, OLD, { 'kit-1.0.tar': archive })).toEqual([])
  expect(await work(cache, OLD, { 'kit-2.0.tar': archive })).toEqual(['Scanning kit-2.0.tar'])
  expect(await work(cache, OLD, { ...OLD, 'kit-1.0.whl': archive })).toEqual(['Scanning kit-1.0.whl'])
})

test("a tree's modes and hard links count", async () => {
  const cache = scratch.folder({})
  const tree = scratch.folder({ 'lib/a.so': fftLibrary(), 'lib/b.so': fftLibrary() })
  const [a, b] = ['a.so', 'b.so'].map((name) => join(tree, 'lib', name))
  chmodSync(a, 0o644)
  await work(cache, OLD, tree)
  expect(await work(cache, OLD, tree)).toEqual([])
  chmodSync(a, 0o654)
  expect(await work(cache, OLD, tree)).toHaveLength(1)
  chmodSync(b, 0o654)
  await work(cache, OLD, tree)
  rmSync(b)
  linkSync(a, b)
  expect(await work(cache, OLD, tree)).toHaveLength(1)
})

test('headers are parsed again only when they, or those that they include, change', async () => {
  const cache = scratch.folder({})
  const parsed = async (changes) =>
    (await work(cache, typedRelease('6.1-1'), typedRelease('6.4-1', changes))).filter((each) => /^Parsing/.test(each))
  expect(await parsed({ fft: grown(FFT_HEADER) })).toHaveLength(3)
  expect(await parsed({ fft: grown(FFT_HEADER) })).toEqual([])
  expect(await parsed({ hip: grown(HIP_HEADER) })).toEqual([
    'Parsing the headers of libamdhip64-dev',
    'Parsing the headers of librocfft-dev',
  ])
  const kept = readdirSync(cache)
  vi.stubEnv('ROCM_HEALTH_CASTXML', '/nowhere')
  expect(await parsed({ fft: grown(FFT_HEADER) })).toHaveLength(3)
  expect(readdirSync(cache)).toEqual(kept)
})

test('a rebuild is still compared', async () => {
  const cache = scratch.folder({})
  const rebuilt = { 'b.deb': fft('6.1-1', ['gfx1010']) }
  await work(cache, OLD, rebuilt)
  expect(await work(cache, OLD, rebuilt)).toEqual(['a', 'b'].map((name) => `Comparing the machine code of ${name}.deb`))
})

test('an unreadable package and a saved scan are not kept', async () => {
  const cache = scratch.folder({})
  const saved = join(scratch.folder({}), 'new.rhx')
  await writeScan(saved, await scanPaths([scratch.folder(NEW)]))
  await work(cache, { ...OLD, 'cut.deb': NEW['b.deb'].subarray(0, -40) }, saved)
  expect(readdirSync(cache)).toHaveLength(1)
})

test('a damaged, misplaced or stale entry is a miss, and is replaced', async () => {
  const cache = scratch.folder({})
  const BOTH = await work(cache, OLD, NEW)
  const paths = readdirSync(cache).map((name) => join(cache, name))
  const whole = paths.map((path) => readFileSync(path))
  for (const damage of [
    (bytes) => bytes.subarray(0, -1),
    (bytes) => bytes.map((byte, at) => (at === bytes.length >> 1 ? byte ^ 1 : byte)),
    () => '',
    (bytes) => whole.find((other) => other !== bytes),
  ]) {
    for (const [at, path] of paths.entries()) writeFileSync(path, damage(whole[at]))
    expect(await work(cache, OLD, NEW)).toEqual(BOTH)
  }
  expect(await work(cache, OLD, NEW)).toEqual([])
  FACT_VERSIONS.exports++
  expect(await work(cache, OLD, NEW).finally(() => FACT_VERSIONS.exports--)).toEqual(BOTH)
})

test('old entries, dead drafts and what exceeds the size go, and nothing else', async () => {
  const entry = (digit) => `scan-${digit.repeat(32)}.rhx`
  const draft = (digit) => `${entry(digit)}.${'0'.repeat(36)}.7.part`
  const stay = { [entry('1')]: [0, 200], [entry('2')]: [90, 0], [draft('3')]: [0, 0], 'notes.rhx': [90, 0] }
  const files = { ...stay, [entry('4')]: [1, 200], [draft('5')]: [2, 0] }
  const left = async (given, ...inUse) => {
    const folder = scratch.folder(Object.fromEntries(Object.keys(given).map((name) => [name, ''])))
    for (const [name, [days, mebibytes]] of Object.entries<number[]>(given)) {
      truncateSync(join(folder, name), mebibytes * 2 ** 20)
      utimesSync(join(folder, name), 0, Date.now() / 1000 - days * 86_400)
    }
    await evict(folder, new Set(inUse.map((name) => join(folder, name))))
    return readdirSync(folder).sort()
  }
  expect(await left(files, entry('2'))).toEqual(Object.keys(stay).sort())
  expect(await left({ [entry('1')]: [29, 0], [entry('2')]: [31, 0] })).toEqual([entry('1')])
})

test('two jobs can fill one cache at once, and a cache that cannot serve is refused', async () => {
  const [before, after, cache] = [OLD, NEW, {}].map((files) => scratch.folder(files))
  const run = (...flags) => rocmHealth(['diff', before, after, '--json', ...flags])
  const [plain, ...cached] = await Promise.all([run(), run('--cache', cache), run('--cache', cache)])
  for (const { code, stdout } of cached) expect([code, stdout]).toEqual([1, plain.stdout])
  expect([readdirSync(cache).length, await work(cache, before, after)]).toEqual([2, []])
  await expect(ScanCache.open(join(after, 'cache'), [before, after], () => {})).rejects.toThrow('lies in')
  await expect(ScanCache.open(join(after, 'b.deb'), [], () => {})).rejects.toThrow('Cannot use')
})
