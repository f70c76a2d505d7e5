import { afterAll, beforeAll, expect, test } from 'vitest'
import { scratchSpace } from '@/test/fixtures/files'
import { scratchStore } from '@/test/support/database'
import { BUMPED_RELEASE, TYPED_RELEASES } from '@/test/support/typed-distro'
import { startServer } from '../support/product'
import { ingestTyped, SMI } from './typed-releases'

const scratch = scratchSpace()
let store, server

beforeAll(async () => {
  store = await scratchStore()
  const { one, two } = TYPED_RELEASES
  const headersOf = (files) => Object.fromEntries(Object.entries(files).filter(([name]) => name.startsWith('libsmi')))
  await ingestTyped(store, 'typed', TYPED_RELEASES, '--complete')
  await ingestTyped(store, 'partial', { one, two: headersOf(two) })
  await ingestTyped(store, 'bumped', { one, two: BUMPED_RELEASE }, '--complete')
  server = await startServer(['--no-worker'], { DATABASE_URL: store.url, ROCM_HEALTH_DATA: scratch.folder({}) })
})
afterAll(async () => {
  await server.stop()
  await store.close()
  scratch.remove()
})

const request = (path, query = {}) => fetch(`${server.api}${path}?${new URLSearchParams(query)}`)
const get = async (path, query = {}) => (await request(path, query)).json()
const changes = (query = {}) => get('/comparison/types', { from: 'typed/one', to: 'typed/two', library: SMI, ...query })
const names = ({ items }) => items.map(({ name }) => name)

test('type changes come breaks first, and can be filtered and paged', async () => {
  const first = await changes({ limit: 6 })
  expect(first).toMatchObject({ compared: true, total: 9 })
  expect(first.items.map(({ breaks }) => breaks)).toEqual(Array(6).fill(true))
  expect(names(await changes({ cursor: first.nextCursor }))).toEqual(['smi_legacy_t', 'SMI_LIMIT', 'smi_mode_t'])
  expect(names(await changes({ kind: 'enum', breaks: true }))).toEqual(['smi_block_t'])
  expect(names(await changes({ q: 'CLOCK' }))).toEqual(['smi_clocks_t'])
  expect((await request('/comparison/types', { from: 'typed/one', to: 'typed/two', library: 'x' })).status).toBe(404)
})

test('a change has its layouts, its paths and the packages that import each function', async () => {
  const [{ view, reachedBy }] = (await changes({ q: 'smi_clocks_t' })).items
  expect(view).toMatchObject({ form: 'layout', before: { size: 40 }, after: { size: 56 } })
  expect(reachedBy).toEqual([
    { symbol: 'smi_clocks', path: ['smi_clocks_t', 'smi_clocks'], importers: [{ package: 'monitor', side: 'to' }] },
    { symbol: 'smi_bus', path: ['smi_clocks_t', 'smi_bus_t', 'smi_bus'], importers: [] },
  ])
  const [partial] = (await changes({ from: 'partial/one', to: 'partial/two', q: 'smi_clocks_t' })).items
  expect(partial.reachedBy[0].importers).toEqual([{ package: 'monitor', side: 'from' }])
})

test('types that were not compared are told from types that did not change', async () => {
  expect(await changes({ from: 'typed/two', to: 'typed/three' })).toMatchObject({ compared: true, total: 0 })
  expect(await changes({ to: 'typed/bare' })).toMatchObject({ compared: false, total: 0 })
  expect((await get('/comparison', { from: 'typed/two', to: 'typed/three' })).typesNotChecked).toMatchObject([
    { what: 'type-layouts', items: ['libplain.so.1'] },
    { what: 'headers', items: ['smi/broken.h'] },
  ])
  const totals = async (distro) => (await get(`/distros/${distro}/drift`)).items.map(({ types }) => types)
  expect(await totals('typed')).toEqual([
    null,
    { libraries: 1, breaking: 6, harmless: 3, underNewSoname: 0 },
    { libraries: 1, breaking: 0, harmless: 0, underNewSoname: 0 },
    null,
  ])
  expect((await totals('bumped'))[1]).toMatchObject({ breaking: 6, underNewSoname: 6 })
})

test('a package counts its headers and types, and names those that did not parse', async () => {
  const headers = async (release, name) => (await get(`/distros/typed/releases/${release}/packages/${name}`)).headers
  expect(await headers('three', 'libsmi-dev')).toMatchObject({
    count: 2,
    types: (await headers('two', 'libsmi-dev')).types,
    failures: [{ header: 'smi/broken.h', error: expect.stringContaining('unknown_t') }],
  })
  expect((await headers('two', 'libsmi-dev')).types).toBeGreaterThan(5)
  expect(await headers('two', 'libsmi1')).toEqual({ count: 0, types: null, failures: [] })
})

test('search finds types, and keeps them apart from symbols', async () => {
  const { types, symbols } = await get('/search', { q: 'SMI_clock' })
  expect(types.map(({ name }) => name)).toEqual(['smi_clocks_t'])
  expect(symbols.map(({ name }) => name)).toEqual(['smi_clocks'])
  expect(types[0].occurrences.filter(({ distro }) => distro === 'typed').map(({ release }) => release)).toEqual([
    'three',
    'two',
    'one',
  ])
  const first = await get('/types', { q: 'smi_b', limit: 2 })
  expect(names(first)).toEqual(['smi_block', 'smi_bus_t'])
  expect(names(await get('/types', { q: 'smi_b', cursor: first.nextCursor }))).toEqual(['smi_block_t'])
  expect((await get('/types', { q: 'smi.*' })).total).toBe(0)
})

test("a type's timeline calls it absent only where all its package's headers were read", async () => {
  const timeline = async (name) =>
    (await get('/types/timeline', { name })).releases
      .filter(({ snapshot }) => snapshot.distro === 'typed')
      .map(({ presence, change, declarations: [first] }) =>
        [presence, change?.kind, first?.size, first?.knownAs].filter(Boolean).join(' '),
      )
  expect(await timeline('smi_clocks_t')).toEqual([
    'present 40 smi_clocks_t',
    'present changed 56 smi_clocks_t',
    'present 56 smi_clocks_t',
    'unknown',
  ])
  expect(await timeline('smi_legacy_t')).toEqual(['present 4 smi_legacy_t', 'absent vanished', 'unknown', 'unknown'])
  expect((await timeline('smi_block'))[1]).toBe('present changed 4 smi_block_t')
  expect((await request('/types/timeline', { name: 'smi_clocks' })).status).toBe(404)
})

test('every report names the changed type, and a long reason stays whole', async () => {
  const text = async (path) => (await request(path)).text()
  for (const report of ['readiness.md', 'readiness.xml', 'readiness.sarif']) {
    const body = await text(`/distros/typed/releases/two/${report}`)
    expect(body, report).toContain('smi_clocks_t: It grew from 40 to 56 bytes')
    for (const at of [1, 2, 3, 4, 5, 6])
      expect(body, report).toContain(`SMI_BLOCK_OF_THE_FIRMWARE_${at} (${at} → ${at + 1})`)
  }
  expect(await text('/distros/typed/releases/two/findings.csv')).toContain('smi_metrics_t smi_value_t')
  expect(await text('/feed.atom')).toContain('libsmi.so.1 changed smi_block_t')
})
