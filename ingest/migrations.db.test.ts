import { afterEach, beforeEach, expect, test } from 'vitest'
import { emptyManifest } from '@/lib/facts/contents'
import { printoutOf } from '@/lib/output/readiness'
import { mergedInputs } from '@/lib/release/inputs'
import { createWaivers } from '@/lib/use-cases/waive'
import { scratchStore } from '@/test/support/database'
import { build, library } from '@/test/support/facts'
import { put } from '@/test/support/publishing'
import { listMigrations, tryCandidate } from './candidate'

const TESTING = { distro: 'd', release: 'testing' }
const made = (source, name, version, binaries = [], more = {}) =>
  build(name, binaries, { version, manifest: { ...emptyManifest(), source, ...more } })
const rand = (major) => made('rocrand', `librocrand${major}`, `${major}`, [library(`librocrand.so.${major}`)])
const dev = made('rocrand', 'librocrand-dev', '1')
const user = (major) =>
  made('hiprand', 'libhiprand1', `${major}`, [library('libhiprand.so.1', { needed: [`librocrand.so.${major}`] })])
const fft = (version, exports) => made('rocfft', 'librocfft0', version, [library('librocfft.so.0', { exports })])
const sparse = (version) => made('rocsparse', 'librocsparse1', version, [library('librocsparse.so.1')])

let store
beforeEach(async () => {
  store = await scratchStore()
  await put(store, 'd/testing', [rand(1), dev, user(1), fft('1', ['a', 'b']), sparse('1')], { complete: true })
})
afterEach(() => store.close())

const sid = (builds, more = {}) => put(store, 'd/sid', builds, { complete: true, ...more })
const check = (proposal, builds = []) =>
  tryCandidate(store, { ...TESTING, ...proposal }, async () => mergedInputs([{ builds }]))
const migrate = (...source) => check({ from: 'sid', source })
const names = (list) => list.map(({ name }) => name)

test('binaries that a source no longer builds leave with it, and their users must go along', async () => {
  await sid([rand(2), user(2), fft('2', ['a', 'b']), sparse('1')])
  const alone = await migrate('rocrand')
  expect(names(alone.removed)).toEqual(['librocrand-dev', 'librocrand1'])
  expect(alone.outcome).toBe('fail')
  expect(printoutOf(alone).cautions).toContain('It must go together with hiprand, and then brings no new blocker.')
  expect(await migrate('rocrand', 'hiprand')).toMatchObject({ outcome: 'pass', migration: { companions: null } })
  expect((await check({ from: 'sid', source: ['rocrand'], without: ['libhiprand1'] })).outcome).toBe('pass')
  expect((await check({ from: 'sid', source: ['rocrand'] }, [user(2)])).outcome).toBe('pass')
})

test('a leftover of an earlier version does not migrate, but a binary with a version of its own does', async () => {
  await sid([rand(1), rand(2), made('rocrand', 'rocrand-tools', '0.5', [], { sourceVersion: '2' }), user(1)])
  const { candidates, removed } = await migrate('rocrand')
  expect(names(candidates)).toEqual(['librocrand2', 'rocrand-tools'])
  expect(names(removed)).toContain('librocrand1')
})

test.each([{ complete: false }, { complete: false, base: 'testing' }])(
  'from a partial release, only a binary with a successor leaves: %o',
  async (more) => {
    await sid([rand(2)], more)
    const { removed, notChecked, migration } = await migrate('rocrand')
    expect(names(removed)).toEqual(['librocrand1'])
    expect(notChecked).toContainEqual(expect.objectContaining({ items: ['librocrand-dev'] }))
    expect(migration?.companions).toMatchObject({
      sources: [],
      without: [],
      remaining: expect.arrayContaining([expect.anything()]),
    })
  },
)

test('a user that the other release has dropped must be removed', async () => {
  await sid([rand(2), fft('1', ['a', 'b']), sparse('1')])
  expect((await migrate('rocrand')).migration?.companions).toMatchObject({
    sources: [],
    without: ['libhiprand1'],
    remaining: [],
  })
})

test('a source with an unreadable package cannot be judged', async () => {
  await sid([sparse('2')], { unreadable: [{ name: 'librocsparse-dev', file: 'x.deb', cause: 'cut short' }] })
  expect((await migrate('rocsparse')).outcome).toBe('unknown')
})

test.each([true, false])('a removal blocks if something needs the package (complete: %s)', async (complete) => {
  await put(store, 'e/r', [rand(1), user(1), sparse('1')], { complete })
  const outcomeWithout = async (...without) => (await check({ distro: 'e', release: 'r', without })).outcome
  expect(await outcomeWithout('librocrand1')).toBe('fail')
  expect(await outcomeWithout('librocrand1', 'libhiprand1')).toBe('pass')
})

test('a wrong name is told, with the right one where it is known', async () => {
  await sid([rand(2)])
  await expect(migrate('librocrand2')).rejects.toThrow('That is a binary package, whose source is rocrand')
  await expect(migrate('nothing')).rejects.toThrow('d sid has no source package "nothing"')
  await expect(migrate('hiprand')).rejects.toThrow('To remove it, go without libhiprand1')
  await expect(migrate()).rejects.toThrow('Name the source packages')
  await expect(check({ source: ['rocrand'] })).rejects.toThrow('Say which release')
  await expect(check({ from: 'testing', source: ['rocrand'] })).rejects.toThrow('cannot migrate into itself')
  await expect(check({ without: ['rocrand'] })).rejects.toThrow('That is a source package, which builds')
})

test('the list says what can go now and what holds the rest, with the waivers of the release', async () => {
  await sid([rand(2), user(2), fft('2', ['a']), sparse('0.9')])
  const states = async () => (await listMigrations(store, TESTING)).items.map((each) => `${each.source} ${each.state}`)
  expect(await states()).toEqual(['hiprand waiting', 'rocfft held', 'rocrand waiting', 'rocsparse older'])
  expect(printoutOf(await migrate('rocfft')).cautions).toContain(
    'No other source helps: 1 new blocker stays whatever goes with it.',
  )
  const [item] = (await listMigrations(store, { ...TESTING, source: 'hiprand' })).items
  expect(item?.companions).toEqual({ sources: ['rocrand'], without: [], remaining: [], isSmallest: true })

  const place = { distro: 'd', release: 'sid' }
  const terms = { reason: 'unused', author: 'a', createdBy: 'a', expiresAt: new Date('2099-01-01') }
  await createWaivers(store, place, [{ findingId: 'symbol-removed:rocfft:x86_64:librocfft' }], terms)
  await store.db.waiver.updateMany({ data: { releaseId: 1 } })
  expect(await states()).toContain('rocfft ready')
})

test('a held source shows the cause that no other source clears', async () => {
  const needed = ['librocrand.so.2', 'librocfft.so.9']
  await sid([
    rand(2),
    made('hiprand', 'libhiprand1', '2', [library('libhiprand.so.1', { needed })]),
    fft('1', ['a', 'b']),
  ])
  const [{ state, blockers }] = (await listMigrations(store, { ...TESTING, source: 'hiprand' })).items
  expect((await migrate('hiprand')).findings[0].message).toContain('librocrand.so.2')
  expect([state, blockers[0].message]).toEqual(['held', expect.stringContaining('librocfft.so.9')])
  expect(blockers[0].message).not.toContain('librocrand')
})
