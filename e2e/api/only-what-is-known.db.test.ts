import { afterAll, beforeAll, expect, test } from 'vitest'
import { updateSearchIndex } from '@/lib/db/search-index'
import { build, library, reportedLibrary } from '@/test/support/facts'
import { put } from '@/test/support/publishing'
import { seededServer, UPLOAD } from './seeded-server'
import { ingestTyped } from './typed-releases'
import { TYPED_RELEASES } from '@/test/support/typed-distro'

const COPY = '_ZN3hip4copyEPKcj'
const runtime = (exports: string[]) =>
  build('libamdhip64-6', [library('libamdhip64.so.6', { exports, symbolVersions: ['hip_4.2'] })])
const rtc = build('libhiprtc6', [library('libhiprtc.so.6', { exports: ['hiprtcVersion'] })])
const rand = (...targets: string[]) => library('librocrand.so.1', { targets })
const wrapper = library('libhiprand.so.1', { needed: ['librocrand.so.1'] })
const thunk = library('libhsakmt.so.1', { exports: ['hsaKmtOpen', 'hiprtcVersion', '__hip_cuid_1'] })

let server
beforeAll(async () => {
  server = await seededServer()
  const { store } = server
  const full = runtime(['hipMalloc@hip_4.2', COPY])
  await ingestTyped(store, 'typed', { one: TYPED_RELEASES.one })
  await put(store, 'k/one', [full, rtc, thunk, rand('gfx1030', 'gfx1100'), wrapper], { complete: true })
  await put(store, 'k/two', [runtime([COPY]), rtc, rand('gfx1030'), wrapper], { complete: true })
  for (const [distro, next] of Object.entries({ sibling: rtc, itself: runtime([]) })) {
    await put(store, `${distro}/one`, [full, rtc], { complete: true })
    await put(store, `${distro}/two`, [next])
  }
  await put(store, 'report/one', [reportedLibrary('libamdhip64.so.6', ['hipMalloc'])], { complete: true })
  const reported = { ...reportedLibrary('libhiprand.so.1', ['hiprandGenerate']), needed: ['librocrand.so.1'] }
  await put(store, 'mixed/one', [rand('gfx1030'), reported], { complete: true })
  await updateSearchIndex(store.db)
})
afterAll(() => server.close())

async function get(path: string, query: Record<string, string> = {}) {
  return (await fetch(`${server.api}${path}?${new URLSearchParams(query)}`)).json()
}
const changes = async (query) => (await get('/comparison/symbols', { from: 'k/one', to: 'k/two', ...query })).items

test('a removed library is in the matrix, and its exports are listed as gone or moved', async () => {
  const { removed } = await get('/distros/k/releases/two/matrix')
  expect(removed).toMatchObject([{ library: 'libhsakmt.so.1' }])
  expect(await changes({ library: removed[0].key, noise: 'false' })).toMatchObject([
    { change: 'removed', name: 'hiprtcVersion', movedTo: 'libhiprtc.so.6' },
    { change: 'removed', name: 'hsaKmtOpen', movedTo: null },
  ])
  expect((await get('/distros/sibling/releases/two/matrix')).removed).toEqual([])
})

test('a comparison is searched across its libraries, by version and for noise too', async () => {
  expect(await changes({ q: 'hipMalloc@hip_4.2' })).toMatchObject([{ library: 'libamdhip64.so.6' }])
  expect(await changes({ q: 'hipMalloc@hip_9' })).toEqual([])
  expect(await changes({ q: '__hip_cuid' })).toMatchObject([{ library: 'libhsakmt.so.1', noise: 'hip-internal' }])
})

test('a target narrows the kernels and not the exports, and totals say what they cover', async () => {
  const step = async (distro, query = {}) => (await get(`/distros/${distro}/drift`, query)).items[1]
  expect(await step('k', { target: 'gfx1100' })).toMatchObject({
    exports: { removed: 3 },
    targets: [{ target: 'gfx1100', partial: false }],
  })
  expect((await step('sibling')).libraries).toMatchObject({ notChecked: 1, exportsCompared: 1 })
})

test('an inherited cell is marked where the library that it needs lost the target', async () => {
  const { rows } = await get('/distros/k/releases/two/matrix', { component: 'hiprand', target: 'gfx1100' })
  expect(rows[0].cells).toMatchObject([{ via: 'librocrand.so.1', change: null, inheritedChange: 'lost' }])
  const kept = await get('/distros/k/releases/two/matrix', { component: 'hiprand', target: 'gfx1030' })
  expect(kept.rows[0].cells[0].inheritedChange).toBeNull()
})

test('a library whose own code is unknown lacks what a needed library lacks, and is never shown to ship', async () => {
  const cell = async (target) =>
    (await get('/distros/mixed/releases/one/matrix', { component: 'hiprand', target })).rows[0].cells[0]
  expect(await cell('gfx1100')).toMatchObject({ state: 'missing', via: 'librocrand.so.1' })
  expect(await cell('gfx1030')).toMatchObject({ state: 'unknown', via: null })
})

test('a symbol vanishes only where its own library was seen, and importers say how far they were checked', async () => {
  const { releases } = await get('/symbols/timeline', { name: 'hipMalloc' })
  const newest = (distro) => releases.findLast(({ snapshot }) => snapshot.distro === distro)
  expect(newest('sibling')).toMatchObject({ presence: 'unknown', change: null, importsChecked: { whole: false } })
  expect(newest('itself').change).toBe('vanished')
  expect(newest('k')).toMatchObject({ change: 'vanished', importsChecked: { packages: 4, unchecked: [], whole: true } })
  expect(newest('report').importsChecked).toMatchObject({ packages: 0, unchecked: ['hip'] })
})

test('a symbol vanishes with its library from a whole release', async () => {
  const { releases } = await get('/symbols/timeline', { name: 'hsaKmtOpen' })
  const changed = releases.filter(({ change }) => change)
  expect(changed).toMatchObject([{ snapshot: { distro: 'k', release: 'two' }, change: 'vanished' }])
})

test.each([
  ['./a: symbol lookup error: ./a: undefined symbol: hipMalloc, version hip_4.2', ['hipMalloc']],
  ["a.c:(.text+0x5): undefined reference to `hip::copy(char const*, unsigned int)'", [COPY]],
  ['hip :: copy(char const *,unsignedint)', [COPY]],
  ['hip::copy(char const*, int)', []],
])('search reads %j', async (q, names) => {
  expect((await get('/search', { q })).symbols.map(({ name }) => name)).toEqual(names)
  expect((await get('/symbols/timeline', { name: q })).name).toBe(names[0])
})

test("a loader's complaint about a library finds the releases that have it", async () => {
  const inRelease = async (q, distro) =>
    (await get('/search', { q })).libraries.find((hit) => hit.snapshot.distro === distro)
  const lacks = (version) => `./a: /lib/libamdhip64.so.6: version \`${version}' not found (required by ./a)`
  expect(await inRelease(lacks('hip_4.2'), 'k')).toMatchObject({ hasName: true, hasSymbolVersion: true })
  expect(await inRelease(lacks('hip_7.0'), 'k')).toMatchObject({ hasSymbolVersion: false })
  expect(await inRelease(lacks('hip_7.0'), 'report')).toMatchObject({ hasSymbolVersion: null })
  expect(await inRelease('ImportError: libamdhip64.so.5: cannot open shared object file', 'k')).toMatchObject({
    library: 'libamdhip64.so.6',
    hasName: false,
  })
})

test('every required parameter has an example, and every read works with them', async () => {
  // The examples are taken from this release.
  const request = { method: 'POST', headers: server.authorization, body: UPLOAD }
  expect((await fetch(`${server.api}/distros/itself/releases/two/candidates`, request)).ok).toBe(true)
  const table = await (await fetch(`${server.api}/compat`, request)).json()
  const { paths } = await get('/openapi.json')
  expect(JSON.stringify(paths)).not.toContain(table.id)
  const failures = []
  for (const [path, operations] of Object.entries(paths)) {
    for (const [method, { parameters = [] }] of Object.entries(operations)) {
      const required = parameters.filter((each) => each.required)
      failures.push(...required.filter(({ example }) => !example).map(({ name }) => `${path} has no ${name}`))
      if (method !== 'get') continue
      const values = Object.fromEntries(required.map(({ name, example }) => [name, example]))
      if (path === '/compat/{id}') values.id = table.id
      const filled = path.replaceAll(/{(\w+)}/g, (_, name) => encodeURIComponent(values[name]))
      const response = await fetch(
        `${server.api}${filled}?${new URLSearchParams(required.filter((each) => each.in === 'query').map(({ name, example }) => [name, example]))}`,
      )
      if (!response.ok) failures.push(`${filled}: ${await response.text()}`)
    }
  }
  expect(failures).toEqual([])
})

test('a log is answered for each of its errors', async () => {
  const q =
    'libamdhip64.so.6 => not found\nundefined symbol: hipMalloc\t(./a)\nundefined symbol: nope\t(./a)\nundefined symbol: hsaKmtOpen.'
  const { errors, symbols, libraries } = await get('/search', { q })
  expect(errors.map(({ symbol }) => symbol)).toEqual([null, 'hipMalloc', null, 'hsaKmtOpen'])
  expect(symbols.map(({ name }) => name)).toEqual(['hipMalloc', 'hsaKmtOpen'])
  expect(libraries[0].library).toBe('libamdhip64.so.6')
  expect((await get('/symbols', { q })).items.map(({ name }) => name)).toEqual(['hipMalloc', 'hsaKmtOpen'])
})
