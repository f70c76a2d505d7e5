import { expect, test } from 'vitest'
import { alone, BLAS, remedies } from '@/test/support/checks'
import { findings, library, program } from '@/test/support/facts'
import { packed } from '@/test/support/installed'

test.each([
  ['/usr/lib:', ['']],
  ['lib:$ORIGIN', ['lib']],
  ['/build/rocfft-6.4/obj/lib', ['/build/rocfft-6.4/obj/lib']],
  ['/home/abuild/rpmbuild/BUILD/x', ['/home/abuild/rpmbuild/BUILD/x']],
  ['$ORIGIN:${ORIGIN}/../lib:/opt/rocm/lib:/usr/lib/buildtools', []],
  ['', []],
])('in "%s", finds %j', (runpath, bad) => {
  expect(alone('bad-runpath', { runpath: runpath.split(':') }).flatMap(({ items }) => items)).toEqual(bad)
})

test("covers programs, and spares a store that holds the release's own files", async () => {
  const STORE = 'home/me/spack/opt'
  const withRunpath = async (element) => {
    const binaries = [
      program(`${STORE}/tool/bin/tool`, { runpath: [element] }),
      library(BLAS, { path: `${STORE}/rocblas/lib/${BLAS}` }),
    ]
    return findings('bad-runpath', [await packed('store', { format: 'tarball', binaries })])
  }
  expect(await withRunpath(`/${STORE}/rocblas/lib`)).toEqual([])
  expect(await withRunpath('/tmp/stage/build/lib')).toMatchObject([{ items: ['/tmp/stage/build/lib'] }])
})

test('says what to do', () => {
  expect(remedies(alone('bad-runpath', { runpath: ['lib'] }))).toEqual({
    unsafe: 'Build librocfft.so.0 with only system or `$ORIGIN`-relative paths in `CMAKE_INSTALL_RPATH`.',
  })
})
