import { rmSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { tryCandidate } from '@/ingest/candidate'
import { diffPaths } from '@/ingest/diff'
import { ingestInto } from '@/ingest/ingest'
import { scanPaths } from '@/ingest/scan'
import { importBackup } from '@/ingest/import-backup'
import { writeScan } from '@/ingest/transfer/write'
import { writeBackup } from '@/ingest/transfer/write-backup'
import { arrivalsOf } from '@/lib/db/components'
import { listReleases } from '@/lib/db/releases'
import { InputError } from '@/lib/errors'
import { policyFor } from '@/lib/policy'
import { moveRelease, setPolicy } from '@/lib/use-cases/decisions'
import { removeDistro, removeRelease } from '@/lib/use-cases/remove'
import { judge } from '@/lib/verdict/verdict'
import { listComponents } from '@/lib/views/components'
import { readinessOf } from '@/lib/views/readiness'
import { scratchSpace } from '@/test/fixtures/files'
import { hipLibrary } from '@/test/fixtures/hip'
import { scratchStore } from '@/test/support/database'
import { library } from '@/test/support/facts'
import { put } from '@/test/support/publishing'
import { BROKEN, CLUTTER, DOUBTFUL, OLD, SOUND } from '@/test/support/thunk'

const scratch = scratchSpace()
const older = scratch.file('old.deb', OLD)
const CUT = { 'cut.deb': BROKEN.subarray(0, 400) }

let store
beforeAll(async () => void (store = await scratchStore()))
afterAll(() => store.close().then(scratch.remove))

const ingest = (distro, release, ...paths) =>
  ingestInto(store, { distro, release, paths }, (known) => scanPaths(paths, known))
const verdictOf = async (distro, release) => (await readinessOf(store, { distro, release })).verdict
const orderOf = async (distro) => (await listReleases(store.db, distro)).map(({ name }) => name).join(' ')
const newFile = () => join(scratch.folder({}), 'saved.rhx')

async function exportAndRemove(distro, release) {
  const file = newFile()
  await writeBackup(file, store, { distro, release })
  await removeRelease(store, distro, release)
  return file
}

test("a report that comes later takes a package's place only for a later version", async () => {
  await ingest('reports', 'old', older)
  expect((await ingest('reports', 'new', scratch.file('broken.deb', BROKEN))).verdict).toBe('blocked')
  const stale = await ingest('reports', 'new', scratch.folder(CLUTTER['a symbols file with its changelog'][1]))
  expect(stale).toMatchObject({
    verdict: 'blocked',
    changed: false,
    passedOver: expect.arrayContaining([
      expect.objectContaining({ reason: expect.stringMatching(/holds the package/) }),
    ]),
  })
  const later = await ingest('reports', 'new', scratch.folder(DOUBTFUL['a symbols file of a later version'][1]))
  expect(later).toMatchObject({ verdict: 'ready', changed: true })
})

test.each([
  ['the library', 'libhsakmt.so.1', 'lib/libhsakmt.so.1', 'blocked'],
  ['its folder', 'unpacked', 'lib', 'unknown'],
  ['the library under its development name', 'libhsakmt.so', 'lib/libhsakmt.so.1', 'blocked'],
])('a link out of the folder to %s', async (_, name, target, verdict) => {
  const outside = scratch.folder({
    'lib/libhsakmt.so.1': hipLibrary({ soname: 'libextra.so.1', execStack: true }),
  })
  const folder = scratch.folder({ 'new.deb': SOUND, [name]: { symlink: join(outside, target) } })
  expect((await ingest('links', name, folder)).verdict).toBe(verdict)
  await removeDistro(store, 'links')
})

describe('an unreadable file', () => {
  async function ingestFrom(folder, distro) {
    const before = process.cwd()
    process.chdir(folder)
    return (await ingest(distro, 'r', 'out').finally(() => process.chdir(before))).verdict
  }

  test('outlasts another ingest of the version before it', async () => {
    const damaged = scratch.folder({ 'old.deb': OLD, 'libhsakmt1_6.2-1_amd64.deb': CUT['cut.deb'] })
    expect((await ingest('again', 'r', damaged)).verdict).toBe('unknown')
    expect((await ingest('again', 'r', older)).verdict).toBe('unknown')
    expect((await ingest('again', 'r', scratch.file('mended.deb', SOUND))).verdict).toBe('ready')
  })

  test('is forgotten only when its own place is read again', async () => {
    const first = scratch.folder({ 'out/new.deb': SOUND, 'out/cut.deb': CUT['cut.deb'] })
    const second = scratch.folder({ 'out/new.deb': SOUND, 'out/cut.deb': CUT['cut.deb'] })
    expect(await ingestFrom(first, 'places')).toBe('unknown')
    expect(await ingestFrom(second, 'places')).toBe('unknown')
    rmSync(join(second, 'out/cut.deb'))
    expect(await ingestFrom(second, 'places')).toBe('unknown')
    rmSync(join(first, 'out/cut.deb'))
    expect(await ingestFrom(first, 'places')).toBe('ready')
  })

  test('that was put in by hand outlasts pulls, until one brings a new build of its package', async () => {
    const pull = (...exports) =>
      put(store, 'pulls/r', [library('librocfft.so.0', { exports })], { source: 'apt', complete: true })
    await pull('a')
    await put(store, 'pulls/r', [], { unreadable: [{ name: 'rocfft', file: 'rocfft.deb', cause: 'cut short' }] })
    await pull('a')
    expect(await verdictOf('pulls', 'r')).toBe('unknown')
    await pull('a', 'b')
    expect(await verdictOf('pulls', 'r')).toBe('ready')
  })

  test('in the baseline makes the verdict unknown', async () => {
    const baseline = scratch.folder({ 'old.deb': OLD, ...CUT })
    await ingest('base', 'old', baseline)
    expect(await ingest('base', 'new', scratch.file('new.deb', SOUND))).toMatchObject({
      verdict: 'unknown',
      summary: expect.stringContaining('cut.deb in the baseline'),
    })
    rmSync(join(baseline, 'cut.deb'))
    await ingest('base', 'old', baseline)
    expect(await verdictOf('base', 'new')).toBe('ready')
  })
})

describe('an imported release', () => {
  test('returns to the place that it was removed from', async () => {
    for (const release of ['a', 'b', 'c'])
      await ingest('order', release, release === 'c' ? scratch.file('n.deb', BROKEN) : older)
    await moveRelease(store, 'order', 'b', 1)
    for (const release of ['a', 'b', 'c']) {
      await importBackup(store, await exportAndRemove('order', release))
      expect([await orderOf('order'), await verdictOf('order', 'c')]).toEqual(['b a c', 'blocked'])
    }
  })

  test('finds its place in another database, in whatever order the files come', async () => {
    for (const release of ['a', 'b', 'c']) await ingest('apart', release, older)
    const elsewhere = await scratchStore()
    for (const release of ['c', 'a', 'b']) {
      const file = newFile()
      await writeBackup(file, store, { distro: 'apart', release })
      await importBackup(elsewhere, file)
    }
    const releases = await listReleases(elsewhere.db).finally(elsewhere.close)
    expect(releases.map(({ name }) => name)).toEqual(['a', 'b', 'c'])
  })
})

test("a policy's component names apply to stored builds, in its own distro", async () => {
  await ingest('named', 'r', older)
  await ingest('plain', 'r', older)
  await setPolicy(store, 'named', { text: '…', policy: { components: { thunk: ['libhsakmt1'] } } })
  expect(await listComponents(store.db)).toContainEqual({ name: 'thunk', distros: ['named'], packages: ['libhsakmt1'] })
  expect(await arrivalsOf(store.db, 'thunk')).toMatchObject([{ distro: 'named' }])
  const others = (await arrivalsOf(store.db, 'hsakmt')).map(({ distro }) => distro)
  expect([others.includes('plain'), others.includes('named')]).toEqual([true, false])
})

describe('clutter, duplicates, damage, order and transfers never make a release ready', () => {
  const side = (path) => ({ path, policy: policyFor(null) })
  const diff = async (before, after) => judge(await diffPaths(side(before), side(after), { progress() {} })).verdict
  async function saved(path) {
    const file = newFile()
    await writeScan(file, await scanPaths([path]))
    return file
  }

  /** Every way from two folders to a verdict. */
  const WAYS = {
    diff,
    'saved scans': async (before, after) => diff(await saved(before), await saved(after)),
    async 'check --with'(before, after) {
      await ingest('p', 'old', before)
      return (await tryCandidate(store, { distro: 'p', release: 'old' }, (known) => scanPaths([after], known))).verdict
    },
    async ingest(before, after) {
      await ingest('p', 'old', before)
      return (await ingest('p', 'new', after)).verdict
    },
    async 'export and import'(before, after) {
      await WAYS.ingest(before, after)
      for (const release of ['new', 'old']) await importBackup(store, await exportAndRemove('p', release))
      return verdictOf('p', 'new')
    },
  }

  const STARTS = [
    { before: { 'old.deb': OLD }, after: { 'new.deb': BROKEN } },
    { before: { 'old.deb': OLD }, after: { 'new.deb': SOUND, ...CUT } },
    { before: { 'old.deb': OLD, ...CUT }, after: { 'new.deb': SOUND } },
  ]

  const damaged = (bytes: Buffer) =>
    fc.oneof(
      fc.nat(bytes.length - 1).map((length) => bytes.subarray(0, length)),
      fc.nat(bytes.length - 1).map((at) => Buffer.from(bytes).fill(0, at, at + 1)),
    )
  const known = [...Object.values(CLUTTER), ...Object.values(DOUBTFUL)].map(([, files]) => files)
  const extras = (twins: Buffer[]) =>
    fc.array(
      fc.tuple(
        fc.constantFrom('', '0/', 'zz/', '.hidden/'),
        fc.oneof(
          fc.constantFrom(...known),
          fc.constantFrom(...twins).map((bytes) => ({ 'twin.deb': bytes })),
          fc
            .constantFrom(...twins)
            .chain(damaged)
            .map((bytes) => ({ 'damaged.deb': bytes })),
        ),
      ),
      { maxLength: 4 },
    )

  // Folders are walked in sorted order, so the prefixes reorder the inputs.
  const folderOf = (files, added) =>
    scratch.folder({
      ...Object.fromEntries(
        added.flatMap(([prefix, more]) => Object.entries(more).map(([name, file]) => [prefix + name, file])),
      ),
      ...files,
    })

  test.each(Object.entries(WAYS))('through %s', async (name, judgeBy) => {
    async function verdict(before, after) {
      await removeDistro(store, 'p').catch(() => undefined)
      return judgeBy(before, after).catch((error) => (error instanceof InputError ? 'refused' : Promise.reject(error)))
    }
    expect(await verdict(older, scratch.folder({ 'new.deb': SOUND }))).toBe('ready')
    const property = fc.asyncProperty(
      fc.constantFrom(...STARTS),
      extras([OLD]),
      extras([OLD, BROKEN, SOUND]),
      async ({ before, after }, addedBefore, addedAfter) => {
        expect(await verdict(folderOf(before, addedBefore), folderOf(after, addedAfter))).not.toBe('ready')
      },
    )
    await fc.assert(property, { seed: 1030, numRuns: name === 'diff' ? 200 : 20 })
  })
})
