import { hash, randomBytes } from 'node:crypto'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { importBackup } from '@/ingest/import-backup'
import type { ListContext } from '@/ingest/sources/source'
import { writeBackup } from '@/ingest/transfer/write-backup'
import { describeOutcome } from '@/ingest/worker/pull'
import { once } from '@/lib/collections'
import { listReleases } from '@/lib/db/releases'
import type { Store } from '@/lib/db/store'
import { judgeSelection } from '@/lib/use-cases/verdict-log'
import { listSources } from '@/lib/views/sources'
import type { DebOptions } from '@/test/fixtures/deb'
import { writeFiles } from '@/test/fixtures/files'
import type { Related } from '@/test/fixtures/packages'
import { configOf, flat, listingsOf, newStore, pull, snapshots } from './harness'
import { serveFolder } from './mirror'
import * as make from './repositories'
import { debs, library } from './repositories'
import { lacks, newSigner, scratch } from './tools'

const signer = once(newSigner)
const named = (name: string, needs: string[], provides?: string[]): Related => ({
  name,
  version: '1.0',
  files: { [`usr/share/${name}`]: name },
  needs,
  provides,
})
const asDeb = (each: Related): DebOptions => ({
  ...each,
  fields: { Depends: each.needs?.join(', ') ?? '', Provides: each.provides?.join(', ') ?? '' },
})
const dependency = (name: string): string => `<Dependency releaseFrom="2">${name}</Dependency>`

const KINDS = [
  {
    type: 'apt',
    tools: ['apt-ftparchive', 'gpg'],
    write: (root: string, packages: Related[]) => make.aptRepository(root, debs(...packages.map(asDeb)), signer()),
    settings: { suite: 'stable' },
    provides: ['gpu-blas'],
    applications: [['zlib', 'cublas | rocblas (>= 1)'], ['gpu-blas']],
    bystander: ['zlib'],
  },
  {
    type: 'rpm-md',
    tools: ['createrepo_c', 'gpg'],
    write: (root: string, packages: Related[]) => make.rpmRepository(root, packages, signer()),
    settings: {},
    provides: ['libgpublas.so.1()(64bit)'],
    applications: [['glibc', 'libgpublas.so.1()(64bit)'], ['(cublas or rocblas >= 1)'], ['libhsakmt.so.1()(64bit)']],
    bystander: ['(zlib if rocblas)'],
  },
  {
    type: 'conda',
    tools: [],
    write: make.condaChannel,
    settings: {},
    provides: [],
    applications: [['zlib', 'rocblas >=1.0,<2.0a0'], ['rocblas=1.0=0']],
    bystander: ['rocksdb 9.*'],
  },
  {
    type: 'pacman',
    tools: [],
    write: make.pacmanRepository,
    settings: { repository: 'extra' },
    provides: ['blas', 'libgpublas.so=1-64'],
    applications: [['zlib', 'rocblas>=1.0'], ['libgpublas.so=1-64'], ['lib:libamdhip64.so.6']],
    bystander: ['libz.so=1-64'],
  },
  {
    type: 'eopkg',
    tools: [],
    write: make.eopkgRepository,
    settings: {},
    provides: [],
    applications: [['zlib', 'rocblas'].map(dependency), [`<AnyDependency>${dependency('rocblas')}</AnyDependency>`]],
    bystander: [dependency('zlib')],
  },
]

async function list(source: object, last: ListContext['notes']['last'] = {}) {
  const notes = { last, next: {} }
  const [listing] = await listingsOf(source, notes)
  return { names: listing!.items.map(({ name }) => name).sort(), notes: JSON.parse(JSON.stringify(notes.next)) }
}

describe.each(KINDS)('$type', ({ type, tools, write, settings, provides, applications, bystander }) => {
  test.skipIf(lacks(...tools))('lists what depends on ROCm, and downloads its index once', async () => {
    const added = applications.map((needs, at) => named(`app-${at}`, needs))
    const others = [named('bystander', bystander), named('rocblas-tests', applications[0]!)]
    const mirror = await serveFolder(write(scratch.folder({}), [...added, ...others, named('rocblas', [], provides)]))
    const source = { type, url: mirror.url, trusted: true, ...settings }
    const sent = () =>
      mirror.requests.splice(0).flatMap(({ path, response }) => (response.statusCode === 200 ? path : []))
    expect((await list(source)).names).toEqual(['rocblas'])
    const indexFiles = sent()

    const first = await list({ ...source, applications: true })
    expect(first.names).toEqual([...added.map(({ name }) => name), 'rocblas'])
    expect(sent()).toEqual(indexFiles)
    expect(await list({ ...source, applications: true }, first.notes)).toEqual(first)
    expect(sent()).toEqual([])
  })
})

test("an unchanged index file gains an application when another's ROCm package provides what it needs", async () => {
  const root = scratch.folder({})
  const write = (provides: string): void => {
    const stanza = (name: string, relation: string): string =>
      `Package: ${name}\nVersion: 1\nArchitecture: all\nFilename: a.deb\nSHA256: ${hash('sha256', name)}\n${relation}\n`
    const indexes = {
      'contrib/binary-amd64/Packages': stanza('app', 'Depends: gpu-blas'),
      'main/binary-amd64/Packages': stanza('rocblas', `Provides: ${provides}`),
    }
    const sums = Object.entries(indexes).map(([path, text]) => ` ${hash('sha256', text)} ${text.length} ${path}\n`)
    writeFiles(join(root, 'dists/stable'), { ...indexes, Release: `SHA256:\n${sums.join('')}` })
  }
  const source = flat((await serveFolder(root)).url, {
    suite: 'stable',
    components: ['contrib', 'main'],
    applications: true,
  })
  write('something-else')
  const before = await list(source)
  expect(before.names).toEqual(['rocblas'])
  write('gpu-blas')
  expect((await list(source, before.notes)).names).toEqual(['app', 'rocblas'])
})

test.each([
  [{ type: 'folder', path: '.', applications: true }, /applications.*only apt, rpm-md, conda, pacman and eopkg/],
  [flat('http://127.0.0.1', { maxApplicationSize: 5 }), /no effect without "applications: true"/],
  [flat('http://127.0.0.1', { applications: true, maxApplicationSize: '5 MB' }), /maxApplicationSize.*whole number/],
])('%j is refused', async (source, message) => {
  await expect(configOf([source])).rejects.toThrow(message)
})

async function readiness(store: Store) {
  const [release] = await listReleases(store.db)
  return judgeSelection(store, { release: release!, snapshot: release!.current, baseline: null })
}

test.skipIf(lacks('apt-ftparchive', 'gpg'))(
  'applications come and go without a hold, and a large one shows',
  async () => {
    const store = await newStore()
    const root = scratch.folder({})
    const write = (...packages: Related[]) => make.aptRepository(root, debs(...packages.map(asDeb)), signer())
    const source = { type: 'apt', url: (await serveFolder(root)).url, suite: 'stable', trusted: true }
    const limited = { ...source, applications: true, maxApplicationSize: 1 }
    const small = ['a', 'b'].map((name) => named(name, ['rocblas']))
    const large = { ...named('large', ['rocblas']), files: { 'usr/share/data': randomBytes(1_100_000) } }
    write(library('rocblas'), ...small, large)

    expect(describeOutcome(await pull(store, limited))).toBe(
      '3 packages, 2 applications among them, 1 application left out as too large, 1 new snapshot',
    )
    expect(await listSources(store.db)).toMatchObject([
      { oversized: [{ name: 'large', version: '1.0', limit: 2 ** 20 }] },
    ])
    const { verdict, notChecked } = await readiness(store)
    expect(verdict).toBe('ready')
    expect(notChecked).toContainEqual({
      what: 'oversized',
      kind: 'oversized',
      fields: { limit: 2 ** 20 },
      message: expect.stringContaining('1 MiB'),
      items: ['large'],
    })

    const backup = scratch.file('backup.rhx', '')
    await writeBackup(backup, store, {})
    const restored = await newStore()
    await importBackup(restored, backup)
    expect((await readiness(restored)).notChecked).toEqual(notChecked)

    expect(await pull(store, source)).toMatchObject({ status: 'done', packages: 1 })
    expect(await snapshots(store)).toEqual([['a 1.0', 'b 1.0', 'rocblas 1.0'], ['rocblas 1.0']])
    expect(await listSources(store.db)).toMatchObject([{ oversized: [] }])
    expect((await readiness(store)).notChecked.map(({ what }) => what)).not.toContain('oversized')

    write(...small)
    expect(await pull(store, limited)).toMatchObject({
      status: 'held',
      cause: expect.stringContaining('0 packages besides its applications, down from 1'),
    })
  },
)
