import { hash } from 'node:crypto'
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { once } from '@/lib/collections'
import { listReleases } from '@/lib/db/releases'
import { tar } from '@/test/fixtures/archives'
import { debPackage, type PackageOptions } from '@/test/fixtures/deb'
import { writeFiles } from '@/test/fixtures/files'
import { solusPackage } from '@/test/support/solus-package'
import { configOf, flat, newStore, pull, snapshots, sourceRow } from './harness'
import { serveFolder } from './mirror'
import * as make from './repositories'
import { debs, library } from './repositories'
import { lacks, newSigner, scratch } from './tools'

const signer = once(newSigner)
const rocblas = library('rocblas')
const oldRocrand = library('rocrand', '1.9')
const rocrand = library('rocrand', '1.10')
const zlib = library('zlib')

interface Kind {
  type: string
  tools: string[]
  write(root: string, packages: PackageOptions[]): void
  settings(): object
}

const trusted = () => ({ trusted: true })
const KINDS: Kind[] = [
  {
    type: 'apt',
    tools: ['apt-ftparchive', 'gpg'],
    write: (root, packages) => make.aptRepository(root, debs(...packages), signer()),
    settings: () => ({ suite: 'stable', keyring: signer().keyring }),
  },
  {
    type: 'rpm-md',
    tools: ['createrepo_c', 'gpg'],
    write: (root, packages) => make.rpmRepository(root, packages, signer()),
    settings: () => ({ keyring: signer().armoredKeyring }),
  },
  { type: 'conda', tools: [], write: make.condaChannel, settings: trusted },
  { type: 'pacman', tools: [], write: make.pacmanRepository, settings: () => ({ repository: 'extra', trusted: true }) },
  { type: 'eopkg', tools: [], write: make.eopkgRepository, settings: trusted },
]

describe.each(KINDS)('$type', ({ type, tools, write, settings }) => {
  test.skipIf(lacks(...tools))('pulls the newest ROCm packages, and after that only what changed', async () => {
    const store = await newStore()
    const root = scratch.folder({})
    const mirror = await serveFolder(root)
    const source = { type, url: mirror.url, ...settings() }
    write(root, [rocblas, oldRocrand, zlib])
    expect(await pull(store, source)).toEqual({
      status: 'done',
      packages: 2,
      unreadable: 0,
      rescanned: 0,
      snapshots: 1,
    })
    expect(await sourceRow(store)).toMatchObject({ status: 'idle', error: null, packagesDone: 2, packagesTotal: 2 })

    mirror.requests.length = 0
    expect(await pull(store, source)).toMatchObject({ status: 'done', snapshots: 0 })
    expect(new Set(mirror.requests.map(({ response }) => response.statusCode))).toEqual(new Set([304]))

    write(root, [rocblas, oldRocrand, rocrand, zlib])
    await pull(store, source)
    expect(mirror.downloads()).toEqual([expect.stringMatching(/^rocrand.1\.10/)])
    const unrevised = (await snapshots(store)).map((each) => each.map((build) => build.replace(/-\d$/, '')))
    expect(unrevised).toEqual([
      ['rocblas 1.0', 'rocrand 1.9'],
      ['rocblas 1.0', 'rocrand 1.10'],
    ])
  })
})

test.skipIf(lacks('createrepo_c', 'gpg'))('an index with another kind of checksum causes no download', async () => {
  const store = await newStore()
  const root = scratch.folder({})
  const mirror = await serveFolder(root)
  const source = { type: 'rpm-md', url: mirror.url, keyring: signer().keyring }
  for (const checksum of ['sha256', 'sha512']) {
    make.rpmRepository(root, [rocblas], signer(), '--checksum', checksum)
    expect(await pull(store, source)).toMatchObject({ status: 'done', packages: 1 })
  }
  expect(mirror.downloads()).toHaveLength(1)
})

test.skipIf(lacks('apt-ftparchive', 'gpg'))('apt reads by hash, and Release.gpg without an InRelease', async () => {
  const root = make.aptRepository(scratch.folder({}), debs(rocblas), signer(), 'DoByHash=true')
  rmSync(join(root, 'dists/stable/InRelease'))
  rmSync(join(root, 'dists/stable/main/binary-amd64/Packages.xz'))
  const source = { type: 'apt', url: (await serveFolder(root)).url, suite: 'stable', keyring: signer().keyring }
  expect(await pull(await newStore(), source)).toMatchObject({ status: 'done', packages: 1 })
})

test.skipIf(lacks('apt-ftparchive', 'gpg'))(
  'apt needs no binary-all index that the Release does not list',
  async () => {
    const root = make.aptRepository(scratch.folder({}), debs(rocblas), signer(), 'Release::Architectures=amd64 all')
    const source = { type: 'apt', url: (await serveFolder(root)).url, suite: 'stable', keyring: signer().keyring }
    expect(await pull(await newStore(), source)).toMatchObject({ status: 'done', packages: 1 })
  },
)

test.skipIf(lacks('apt-ftparchive', 'gpg'))('any armored block of a Release.gpg can vouch for it', async () => {
  const root = make.aptRepository(scratch.folder({}), debs(rocblas), signer())
  const suite = join(root, 'dists/stable')
  rmSync(join(suite, 'InRelease'))
  newSigner().gpg('--detach-sign', '--armor', join(suite, 'Release'))
  const [known, stranger] = ['gpg', 'asc'].map((ending) => readFileSync(join(suite, `Release.${ending}`), 'utf8'))
  const source = { type: 'apt', url: (await serveFolder(root)).url, suite: 'stable', keyring: signer().keyring }
  const statusWith = async (...blocks: string[]) => {
    writeFiles(suite, { 'Release.gpg': blocks.join('') })
    return (await pull(await newStore(), source)).status
  }
  expect(await statusWith(stranger!, known!)).toBe('done')
  expect(await statusWith(stranger!, stranger!)).toBe('failed')
})

test("AMD's layout gives a release for each version, without the versioned twins", async () => {
  const store = await newStore()
  const root = scratch.folder({})
  make.flatRepository(join(root, '6.9'), debs(rocblas, oldRocrand, { ...rocblas, name: 'rocblas6.9.0' }))
  make.flatRepository(join(root, '6.10'), debs(rocblas, rocrand, { ...rocblas, name: 'rocblas-rpath6.10.0' }))
  const mirror = await serveFolder(root)
  await pull(
    store,
    await configOf([flat(`${mirror.url}/{version}`, { release: '{version}', versions: ['6.9', '6.10'] })]),
  )
  expect((await listReleases(store.db)).map(({ name }) => name)).toEqual(['6.9', '6.10'])
  expect(mirror.downloads()).toEqual(['rocblas_1.0_amd64.deb', 'rocrand_1.10_amd64.deb', 'rocrand_1.9_amd64.deb'])
})

test('include and exclude take effect at the next pull, even of an unchanged index', async () => {
  const store = await newStore()
  const { url } = await serveFolder(make.flatRepository(scratch.folder({}), debs(rocblas, rocrand, zlib)))
  expect(await pull(store, flat(url, { include: 'magma*' }))).toMatchObject({
    cause: expect.stringMatching(/no package/),
  })
  await pull(store, flat(url, { include: ['default', 'z*'], exclude: '*blas' }))
  expect(await snapshots(store)).toEqual([['rocrand 1.10', 'zlib 1.0']])
})

test('a folder gives its packages, reports and loose libraries, and passes over the rest', async () => {
  const store = await newStore()
  const path = scratch.folder({
    ...debs(rocblas, oldRocrand, zlib),
    ...library('rocfft').files,
    'README.md': 'Nightly builds',
    'rocblas-1.0.tar.gz': tar({ 'main.c': 'int main() {}' }, 'gzip'),
    'rocsparse_1.0_amd64.deb.part': debPackage(rocblas).subarray(0, 200),
  })
  writeFiles(join(path, 'hipblas'), solusPackage('hipblas'))
  expect(await pull(store, { type: 'folder', path })).toMatchObject({ status: 'done', unreadable: 0, snapshots: 1 })
  expect(await pull(store, { type: 'folder', path })).toMatchObject({ status: 'done', snapshots: 0 })
  rmSync(join(path, 'usr'), { recursive: true })
  writeFiles(path, debs(rocrand))
  await pull(store, { type: 'folder', path })
  expect(await snapshots(store)).toEqual([
    ['folder ', 'hipblas 6.10-1', 'rocblas 1.0', 'rocrand 1.9'],
    ['hipblas 6.10-1', 'rocblas 1.0', 'rocrand 1.10'],
  ])
  rmSync(path, { recursive: true })
  expect(await pull(store, { type: 'folder', path })).toMatchObject({ cause: `${path}: no such file or folder` })
})

test('a URL is downloaded once for each content', async () => {
  const store = await newStore()
  const root = scratch.folder({ 'nightly.deb': debPackage(oldRocrand) })
  const mirror = await serveFolder(root)
  const source = { type: 'url', url: `${mirror.url}/nightly.deb`, trusted: true }
  await pull(store, source)
  expect(await pull(store, source)).toMatchObject({ status: 'done', snapshots: 0 })
  writeFiles(root, { 'nightly.deb': debPackage(rocrand) })
  await pull(store, source)
  expect(await snapshots(store)).toEqual([['rocrand 1.9'], ['rocrand 1.10']])
  expect(mirror.downloads()).toHaveLength(2)

  const pinned = { type: 'url', url: source.url, sha256: hash('sha256', 'something else') }
  expect(await pull(store, pinned)).toMatchObject({ cause: expect.stringMatching(/^test.deb: wrong checksum/) })
})
