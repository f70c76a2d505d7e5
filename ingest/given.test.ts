import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { afterAll, describe, expect, test } from 'vitest'
import { policyFor } from '@/lib/policy'
import { judge } from '@/lib/verdict/verdict'
import { tar, zip } from '@/test/fixtures/archives'
import { debPackage } from '@/test/fixtures/deb'
import { scratchSpace } from '@/test/fixtures/files'
import { codeObject, hipLibrary, program } from '@/test/fixtures/hip'
import { diffPaths } from './diff'
import { scanPaths } from './scan'
import { scanForServer } from './scan-for-server'

const scratch = scratchSpace()
afterAll(scratch.remove)

const library = hipLibrary({ soname: 'librocblas.so.4', exports: ['rocblas_sgemm'], targets: ['gfx1030', 'gfx90a'] })
const deb = (version, files = {}) => debPackage({ name: 'librocblas4', version, files })
const APPLE_DOUBLE = Buffer.from('0005160700020000', 'hex')
const side = (path) => ({ path, policy: policyFor(null) })
const diff = async (older, newer, options = {}) =>
  judge(await diffPaths(side(older), side(newer), { progress() {}, ...options }))
const pathsIn = async (path) => (await scanPaths([path])).builds.flatMap(({ binaries }) => binaries.map((b) => b.path))

describe('what is hidden', () => {
  test.each([
    ['here', (path) => scanPaths([path])],
    ['for a server', async (path) => (await scanForServer([path])).facts],
  ])('is named, and no part of a folder that is scanned %s', async (_, scan) => {
    const folder = scratch.folder({
      'a.deb': deb('1'),
      '._a.deb': APPLE_DOUBLE,
      '.Trash-1000/files/a.deb': deb('2'),
      '.snapshot/lib/librocblas.so.4': library,
    })
    const { builds, unreadable, passedOver } = await scan(folder)
    expect([builds.map(({ version }) => version), unreadable]).toEqual([['1'], []])
    expect(passedOver.map(({ file }) => file)).toEqual(
      ['.Trash-1000', '._a.deb', '.snapshot'].map((name) => join(folder, name)),
    )
  })

  const tree = {
    'pkg/.libs/librocblas.so.4': library,
    '.kpack/a.hsaco': codeObject({ targets: ['gfx1030'] }),
    '.kpack/._a.kpack': APPLE_DOUBLE,
    '.old/librocblas.so.4': library,
    '._b.deb': APPLE_DOUBLE,
  }
  test.each([
    ['a tree', () => scratch.folder(tree)],
    ['a tarball', () => scratch.file('rocm.tar', tar(tree))],
  ])('is left out of %s, whose .libs and .kpack are read', async (_, make) => {
    expect(await scanPaths([make()])).toMatchObject({
      builds: [{ binaries: [{ path: 'pkg/.libs/librocblas.so.4' }], sideCode: [{}], defects: [] }],
      unreadable: [],
    })
  })

  test('is read where a package installs it, a link leads to it, or it is named', async () => {
    const files = { '.own/librocblas.so.4': library, '.own/._a.kpack': APPLE_DOUBLE }
    expect((await scanPaths([scratch.file('a.deb', deb('1', files))])).builds).toMatchObject([
      { binaries: [{}], defects: [] },
    ])
    const linked = { ...files, 'librocblas.so.4': { symlink: '.own/librocblas.so.4' } }
    expect(await pathsIn(scratch.folder(linked))).toEqual(['librocblas.so.4'])
    expect(await pathsIn(join(scratch.folder(files), '.own'))).toEqual(['librocblas.so.4'])
    await expect(scanPaths([scratch.file('a.tar', tar(linked))])).rejects.toThrow('a link to the hidden')
  })
})

describe('a link out of the folder', () => {
  test('is read as the library, whatever its name', async () => {
    const folder = scratch.folder({
      'lib/libother.so': { symlink: 'libother.so.1' },
      'lib/libother.so.1': { symlink: scratch.file('built', library) },
    })
    expect(await pathsIn(folder)).toEqual(['lib/libother.so.1'])
  })

  test('is unreadable if it leads to a folder of libraries', async () => {
    const folder = scratch.folder({ 'a.deb': deb('1'), lib: { symlink: scratch.folder({ 'libother.so.1': library }) } })
    expect((await scanPaths([folder])).unreadable).toMatchObject([{ file: join(folder, 'lib') }])
  })
})

describe('an archive in an archive', () => {
  const layer = tar({ 'usr/lib/librocblas.so.4': library })
  test.each([
    ['image.tar', tar({ 'manifest.json': '[]', 'ab12/layer.tar': layer })],
    ['packed.tar', tar({ 'layers/ab12': gzipSync(layer) })],
    ['plain.tar', tar({ 'layers/ab12': layer })],
    ['renamed.tar', tar({ download: deb('2') })],
    ['mixed.tar', tar({ 'librocblas.so.4': library, 'more.tar': layer })],
    ['oci.zip', zip({ 'blobs/sha256/ab12': gzipSync(layer) })],
  ])('makes %s unreadable', async (name, bytes) => {
    const { unreadable } = await scanPaths([scratch.folder({ 'a.deb': deb('1'), [name]: bytes })])
    expect(unreadable).toMatchObject([{ cause: expect.stringContaining('archive that holds') }])
  })

  test('is not seen in compressed text or a document', async () => {
    const sources = tar({ 'man/a.1.gz': gzipSync('.TH A'), 'a.docx': zip({ 'a.xml': '<a/>' }) })
    expect((await scanPaths([scratch.folder({ 'a.deb': deb('1'), 'sources.tar': sources })])).unreadable).toEqual([])
  })
})

test.each([{}, { upload: true }])('loose programs pair across folders of different names (%o)', async (options) => {
  const folder = (name, targets, exports) => {
    const needed = [hipLibrary({ soname: 'libhsakmt.so.1', exports })]
    return scratch.folder({ 'bin/bench': program({ needed, imports: ['hsaKmtGone'], targets }) }, name)
  }
  const monday = folder('monday', ['gfx1010', 'gfx1011'], ['hsaKmtOpen', 'hsaKmtGone'])
  const { findings } = await diff(monday, folder('tuesday', ['gfx1010'], ['hsaKmtOpen']), options)
  expect(findings).toContainEqual(
    expect.objectContaining({ check: 'target-lost', targets: expect.arrayContaining(['gfx1011']) }),
  )
})
