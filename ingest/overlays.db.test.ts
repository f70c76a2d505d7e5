import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { findRelease, listReleases } from '@/lib/db/releases'
import { mergedInputs } from '@/lib/release/inputs'
import { prune } from '@/lib/use-cases/prune'
import { removeRelease } from '@/lib/use-cases/remove'
import { createWaivers, revokeWaivers } from '@/lib/use-cases/waive'
import { releaseSpan } from '@/lib/views/pictures/steps'
import { readinessOf } from '@/lib/views/readiness'
import { releaseJson } from '@/lib/views/releases'
import { scratchStore } from '@/test/support/database'
import { build, library } from '@/test/support/facts'
import { held, put } from '@/test/support/publishing'
import { tryCandidate } from './candidate'
import { catchUpFor } from './catch-up'
import { ingestInto } from './ingest'
import { importBackup } from '@/ingest/import-backup'
import { writeBackup } from './transfer/write-backup'

const EXP = { distro: 'd', release: 'exp' }
const hip = (major) => build(`libamdhip64-${major}`, [library(`libamdhip64.so.${major}`)], { version: `${major}` })
const fft = (version, { hip = 6, exports = ['plan', 'run'] } = {}) =>
  build('librocfft0', [library('librocfft.so.0', { exports, needed: [`libamdhip64.so.${hip}`] })], { version })
const spfft = build('libspfft1', [library('libspfft.so.1', { needed: ['librocfft.so.0', 'libamdhip64.so.6'] })], {
  version: '1',
})
const rand = (version, exports = ['a', 'b']) =>
  build('librocrand1', [library('librocrand.so.1', { exports })], { version })

let store, folder
beforeEach(async () => {
  store = await scratchStore()
  folder = await mkdtemp(join(tmpdir(), 'overlays-'))
  await put(store, 'd/sid', [hip(6), fft('1'), spfft, rand('1')], { complete: true })
})
afterEach(() => Promise.all([store.close(), rm(folder, { recursive: true })]))

const lay = (builds, more = {}) => put(store, 'd/exp', builds, { base: 'sid', ...more })
const ingest = (target, builds = [fft('2')]) => ingestInto(store, target, async () => mergedInputs([{ builds }]))
const faultsIn = ({ findings }) =>
  findings.filter(({ severity }) => severity !== 'info').map((each) => `${each.check} ${each.package}`)
const faults = async (place = EXP) => faultsIn(await readinessOf(store, place))
const logged = async (name = 'exp') =>
  (await store.db.verdictEntry.findMany({ where: { release: { name } }, orderBy: { id: 'asc' } })).map(
    ({ verdict }) => verdict,
  )

test('an overlay gets the findings that its packages would get as an upload to its base', async () => {
  const builds = [hip(7), fft('2', { hip: 7 })]
  await lay(builds, { complete: true })
  expect(await faults()).toContain('mixed-versions libspfft1')
  const tried = await tryCandidate(store, { distro: 'd', release: 'sid' }, async () => mergedInputs([{ builds }]))
  expect((await readinessOf(store, EXP)).findings).toEqual(tried.findings)
  expect(await faults({ distro: 'd', release: 'sid' })).toEqual([])
})

test('it is judged again when its base moves, through every layer', async () => {
  await lay([fft('3')])
  await put(store, 'd/ppa', [rand('2')], { base: 'exp' })
  await put(store, 'd/sid', [fft('2', { exports: ['plan', 'run', 'more'] }), hip(7)])
  expect(await faults()).toEqual(['symbol-removed librocfft0'])
  expect(await logged()).toEqual(['ready', 'blocked'])
  expect(await store.db.event.count({ where: { release: 'exp', type: 'blocker.appeared' } })).toBe(1)
  expect(await held(store, 'd/ppa')).toEqual([
    'libamdhip64-6 6',
    'libamdhip64-7 7',
    'librocfft0 3',
    'librocrand1 2',
    'libspfft1 1',
  ])
})

test("its bases' waivers hold in it, and its own do not hold in them", async () => {
  const [SID, PPA] = ['sid', 'ppa'].map((release) => ({ distro: 'd', release }))
  await put(store, 'd/sid', [build('libmiopen1', [library('libMIOpen.so.1', { execStack: true })])])
  await lay([rand('2')])
  await put(store, 'd/ppa', [rand('3')], { base: 'exp' })
  const terms = { reason: 'Known', author: 'team', createdBy: 'ci', expiresAt: new Date('2099-01-01') }
  const chosen = [{ findingId: (await readinessOf(store, SID)).findings[0].id }]
  const [{ id }] = await createWaivers(store, SID, chosen, terms)
  const waived = await readinessOf(store, PPA)
  expect(waived).toMatchObject({ verdict: 'ready', findings: [{ waiver: { id, base: 'sid' } }] })

  await put(store, 'd/ppa', [rand('4')])
  await revokeWaivers(store, id, 'ci', null)
  expect((await readinessOf(store, { ...PPA, snapshot: waived.snapshot.id })).verdict).toBe('ready')
  await createWaivers(store, EXP, chosen, terms)
  expect(await logged()).toEqual(['blocked', 'ready', 'blocked', 'ready'])
  expect((await readinessOf(store, SID)).verdict).toBe('blocked')
})

test("it answers for its own uploads, and not for its base's", async () => {
  await lay([fft('2', { exports: ['plan', 'run', 'more'] })])
  await put(store, 'd/sid', [rand('2', ['a'])])
  expect(await faults()).toEqual([])
  await put(store, 'd/exp', [fft('3')])
  await put(store, 'd/sid', [hip(7)])
  expect(await faults()).toEqual(['symbol-removed librocfft0'])
})

test('a package that the base has overtaken is passed over, until the base goes back', async () => {
  await lay([fft('2', { exports: ['plan'] })])
  await put(store, 'd/sid', [fft('3')])
  const { verdict, notChecked } = await readinessOf(store, EXP)
  expect(verdict).toBe('ready')
  expect(notChecked).toContainEqual(
    expect.objectContaining({ message: 'Passed over, as the base sid has a newer version.', items: ['librocfft0 2'] }),
  )
  await put(store, 'd/sid', [fft('1')])
  expect(await faults()).toEqual(['symbol-removed librocfft0'])
})

test('it is no step in the line of releases', async () => {
  await lay([fft('2')])
  await put(store, 'd/next', [fft('1')])
  const baselines = (await listReleases(store.db)).map(({ baseline }) => baseline?.release)
  expect(baselines).toEqual([undefined, 'sid', 'sid'])
  expect((await findRelease(store.db, 'd', 'next')).baseline?.release).toBe('sid')
  expect((await releaseSpan(store.db, 'd', 1)).sides).toMatchObject([{ label: 'next', baseline: { release: 'sid' } }])
})

test('an unknown base and a cycle are refused, and @none ends an overlay', async () => {
  await expect(ingest({ ...EXP, base: 'sdi' })).rejects.toThrow('d has no release "sdi"')
  await ingest({ ...EXP, base: 'sid' })
  await expect(ingest({ distro: 'd', release: 'sid', base: 'exp' })).rejects.toThrow('sid on exp on sid')
  await expect(put(store, 'd/sid', [], { base: 'sid' })).rejects.toThrow('sid on sid')
  await ingest({ ...EXP, base: '@none' })
  expect(await held(store, 'd/exp')).toEqual(['librocfft0 2'])
  expect(await releaseJson(store, EXP)).toMatchObject({ base: null, snapshot: { complete: false } })
})

test('without its base it is unknown, and a restored base is taken up again', async () => {
  await lay([fft('2')])
  const backup = join(folder, 'sid.rhx')
  await writeBackup(backup, store, { distro: 'd', release: 'sid' })
  await removeRelease(store, 'd', 'sid')
  await catchUpFor(store, EXP)
  expect((await readinessOf(store, EXP)).summary).toBe('No blockers. Could not read the base sid.')
  await importBackup(store, backup)
  expect(await logged()).toEqual(['ready', 'unknown', 'ready'])
})

test('a backup brings it back as it was', async () => {
  await lay([fft('2', { exports: ['plan'] })])
  await put(store, 'd/sid', [rand('2')])
  const backup = join(folder, 'all.rhx')
  await writeBackup(backup, store, {})
  const other = await scratchStore()
  try {
    await importBackup(other, backup)
    expect(await other.db.snapshot.count()).toBe(await store.db.snapshot.count())
    expect(faultsIn(await readinessOf(other, EXP))).toEqual(['symbol-removed librocfft0'])
    await put(other, 'd/sid', [fft('3')])
    expect((await readinessOf(other, EXP)).verdict).toBe('ready')
  } finally {
    await other.close()
  }
})

test("pruning keeps the base's snapshots that those of an overlay lie on", async () => {
  const { snapshotId } = await lay([fft('2')])
  await store.db.snapshot.update({ where: { id: snapshotId }, data: { shippedAt: new Date() } })
  for (const version of ['2', '3', '4']) await put(store, 'd/sid', [rand(version)])
  await store.db.snapshot.updateMany({ data: { createdAt: new Date(0) } })
  const { releases } = await prune(store, { days: 1, older: 'none' })
  expect(releases.map(({ dropped }) => dropped.length)).toEqual([1, 1])
  expect(await store.db.snapshot.count({ where: { release: { name: 'exp' }, baseId: null } })).toBe(0)
})

test("a base's source that is behind or in trouble is the overlay's too", async () => {
  await lay([fft('2')])
  const source = { name: 'mirror', type: 'apt', distro: 'd', release: 'sid', error: 'no answer' }
  await store.db.source.create({ data: { ...source, state: { create: { settings: '', failures: 3 } } } })
  const expected = { verdict: 'unknown', freshness: { stale: true, staleSources: ['mirror'] } }
  expect(await readinessOf(store, EXP)).toMatchObject(expected)
  expect(await releaseJson(store, EXP)).toMatchObject(expected)
})
