import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { troubledSources } from '@/lib/db/sources'
import type { Store } from '@/lib/db/store'
import { requestPull } from '@/lib/queue/pulls'
import { readinessOf } from '@/lib/views/readiness'
import { writeFiles } from '@/test/fixtures/files'
import { rocmHealth, startServer } from '../support/product'
import { configFile, configOf, flat, newStore, pull, snapshots } from './harness'
import { listen, serveFolder, status } from './mirror'
import * as make from './repositories'
import { debs, flatRepository, library } from './repositories'
import { lacks, newSigner, scratch } from './tools'

const RELEASE = { distro: 'linux', release: 'stable' }
const FIVE = [
  ...['rocblas', 'rocfft', 'rocrand'].map((name) => library(name)),
  ...['rocblas-dev', 'rocfft-dev'].map((name) => ({ name, version: '1.0', files: { [`usr/share/${name}`]: name } })),
]
const held = (cause: RegExp) => ({ status: 'held', cause: expect.stringMatching(cause) })
const DONE = { status: 'done' }

async function pulled(packages = FIVE.slice(0, 3)) {
  const store = await newStore()
  const root = flatRepository(scratch.folder({}), debs(...packages))
  const mirror = await serveFolder(root)
  const source = flat(mirror.url)
  expect(await pull(store, source)).toMatchObject(DONE)
  return { store, root, mirror, source }
}

const verdict = async (store: Store) => (await readinessOf(store, RELEASE)).verdict

test('shrinking is measured against the most packages since the last accept', async () => {
  const { store, root, source } = await pulled(FIVE)
  const pullOf = (count: number, accept = false) => (
    flatRepository(root, debs(...FIVE.slice(0, count))),
    pull(store, source, accept)
  )
  expect(await pullOf(3)).toMatchObject(DONE)
  expect(await pullOf(2)).toEqual(held(/2 packages, down from 5/))
  expect(await pullOf(2, true)).toMatchObject(DONE)
  expect(await pullOf(1)).toMatchObject(DONE)
})

test('an accept that met a greater loss is spent', async () => {
  const { store, root, source } = await pulled()
  flatRepository(root, debs(library('rocblas')))
  await pull(store, source)
  await requestPull(store.db, 'test', { accept: true })
  flatRepository(root, {})
  for (let pulls = 0; pulls < 2; pulls++) expect(await pull(store, source)).toEqual(held(/0 packages/))
})

test.skipIf(lacks('apt-ftparchive', 'gpg'))(
  'apt: an older date is held, and a revert under a newer one is not',
  async () => {
    const store = await newStore()
    const root = scratch.folder({})
    const signer = newSigner()
    const source = { type: 'apt', url: (await serveFolder(root)).url, suite: 'stable', keyring: signer.keyring }
    const pullOf = (day: number, version: string, accept = false) => {
      make.aptRepository(
        root,
        debs(library('rocblas', version)),
        signer,
        `Release::Date=${new Date(Date.UTC(2024, 0, day)).toUTCString()}`,
      )
      return pull(store, source, accept)
    }
    await pullOf(5, '2.0')
    expect(await pullOf(6, '1.0')).toMatchObject(DONE)
    expect(await pullOf(5, '2.0')).toEqual(held(/dates from 2024-01-05.*last one from 2024-01-06/))
    expect(await pullOf(4, '2.0', true)).toEqual(held(/dates from 2024-01-04/))
    expect(await pullOf(4, '2.0', true)).toMatchObject(DONE)
    expect(await pullOf(5, '2.0')).toMatchObject(DONE)
  },
)

test.skipIf(lacks('createrepo_c', 'gpg'))('rpm-md: an older timestamp is held until a newer one comes', async () => {
  const store = await newStore()
  const root = make.rpmRepository(scratch.folder({}), [library('rocblas')], newSigner())
  const source = { type: 'rpm-md', url: (await serveFolder(root)).url, trusted: true }
  const repomd = readFileSync(join(root, 'repodata/repomd.xml'), 'utf8')
  const pullOf = (seconds: number) => {
    writeFiles(root, { 'repodata/repomd.xml': repomd.replaceAll(/<timestamp>\d+/g, `<timestamp>${seconds}`) })
    return pull(store, source)
  }
  await pullOf(2000)
  expect(await pullOf(1000)).toEqual(held(/dates from 1970/))
  expect(await pullOf(3000)).toMatchObject(DONE)
})

test.each([
  ['conda', make.condaChannel, {}],
  ['pacman', make.pacmanRepository, { repository: 'extra' }],
])('%s: without a date, a version that goes back is held unless another goes forward', async (type, write, more) => {
  const store = await newStore()
  const root = scratch.folder({})
  const source = { type, url: (await serveFolder(root)).url, trusted: true, ...more }
  const pullOf = (blas: string, fft: string) => (
    write(root, [library('rocblas', blas), library('rocfft', fft)]),
    pull(store, source)
  )
  await pullOf('1.10', '1.0')
  expect(await pullOf('1.9', '1.0')).toEqual(held(/takes rocblas .* from 1.10-\d to 1.9-\d, and no package forward/))
  expect(await pullOf('1.9', '1.1')).toMatchObject(DONE)
})

test('eopkg: the release number decides, and not the version', async () => {
  const store = await newStore()
  const root = scratch.folder({})
  const source = { type: 'eopkg', url: (await serveFolder(root)).url, trusted: true }
  const pullOf = (...versions: string[]) => (
    make.eopkgRepository(
      root,
      versions.map((each) => library('rocblas', each)),
    ),
    pull(store, source)
  )
  await pullOf('2.0')
  expect(await pullOf('2.0', '1.0')).toMatchObject(DONE)
  expect(await pullOf('2.0')).toEqual(held(/from 1.0-2 to 2.0-1/))
})

test('the third failure in a row makes the verdict unknown everywhere, until a pull succeeds', async () => {
  const { store, root, mirror, source } = await pulled()
  const env = { DATABASE_URL: store.url }
  const server = await startServer(['--no-worker', '--no-sample'], env)
  onTestFinished(async () => void (await server.stop()))
  const get = async (path: string) => (await fetch(`${server.api}/distros/linux/releases/stable${path}`)).text()
  const news: string[] = []
  const url = await listen(async (request, response) =>
    response.end(void news.push(JSON.parse(await text(request)).data.verdict)),
  )
  const config = await configOf([source], { webhooks: [{ url, secret: 's3cret' }] })
  const expectEverywhere = async (verdict: string, stale: boolean) => {
    const freshness = { stale, staleSources: stale ? ['test'] : [] }
    for (const path of ['', '/readiness']) expect(JSON.parse(await get(path))).toMatchObject({ verdict, freshness })
    expect(await get('/badge.svg')).toContain(verdict)
  }

  mirror.faults.set(/Packages/, status(404))
  await expectEverywhere('ready', false)
  await pull(store, config)
  await expectEverywhere('ready', true)
  expect(await get('/badge.svg')).toContain('ready (stale)')
  await pull(store, config)
  await expectEverywhere('ready', true)
  await pull(store, config)
  await requestPull(store.db, 'test')
  await expectEverywhere('unknown', true)
  const check = ['check', '--distro', 'linux', '--release', 'stable', '--json']
  for (const flags of [[], ['--with', join(root, 'rocblas_1.0_amd64.deb')]]) {
    const { code, stdout } = await rocmHealth([...check, ...flags], env)
    expect(code).toBe(3)
    const message = expect.stringMatching(/test .* has failed 3 times in a row: .*404/)
    expect(JSON.parse(stdout).notChecked).toContainEqual(
      expect.objectContaining({ what: 'source', message, items: ['test'] }),
    )
  }

  mirror.faults.clear()
  await pull(store, config)
  await expectEverywhere('ready', false)
  expect(JSON.parse(await get('/verdicts')).items).toMatchObject([
    { verdict: 'ready', cause: 'source' },
    { verdict: 'unknown', cause: 'source' },
    { verdict: 'ready', cause: 'snapshot' },
  ])
  expect(news).toEqual(['unknown', 'ready'])
  expect(await snapshots(store)).toHaveLength(1)
})

test('a hold leaves earlier snapshots and a blocked verdict alone, and being overdue is only a caution', async () => {
  const { store, root, source } = await pulled()
  flatRepository(root, debs(...FIVE))
  await pull(store, source)
  await store.db.source.updateMany({ data: { staleAt: new Date() } })
  expect(await readinessOf(store, RELEASE)).toMatchObject({ verdict: 'ready', freshness: { stale: true } })
  flatRepository(root, debs(library('rocblas')))
  await pull(store, source)
  expect(await verdict(store)).toBe('unknown')
  expect(await readinessOf(store, { ...RELEASE, snapshot: 1 })).toMatchObject({ verdict: 'ready' })
  await pull(
    store,
    await configOf([source], { policies: { linux: scratch.file('policy.yaml', 'targets: [gfx1100]') } }),
  )
  expect(await verdict(store)).toBe('blocked')
  expect(await troubledSources(store.db, 'linux', 'stable')).toEqual([
    { name: 'test', cause: expect.stringMatching(/^is held back: It lists 1/) },
  ])
  expect(await troubledSources(store.db, 'linux', 'other')).toEqual([])
})

test('a source that has never been pulled counts from its first failure, until it is pruned', async () => {
  const store = await newStore()
  const good = { type: 'folder', path: scratch.folder(debs(library('rocblas'))) }
  const pullWith = (sources: object[], ...flags: string[]) =>
    rocmHealth(['pull', '--config', configFile(sources), ...flags], { DATABASE_URL: store.url })
  expect(await pullWith([good, { name: 'typo', type: 'folder', path: 'nowhere' }])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('The new snapshots of test are stored all the same.'),
  })
  expect(await verdict(store)).toBe('unknown')
  expect(await pullWith([good], '--prune')).toMatchObject({ code: 0 })
  expect(await verdict(store)).toBe('ready')
})
