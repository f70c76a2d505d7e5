import { expect, test } from 'vitest'
import { BLAS, remedies } from '@/test/support/checks'
import { findings, library, program } from '@/test/support/facts'
import { packed } from '@/test/support/installed'

const opening = async (opens, Depends) => [
  await packed('librocblas4', { binaries: [library(BLAS)] }),
  await packed('librocblas-dev', { files: { 'usr/lib/librocblas.so': { symlink: BLAS } } }),
  await packed('tool', { fields: { Depends }, binaries: [program('usr/bin/tool', { opens })] }),
]

test.each([
  ['only the development name', ['librocblas.so'], 'librocblas4', 1],
  ['the development name, and needs a package that has left the release', ['librocblas.so'], 'libamd-comgr2', 1],
  ['the soname too', ['librocblas.so', BLAS], 'librocblas4', 0],
  ['the development name, and depends on its package', ['librocblas.so'], 'librocblas-dev', 0],
])('for a program that opens %s', async (_, opens, Depends, count) => {
  expect(findings('opens-development-link', await opening(opens, Depends))).toHaveLength(count)
})

test('says what to do', async () => {
  expect(remedies(findings('opens-development-link', await opening(['librocblas.so'], 'librocblas4')))).toEqual({
    unversioned: 'Patch tool to open librocblas.so by the versioned soname.',
  })
})
