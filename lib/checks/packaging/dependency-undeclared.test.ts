import { describe, expect, test } from 'vitest'
import { BLAS, inOpt, remedies, unchecked } from '@/test/support/checks'
import { findings, library, program, release } from '@/test/support/facts'
import { packed } from '@/test/support/installed'

const undeclared = (builds) => findings('dependency-undeclared', builds)
const linking = async (fields) => [
  await packed('librocblas4', { binaries: [library(BLAS)], fields: { Provides: 'blas' } }),
  await packed('middle', { fields: { Depends: 'librocblas4' } }),
  await packed('librocsolver0', { binaries: [library('librocsolver.so.0', { needed: [BLAS] })], fields }),
]

test.each([
  [{ Depends: 'libc6' }, ['blocker']],
  [{ Recommends: 'librocblas4' }, ['warning']],
  [{ Depends: 'librocblas4 (>= 6)' }, []],
  [{ Depends: 'middle' }, []],
  [{ Depends: 'other | blas' }, []],
])('for a library, with %o', async (fields, severities) => {
  expect(undeclared(await linking(fields)).map(({ severity }) => severity)).toEqual(severities)
})

test('is not checked behind a ROCm package that was not ingested', async () => {
  const builds = await linking({ Depends: 'librocsparse1' })
  expect([undeclared(builds), unchecked(release(builds), 'dependencies')]).toEqual([[], ['librocsolver0']])
})

test.each([
  ['#include <hip/hip_runtime.h>', 'libc6', 1],
  ['#include <hip/hip_runtime.h>', 'hip-dev', 0],
  ['#ifdef WITH_HIP\n#include <hip/hip_runtime.h>\n#endif', 'libc6', 0],
  ['#include <CL/cl.h>', 'opencl-headers', 0],
])('for a header with %j that depends on %s', async (text, Depends, count) => {
  const builds = [
    await packed('hip-dev', { files: { 'opt/rocm/include/hip/hip_runtime.h': '', 'opt/rocm/include/CL/cl.h': '' } }),
    await packed('miopen-dev', { files: { 'opt/rocm/include/miopen/miopen.h': `${text}\n` }, fields: { Depends } }),
  ]
  expect(undeclared(builds)).toHaveLength(count)
})

test("takes no compiler's own headers for the ones that are meant", async () => {
  const beside = async (folder) => [
    await packed('rocm-llvm', { files: { [`${folder}/stddef.h`]: '' } }),
    await packed('miopen-dev', { files: { 'usr/include/miopen/miopen.h': '#include <stddef.h>\n' } }),
  ]
  expect(undeclared(await beside('usr/share/tool/clang/include'))).toEqual([])
  expect(undeclared(await beside('usr/include'))).toHaveLength(1)
})

test('only warns of the headers that a Python module carries as its data', async () => {
  const found = undeclared([
    await packed('hip-dev', { files: { 'usr/include/hip/hip_runtime.h': '' } }),
    await packed('python3-rocblas', {
      files: { 'usr/lib/python3/dist-packages/rocblas/include/ck/ck.hpp': '#include <hip/hip_runtime.h>\n' },
    }),
  ])
  expect(found).toMatchObject([{ severity: 'warning' }])
})

test("is not checked for another project's library, which an unseen dependency may bring", async () => {
  const depending = async (Depends) => [
    await packed('libgcc', { binaries: [library('libgcc_s.so.1')] }),
    await packed('rocblas', { binaries: [library(BLAS, { needed: ['libgcc_s.so.1'] })], fields: { Depends } }),
  ]
  expect(undeclared(await depending('libgcc-ng'))).toEqual([])
  expect(undeclared(await depending('libc6'))).toHaveLength(1)
})

test('for a development link', async () => {
  const withLink = async (fields) => [
    await packed('librocblas4', { binaries: [library(BLAS)] }),
    await packed('librocblas-dev', { files: { 'usr/lib/librocblas.so': { symlink: BLAS } }, fields }),
  ]
  expect(undeclared(await withLink({}))).toMatchObject([{ items: ['librocblas4'] }])
  expect(undeclared(await withLink({ Depends: 'librocblas4' }))).toEqual([])
})

test.each([
  ['rocm-core', 1],
  ['rocm-hip-libraries', 0],
])('behind %s, which the release does not hold', async (Depends, count) => {
  const builds = [
    await packed('rocblas', { binaries: [library(BLAS)] }),
    await packed('tool', { binaries: [program('usr/bin/tool', { needed: [BLAS] })], fields: { Depends } }),
  ]
  expect(findings('dependency-undeclared', builds)).toHaveLength(count)
})

test('says what to do', async () => {
  expect(remedies(undeclared(await linking({ Depends: 'libc6' })))).toEqual({
    undeclared: 'Add librocblas4 to the dependencies of librocsolver0.',
  })
})

describe('for an entry in ld.so.conf', () => {
  const CONF = { 'etc/ld.so.conf.d/rocm.conf': '/opt/rocm/lib\n' }
  const loading = async ({ Depends = 'librocblas4', runpath = [] as string[], beside = {} } = {}) =>
    undeclared([
      await packed('rocm-opencl', { files: CONF }),
      await packed('librocblas4', { binaries: [inOpt(BLAS)], files: beside }),
      await packed('rocm-tool', {
        binaries: [program('usr/bin/tool', { needed: [BLAS], runpath })],
        fields: { Depends },
      }),
    ])

  test('that only an unrelated package brings', async () => {
    expect(await loading()).toMatchObject([
      {
        severity: 'blocker',
        message: `rocm-tool does not depend on rocm-opencl, though tool needs the ld.so.conf entry for ${BLAS}.`,
      },
    ])
  })

  test.each([
    { Depends: 'librocblas4, rocm-opencl' },
    { runpath: ['/opt/rocm/lib'] },
    { beside: { 'etc/ld.so.conf.d/rocblas.conf': '/opt/rocm/lib\n' } },
    { beside: { [`usr/lib/${BLAS}`]: { symlink: `/opt/rocm/lib/${BLAS}` } } },
  ])('is quiet with %o', async (options) => {
    expect(await loading(options)).toEqual([])
  })
})

test.each([
  [
    'set_target_properties(a PROPERTIES IMPORTED_LOCATION "${_IMPORT_PREFIX}/lib/librocblas.a")',
    'libc6',
    ['rocblas-static'],
  ],
  ['set_target_properties(a PROPERTIES IMPORTED_LOCATION "${_IMPORT_PREFIX}/lib/librocblas.a")', 'rocblas-static', []],
  ['set_target_properties(a PROPERTIES IMPORTED_LOCATION "/usr/lib/libalias.a")', 'rocblas-static', ['rocblas-links']],
  [
    'set_target_properties(a PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_IMPORT_PREFIX}/include/rocblas")',
    'libc6',
    ['rocblas-static'],
  ],
  ['set_target_properties(a PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_IMPORT_PREFIX}/include")', 'libc6', []],
  [
    'if(STATIC)\nset_target_properties(a PROPERTIES IMPORTED_LOCATION "${_IMPORT_PREFIX}/lib/librocblas.a")\nendif()',
    'libc6',
    [],
  ],
])('for a CMake file with %j that depends on %s', async (text, Depends, lacking) => {
  const builds = [
    await packed('rocblas-static', { files: { 'usr/lib/librocblas.a': '!<arch>', 'usr/include/rocblas/a.h': '' } }),
    await packed('rocblas-links', { files: { 'usr/lib/libalias.a': { symlink: 'librocblas.a' } } }),
    await packed('rocblas-dev', {
      files: { 'usr/lib/cmake/rocblas/rocblas-targets.cmake': text },
      fields: { Depends },
    }),
  ]
  expect(undeclared(builds).flatMap(({ items }) => items)).toEqual(lacking)
})

test('a wheel that links to the library of one that it does not require gets a warning', async () => {
  const hip = library('libamdhip64.so.7', { path: 'core/libamdhip64.so.7' })
  const user = library('librocfft.so.0', {
    path: 'fft/librocfft.so.0',
    needed: [hip.soname],
    runpath: ['$ORIGIN/../core'],
  })
  const core = await packed('rocm-sdk-core', { format: 'wheel', binaries: [hip] })
  const found = async (fields) =>
    findings('dependency-undeclared', [core, await packed('rocfft', { format: 'wheel', binaries: [user], fields })])
  expect(await found({})).toMatchObject([{ severity: 'warning', items: ['rocm-sdk-core'] }])
  expect(await found({ Depends: 'rocm-sdk-core' })).toEqual([])
})
