import { truncateSync } from 'node:fs'
import { afterAll, expect, test } from 'vitest'
import { diffPaths } from '@/ingest/diff'
import { policyFor } from '@/lib/policy'
import { debPackage } from '@/test/fixtures/deb'
import { scratchSpace } from '@/test/fixtures/files'
import { codeObject, hipLibrary } from '@/test/fixtures/hip'
import { kpack, withKpackReference } from '@/test/fixtures/kpack'

// Each test rebuilds a fault that a ROCm release once had, from real compiler output. The links are GitHub's.

const scratch = scratchSpace()
afterAll(scratch.remove)

const BOTH = ['gfx906', 'gfx1010']

function deb(name, libraries, { files = {}, version = '6.4.0-1', fields = {} } = {}) {
  const compiled = libraries.map((options) => [`usr/lib/${options.soname}`, hipLibrary(options)])
  return {
    [`${name}_${version}_amd64.deb`]: debPackage({
      name,
      version,
      fields,
      files: { ...Object.fromEntries(compiled), ...files },
    }),
  }
}

/** What `diff` finds besides information, as `check severity subjects`. */
async function found(newer, older) {
  const side = (packages) => ({ path: scratch.folder(Object.assign({}, ...packages)), policy: policyFor(null) })
  const { findings } = await diffPaths(older ? side(older) : null, side(newer), { progress() {} })
  return findings
    .filter(({ severity }) => severity !== 'info')
    .map(({ check, severity, targets, symbols, items }) =>
      [check, severity, ...targets, ...symbols, ...items].join(' '),
    )
}

function rocblas(version, withCode, withData = withCode, alter = (bytes) => bytes) {
  const folder = 'usr/lib/rocblas/library'
  const files = Object.fromEntries([
    ...withCode.map((target) => [`${folder}/Kernels.so-000-${target}.hsaco`, alter(codeObject({ targets: [target] }))]),
    ...withData.map((target) => [`${folder}/TensileLibrary_lazy_${target}.dat`, 'data']),
  ])
  return deb('librocblas4', [{ soname: 'librocblas.so.4', targets: BOTH }], { files, version })
}

test('a sound rocBLAS has no finding', async () => {
  expect(await found([rocblas('2', BOTH)], [rocblas('1', BOTH)])).toEqual([])
})

test('rocBLAS lost its gfx906 Tensile files (ROCm/legacy-rocm-build#4625)', async () => {
  expect(await found([rocblas('2', ['gfx1010'])], [rocblas('1', BOTH)])).toEqual(['target-partial blocker gfx906'])
})

test('the library was built for gfx1010, and Tensile data was not (ROCm/rocBLAS#1331)', async () => {
  expect(await found([rocblas('1', BOTH, ['gfx906'])])).toEqual(['target-partial blocker gfx1010'])
})

test('an empty Tensile data file counts as absent', async () => {
  const files = {
    ...Object.fromEntries(BOTH.map((target) => [`lib/Kernels-${target}.hsaco`, codeObject({ targets: [target] })])),
    'lib/TensileLibrary_lazy_gfx906.dat': 'data',
    'lib/TensileLibrary_lazy_gfx1010.dat': '',
  }
  expect(await found([deb('librocblas4', [{ soname: 'librocblas.so.4', targets: BOTH }], { files })])).toEqual([
    'target-partial blocker gfx1010',
  ])
})

test('a dependency held other targets than its user (rocm-arch/tensorflow-rocm#21)', async () => {
  const user = deb('librocsolver0', [{ soname: 'librocsolver.so.0', targets: BOTH, needed: ['librocsparse.so.1'] }])
  expect(await found([user, deb('librocsparse1', [{ soname: 'librocsparse.so.1', targets: ['gfx906'] }])])).toContain(
    'target-chain-gap warning gfx1010',
  )
})

test('the declared targets were not the built ones (ROCm/TheRock#7608)', async () => {
  const fields = { 'X-ROCm-GPU-Architecture': 'gfx906 gfx1100' }
  expect(await found([deb('librocblas4', [{ soname: 'librocblas.so.4', targets: BOTH }], { fields })])).toEqual([
    'target-missing blocker gfx1100',
  ])
})

test("a kpack lacked one library's kernels (ROCm/TheRock#6473)", async () => {
  const names = ['lib/librocblas.so.4', 'lib/librocsolver.so.0']
  const hosts = names.map((name) => [
    name,
    withKpackReference(hipLibrary({ soname: name.slice(4) }), name, ['../.kpack/blas_@GFXARCH@.kpack']),
  ])
  const pack = (target, held) =>
    kpack(Object.fromEntries(held.map((name) => [`${name}#0`, { [target]: codeObject({ targets: [target] }) }])))
  const shipping = (onGfx1010, fields = {}) => [
    deb('host', [], { files: Object.fromEntries(hosts), fields }),
    deb('device', [], {
      version: `6.4.0-${3 - onGfx1010.length}`,
      files: {
        '.kpack/blas_gfx906.kpack': pack('gfx906', names),
        '.kpack/blas_gfx1010.kpack': pack('gfx1010', onGfx1010),
      },
    }),
  ]
  const lacking = names.slice(0, 1)
  expect(await found(shipping(lacking), shipping(names))).toEqual(['target-lost blocker gfx1010'])
  expect(await found(shipping(lacking, { 'X-ROCm-GPU-Architecture': BOTH.join(' ') }))).toEqual([
    'target-missing blocker gfx1010',
  ])
  // By itself it looks the same as a library that TheRock leaves out on a target by design.
  expect(await found(shipping(lacking))).toEqual([])
})

test('stripping damaged .hsaco files (ROCm/TheRock#4590)', async () => {
  const damaged = rocblas('2', BOTH, BOTH, (bytes) => bytes.subarray(0, 700))
  expect(await found([damaged], [rocblas('1', BOTH)])).toEqual([
    expect.stringMatching(/^code-object-unsupported blocker .*gfx906.hsaco/),
  ])
})

test('code object v6 met an older runtime (ROCm/ROCR-Runtime#321)', async () => {
  const runtime = deb('libhsa-runtime64-1', [{ soname: 'libhsa-runtime64.so.1' }], { version: '6.1.2-3' })
  const built = (codeObjectVersion) =>
    deb('librocfft0', [{ soname: 'librocfft.so.0', targets: ['gfx906'], codeObjectVersion }])
  expect(await found([runtime, built(6)])).toEqual(['code-object-unsupported blocker gfx906 code object v6'])
  expect(await found([runtime, built(5)])).toEqual([])
})

test('functions were removed under the same soname (ROCm/rocm_smi_lib#224)', async () => {
  const smi = (version, ...exports) => [
    deb('librocm-smi64-1', [{ soname: 'librocm_smi64.so.1', exports }], { version }),
  ]
  expect(await found(smi('2', 'rsmi_init'), smi('1', 'rsmi_init', 'rsmi_dev_metrics_get'))).toEqual([
    'symbol-removed blocker rsmi_dev_metrics_get',
  ])
})

test('rocSOLVER imported internals that rocBLAS no longer gave (ROCm/legacy-rocm-build#1879)', async () => {
  const solver = deb(
    'librocsolver0',
    [{ soname: 'librocsolver.so.0', needed: ['librocblas.so.4'], imports: ['rocblas_internal_trsm'] }],
    { fields: { Depends: 'librocblas4' } },
  )
  expect(await found([solver, deb('librocblas4', [{ soname: 'librocblas.so.4' }])])).toEqual([
    'dependency-unresolved blocker rocblas_internal_trsm',
  ])
})

test('two libraries exported the same internals (ROCm/rocm-libraries#6917)', async () => {
  const packages = ['librocblas', 'libhipblaslt'].map((name) =>
    deb(name, [{ soname: `${name}.so.1`, exports: ['tensile_load'] }]),
  )
  expect(await found(packages)).toEqual(['duplicate-export warning tensile_load'])
})

test('two LLVMs met in one process (inode64/inode64-overlay#56)', async () => {
  const comgr = deb('libamd-comgr2', [{ soname: 'libamd_comgr.so.2', needed: ['libLLVM-17.so.1'] }])
  const opencl = deb(
    'rocm-opencl-icd',
    [{ soname: 'libamdocl64.so.2', needed: ['libamd_comgr.so.2', 'libLLVM.so.18.1'] }],
    { fields: { Depends: 'libamd-comgr2' } },
  )
  expect(await found([comgr, opencl])).toEqual(['mixed-versions warning libLLVM-17.so.1 libLLVM.so.18.1'])
})

test('too many targets overflowed relocations (ROCm/rocBLAS#1448)', async () => {
  const path = scratch.file('librocblas.so.4', hipLibrary({ soname: 'librocblas.so.4', targets: BOTH }))
  truncateSync(path, 2_000_000_000)
  const { findings } = await diffPaths(null, { path, policy: policyFor(null) }, { progress() {} })
  expect(findings).toMatchObject([{ check: 'size-limit', severity: 'warning' }])
})

test("a kernel's arguments changed, as the compiler lays them out", async () => {
  const built = (version, parameters) => [
    deb('librocfft0', [{ soname: 'librocfft.so.0', targets: ['gfx906'], kernels: [{ name: 'scale', parameters }] }], {
      version,
    }),
  ]
  expect(await found(built('2', 'float *x, long n'), built('1', 'float *x, int n'))).toEqual([
    'kernel-abi-changed warning gfx906 scale',
  ])
})
