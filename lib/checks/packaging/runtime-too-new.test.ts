import { expect, test } from 'vitest'
import { BLAS, remedies } from '@/test/support/checks'
import { findings, library } from '@/test/support/facts'
import { packed } from '@/test/support/installed'

test.each([
  ['deb', 'libc6 (>= 2.34)', 'f@GLIBC_2.38', true],
  ['deb', 'libc6 (>= 2.38)', 'f@GLIBC_2.38', false],
  ['deb', 'libc6 (>= 2.34)', 'f@GLIBC_2.4', false],
  ['deb', 'libc6', 'f@GLIBC_2.38', false],
  ['deb', 'libstdc++6 (>= 11)', 'f@GLIBCXX_3.4.32', true],
  ['deb', 'libstdc++6 (>= 13.1)', 'f@GLIBCXX_3.4.32', false],
  ['conda', '__glibc >=2.17', 'f@GLIBC_2.28', true],
  ['rpm', 'libc.so.6(GLIBC_2.14)(64bit)', 'exp@GLIBC_2.29', true],
  ['rpm', 'libc.so.6(GLIBC_2.14)(64bit), libm.so.6(GLIBC_2.29)(64bit)', 'exp@GLIBC_2.29', false],
])('%s that depends on %s and imports %s: %s', async (format, Depends, symbol, fires) => {
  const build = await packed('rocblas', {
    format,
    fields: { Depends },
    binaries: [library(BLAS, { imports: [symbol] })],
  })
  expect(findings('runtime-too-new', [build])).toMatchObject(fires ? [{ symbols: [symbol] }] : [])
})

test('counts what the dependencies ask for', async () => {
  const binaries = [library(BLAS, { imports: ['f@GLIBC_2.38'] })]
  const builds = [
    await packed('rocblas', { fields: { Depends: 'libc6 (>= 2.34), rocm-core' }, binaries }),
    await packed('rocm-core', { fields: { Depends: 'libc6 (>= 2.38)' } }),
  ]
  expect(findings('runtime-too-new', builds)).toEqual([])
})

test('says what to do', async () => {
  const binaries = [library(BLAS, { imports: ['f@GLIBC_2.38'] })]
  const builds = [await packed('rocblas', { fields: { Depends: 'libc6 (>= 2.34)' }, binaries })]
  expect(remedies(findings('runtime-too-new', builds))).toEqual({
    'too-new': 'Make rocblas depend on glibc 2.38 or later.',
  })
})
