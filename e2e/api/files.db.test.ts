import { afterAll, beforeAll, expect, test } from 'vitest'
import { scratchSpace } from '@/test/fixtures/files'
import { scratchStore } from '@/test/support/database'
import { build, library, program } from '@/test/support/facts'
import { put } from '@/test/support/publishing'
import { factSet } from '@/lib/facts/fact-set'
import { INSTALLED_RELEASE } from '../support/installed-release'
import { rocmHealth, startServer } from '../support/product'
import { ingestTyped } from './typed-releases'

const scratch = scratchSpace()
let store, server

const NO_FILES = {
  files: factSet([]),
  symlinks: [],
  references: [],
  libraryFolders: [],
  scriptedPaths: [],
  recommends: [],
}

beforeAll(async () => {
  store = await scratchStore()
  await ingestTyped(store, 'd', { whole: INSTALLED_RELEASE }, '--complete')
  await ingestTyped(store, 'd', { partial: INSTALLED_RELEASE })
  await put(store, 'd/unlisted', [library('librocfft.so.0')])
  const binaries = [
    program('opt/sdk/bin/tool', { needed: ['libhipfft.so.0'], runpath: ['$ORIGIN/../lib'], isRunpathInherited: true }),
    library('libhipfft.so.0', { path: 'opt/sdk/lib/libhipfft.so.0', needed: ['librocfft.so.0'] }),
    library('librocfft.so.0', { path: 'opt/sdk/lib/librocfft.so.0' }),
  ]
  await put(store, 'd/rpath', [build('sdk', binaries, { installation: NO_FILES })], { complete: true })
  server = await startServer(['--no-worker'], { DATABASE_URL: store.url, ROCM_HEALTH_DATA: scratch.folder({}) })
})
afterAll(async () => {
  await server.stop()
  await store.close()
  scratch.remove()
})

const request = (path, query = {}) => fetch(`${server.api}/distros/d/releases/${path}?${new URLSearchParams(query)}`)
const get = async (path, query = {}) => (await request(path, query)).json()
const files = (query, release = 'whole') => get(`${release}/packages/libhipsolver0/files`, query)
const paths = ({ items }) => items.map(({ path }) => path)

test("a package's files are paged and filtered", async () => {
  const first = await files({ q: 'NOTE-', limit: 200 })
  expect(first).toMatchObject({ known: true, total: 300 })
  expect(first.items[0]).toMatchObject({ path: 'usr/share/hipsolver/note-100', kind: 'file', bytes: 4, target: null })
  const rest = await files({ q: 'NOTE-', limit: 200, cursor: first.nextCursor })
  expect(new Set([...paths(first), ...paths(rest)]).size).toBe(300)
  expect(rest.nextCursor).toBeNull()
  expect((await get('whole/packages/libhipsolver0')).files).toEqual({ count: 304, links: 3 })
  expect((await request('whole/packages/libhipsolver0/files', { kind: 'pipe' })).status).toBe(400)
  expect((await request('whole/packages/absent/files')).status).toBe(404)
})

test('a link dangles only where the whole release lacks its target', async () => {
  const states = async (release) => (await files({ kind: 'link' }, release)).items.map((each) => each.targetState)
  expect(await states('whole')).toEqual(['outside', 'absent', 'present'])
  expect(await states('partial')).toEqual(['outside', 'unknown', 'present'])
  expect(paths(await files({ kind: 'dangling' }))).toEqual(['usr/lib/libhipblas.so'])
})

test('each needed library is what the loader finds, and what it does not find says where the release has it', async () => {
  const loads = async (release, name) => (await get(`${release}/packages/${name}`)).libraries[0].loads
  expect(await loads('whole', 'libhipsolver0')).toMatchObject([
    { name: 'librocsolver.so.0', status: 'found', path: 'usr/lib/librocsolver.so.0', package: 'librocsolver0' },
    { name: 'librocblas.so.0', status: 'not-found', path: 'usr/lib/private/librocblas.so.0', package: 'librocblas0' },
  ])
  expect((await loads('partial', 'libhipsolver0')).map(({ status }) => status)).toEqual(['found', 'unknown'])
})

test('a library that inherits its search path names the program that gives it', async () => {
  const { programs, libraries } = await get('rpath/packages/sdk')
  expect(programs[0].loads).toMatchObject([{ status: 'found', through: null }])
  expect(libraries[0].loads).toMatchObject([{ status: 'found', through: 'tool' }])
})

test('a build without a list of files says so', async () => {
  expect(await get('unlisted/packages/rocfft')).toMatchObject({ files: null, libraries: [{ loads: null }] })
  expect(await get('unlisted/packages/rocfft/files')).toMatchObject({ known: false, items: [] })
})

test('scan --files shows the same', async () => {
  const scan = async (...flags) =>
    (await rocmHealth(['scan', scratch.folder(INSTALLED_RELEASE), '--files', ...flags])).stdout
  const text = await scan('--complete')
  expect(text).toContain('usr/lib/libhipblas.so -> libhipblas.so.0  (dangling)')
  expect(text).toMatch(/librocsolver.so.0 +usr\/lib\/librocsolver.so.0 \(librocsolver0\)/)
  const [{ binaries }] = JSON.parse(await scan('--json')).installed
  expect(binaries[0].loads).toEqual((await get('partial/packages/libhipsolver0')).libraries[0].loads)
})

test("a check's reference is in the API, in SARIF and in the review comment", async () => {
  const { items } = await (await fetch(`${server.api}/checks?limit=500`)).json()
  const { rules } = (await get('whole/readiness.sarif')).runs[0].tool.driver
  expect(items.filter(({ reference }) => !reference.startsWith('https://'))).toEqual([])
  expect(rules.map(({ helpUri }) => helpUri)).toEqual(items.map(({ reference }) => reference))
  const { reference } = items.find(({ id }) => id === 'dangling-link')
  expect(await (await request('whole/readiness.md')).text()).toContain(`[Reference](${reference})`)
})

test('the Markdown of a partial release says so in its headline', async () => {
  const headline = async (release) => (await (await request(`${release}/readiness.md`)).text()).split('\n')[0]
  expect(await headline('partial')).toMatch(/d partial \(snapshot \d+\) \(partial release\)/)
  expect(await headline('whole')).not.toContain('(partial release)')
})
