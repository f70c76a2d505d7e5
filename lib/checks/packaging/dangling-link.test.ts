import { afterAll, expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { scratchSpace } from '@/test/fixtures/files'
import { hipLibrary } from '@/test/fixtures/hip'
import { BLAS, partial, remedies, unchecked } from '@/test/support/checks'
import { findings, library } from '@/test/support/facts'
import { packed } from '@/test/support/installed'

const scratch = scratchSpace()
afterAll(scratch.remove)

const LINK = 'opt/rocm/bin/amdclang'
const linking = async (symlink, more = {}) => [
  await packed('rocm-llvm', { files: { [LINK]: { symlink } }, ...more }),
  await packed('other', { files: { 'opt/rocm/llvm/bin/clang': 'text' } }),
]

test.each([
  ['../llvm/bin/gone', 1],
  ['/tmp/build/bin/clang', 1],
  ['amdclang', 1],
  ['../llvm/bin/clang', 0],
  ['/usr/bin/clang-19', 0],
])('for a link to %s', async (target, count) => {
  expect(findings('dangling-link', await linking(target))).toHaveLength(count)
})

test.each([
  ['libhipsolver-dev', 1],
  ['libother-dev', 0],
])('for the development link of a library that we do not know, in %s', async (name, count) => {
  const files = { 'usr/lib/libextra_fortran.so': { symlink: 'libextra_fortran.so.0' } }
  expect(findings('dangling-link', [await packed(name, { files })])).toHaveLength(count)
})

test('spares what a script may make, and is not checked in a partial release', async () => {
  expect(findings('dangling-link', await linking('gone', { postinst: 'touch /opt/rocm/bin/gone\n' }))).toEqual([])
  const facts = partial(await linking('gone'))
  expect([findings('dangling-link', facts), unchecked(facts, 'links')]).toEqual([[], [LINK]])
})

test('a link may lead through a folder that a script makes', async () => {
  const postinst = 'ln -s /opt/rocm-6.4.1/lib/llvm /opt/rocm-6.4.1/llvm\n'

  const files = {
    'opt/rocm-6.4.1/bin/amdclang': { symlink: '../llvm/bin/amdclang' },
    'opt/rocm-6.4.1/lib/llvm/bin/amdclang': 'text',
  }
  const dangling = async (postinst) => findings('dangling-link', [await packed('rocm-llvm', { files, postinst })])
  expect(await dangling(postinst)).toEqual([])
  expect(await dangling('ls /opt/rocm-6.4.1\n')).toHaveLength(1)
})

test.each([
  ['/etc/alternatives/hipcc', 0],
  ['/usr/libexec/hipcc', 1],
])('a link to %s', async (symlink, count) => {
  const build = await packed('hipcc', { format: 'rpm', files: { 'usr/bin/hipcc': { symlink } } })
  expect(findings('dangling-link', [build])).toHaveLength(count)
})

test.each([
  ['usr/lib64', 0],
  ['opt/rocm/lib', 1],
])("a link to a soname in %s, where only ldconfig could make the soname's link", async (folder, count) => {
  const binaries = [library(BLAS, { path: `${folder}/${BLAS}.4` })]
  const files = { [`${folder}/librocblas.so`]: { symlink: BLAS } }
  expect(findings('dangling-link', [await packed('rocblas', { binaries, files })])).toHaveLength(count)
})

test.each([
  ['../lib64/rocm/llvm/bin/gone', 'glibc', 1],
  ['../lib64/rocm/llvm/bin/clang', 'glibc', 0],
  ['../lib64/rocm/llvm/bin/gone', 'rocm-clang', 0],
])("for Fedora's link to %s, in a package that needs %s", async (symlink, Depends, count) => {
  const files = { 'usr/bin/amdclang': { symlink }, 'usr/lib64/rocm/llvm/bin/clang': 'text' }
  const build = await packed('rocm-llvm', { format: 'rpm', files, fields: { Depends } })
  expect(findings('dangling-link', [build])).toHaveLength(count)
})

test("a linker script in a folder is one of its files, and can be a link's end", async () => {
  const withFiles = async (files) => {
    const plain = hipLibrary({ soname: 'libplain.so.1' })
    const folder = scratch.folder({
      'lib/libplain.so.1': plain,
      'lib/libother.so': { symlink: 'libplain.so' },
      ...files,
    })
    const { builds, unreadable } = await scanPaths([folder])
    return [...unreadable, ...findings('dangling-link', builds)]
  }
  expect(await withFiles({ 'lib/libplain.so': 'INPUT(libplain.so.1)\n' })).toEqual([])
  expect(await withFiles({})).toHaveLength(1)
})

test('says what to do', async () => {
  expect(remedies(findings('dangling-link', await linking('gone')))).toEqual({
    dangling: 'Point opt/rocm/bin/amdclang at a file that the release ships, by a relative path.',
  })
})

test('the link that a script makes for /opt/rocm must lead to a prefix', async () => {
  const dangling = async (version) => {
    const postinst = `update-alternatives --install /opt/rocm rocm /opt/rocm-${version} 1`
    const files = { 'opt/rocm-6.4.1/.info/version': '6.4.1' }
    return findings('dangling-link', [await packed('rocm-core', { files, postinst })])
  }
  expect(await dangling('6.4.0')).toMatchObject([{ items: ['opt/rocm'] }])
  expect(await dangling('6.4.1')).toEqual([])
})
