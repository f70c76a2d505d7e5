import { hash } from 'node:crypto'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { scanFile, scanPaths } from '@/ingest/scan'
import { scanForServer } from '@/ingest/scan-for-server'
import { debPackage } from '@/test/fixtures/deb'
import { scratchSpace, text } from '@/test/fixtures/files'
import { seededServer } from '../api/seeded-server'
import { rocmHealth } from '../support/product'
import { build, library } from '@/test/support/facts'
import { put } from '@/test/support/publishing'

const scratch = scratchSpace()
let server
beforeAll(async () => void (server = await seededServer()))
afterAll(() => server.close().finally(scratch.remove))

const deb = (name: string, architecture = 'amd64') =>
  debPackage({ name, version: '1.0-1', architecture, files: { [`usr/share/${name}`]: 'a' } })
const LISTED = {
  'rocrand_1.0-1_amd64.deb': deb('rocrand'),
  'rocfft_1.0-1_amd64.deb': deb('rocfft'),
  'rocrand.buildinfo': Buffer.from('Format: 1.0\n'),
}

function changes(files: Record<string, Buffer>): string {
  const lines = (algorithm: string, middle = '') =>
    Object.entries(files).map(([name, bytes]) => ` ${hash(algorithm, bytes)} ${bytes.length} ${middle}${name}`)
  return text('Format: 1.8', 'Checksums-Sha256:', ...lines('sha256'), 'Files:', ...lines('md5', 'libs optional '))
}
const signed = (body: string) =>
  text(
    '-----BEGIN PGP SIGNED MESSAGE-----',
    'Hash: SHA512',
    '',
    body,
    '-----BEGIN PGP SIGNATURE-----',
    '',
    'abc',
    '-----END PGP SIGNATURE-----',
  )
const upload = (files = {}, body = changes(LISTED)) => scratch.folder({ ...files, 'a.changes': body })
const names = ({ builds }) => builds.map(({ name }) => name).sort()

test.each([changes(LISTED), signed(changes(LISTED))])(
  'a .changes file stands for the packages that it lists',
  async (body) => {
    const path = join(upload({ ...LISTED, 'other.deb': deb('other') }, body), 'a.changes')
    expect(names(await scanPaths([path]))).toEqual(['rocfft', 'rocrand'])
    expect(names((await scanForServer([path])).facts)).toEqual(['rocfft', 'rocrand'])
  },
)

test('in a folder it adds no package, and a fault leaves the folder in doubt', async () => {
  const whole = await scanPaths([upload(LISTED)])
  expect([names(whole), whole.unreadable]).toEqual([['rocfft', 'rocrand'], []])
  const { 'rocfft_1.0-1_amd64.deb': lost, ...rest } = LISTED
  expect((await scanPaths([upload(rest)])).unreadable).toMatchObject([
    { cause: expect.stringContaining('rocfft_1.0-1_amd64.deb, which is missing') },
  ])
})

test.each([
  [{}, changes(LISTED), /lists rocrand_1.0-1_amd64.deb, which is missing/],
  [{ ...LISTED, 'rocrand.buildinfo': 'Format: 1.1\n' }, changes(LISTED), /rocrand.buildinfo: its sha256 checksum/],
  [{ ...LISTED, 'rocrand.buildinfo': 'F' }, changes(LISTED), /rocrand.buildinfo: it has 1 bytes, and 12/],
  [{}, changes({ '../a.deb': deb('a') }), /malformed line/],
  [LISTED, changes({ 'rocrand.buildinfo': LISTED['rocrand.buildinfo'] }), /no binary package/],
  [LISTED, signed(changes(LISTED)).slice(0, 300), /signature is cut short/],
])('a fault is named: %#', async (files, body, message) => {
  const path = join(upload(files, body), 'a.changes')
  await expect(scanPaths([path])).rejects.toThrow(message)
  await expect(scanForServer([path])).rejects.toThrow(message)
})

test('an uploaded one is held to the files that came with it, and not to those beside it', async () => {
  const folder = upload(LISTED)
  const sent = new Map(Object.keys(LISTED).map((name) => [name, join(folder, name)]))
  await expect(scanFile(join(folder, 'a.changes'), 'a.changes')).rejects.toThrow(/missing/)
  expect((await scanFile(join(folder, 'a.changes'), 'a.changes', {}, sent)).unreadable).toEqual([])
})

test('an unfinished architecture leaves the answers for another alone', async () => {
  const rand = (architecture: string, targets: string[]) =>
    build(
      'librocrand1',
      [
        library('librocrand.so.1', {
          architecture,
          targets,
          path: `usr/lib/${architecture}-linux-gnu/librocrand.so.1`,
        }),
      ],
      { architecture },
    )
  const unreadable = [{ name: 'librocfft0', file: 'librocfft0_1.0-1_arm64.deb', cause: 'cut short' }]
  await put(server.store, 'two/old', [rand('x86_64', ['gfx1100']), rand('aarch64', ['gfx1100'])], { complete: true })
  await put(server.store, 'two/new', [rand('x86_64', ['gfx1100']), rand('aarch64', ['gfx906'])], {
    complete: true,
    unreadable,
  })
  const get = async (path: string, architecture?: string) =>
    (
      await fetch(`${server.api}/distros/two/releases/new${path}${architecture ? `?architecture=${architecture}` : ''}`)
    ).json()
  const answers = async (architecture?: string) => [
    (await get('/readiness', architecture)).verdict,
    (await get('/findings', architecture)).items.some(({ check }) => check === 'target-lost'),
    (await get('/matrix', architecture)).rows.length,
    (await get('/targets/gfx1100', architecture)).answer,
  ]
  expect(await answers()).toEqual(['blocked', true, 2, 'partly'])
  expect(await answers('amd64')).toEqual(['ready', false, 1, 'yes'])
  expect(await answers('x86_64')).toEqual(['ready', false, 1, 'yes'])
  expect(await answers('arm64')).toEqual(['blocked', true, 1, 'no'])
  expect((await get('')).architectures).toEqual(['aarch64', 'x86_64'])
  expect((await get('/readiness', 'amd46')).detail).toMatch(/no package for amd46, only for aarch64 and x86_64/)
})

test('diff leaves out the unreadable files of other architectures', async () => {
  const folder = scratch.folder({ ...LISTED, 'rocfft_1.0-1_arm64.deb': 'cut' })
  const summary = async (...flags) =>
    JSON.parse((await rocmHealth(['diff', folder, '--json', ...flags])).stdout).summary
  expect(await summary()).toMatch(/Could not read/)
  expect(await summary('--architecture', 'amd64')).not.toMatch(/Could not read/)
})
