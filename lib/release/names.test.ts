import fc from 'fast-check'
import { expect, test } from 'vitest'
import { build } from '@/test/support/facts'
import { attributed } from './attribution'
import { isRocmPackage, knownComponent, packageComponent } from '../rocm/components'
import { baseName, sourceBaseName } from '../facts/cxx-names'
import { findGpus } from '../rocm/gpus'
import { rocmVersionOf } from './rocm-version'
import { parseTarget, sortedTargets } from '../rocm/targets'

test.each([
  [
    'rocblas',
    ['librocblas0', 'librocblas4', 'rocblas', 'rocblas-devel', 'librocblas-dev', 'rocblas6.4.2', 'rocblas-gfx90a'],
  ],
  ['rocr-runtime', ['libhsa-runtime64-1', 'rocm-runtime', 'hsa-rocr', 'rocr-runtime']],
  ['hip', ['libamdhip64-6', 'rocm-hip', 'rocm-clr', 'hip-runtime-amd', 'libhiprtc-builtins5']],
  ['rocblas', ['amdrocm-blas', 'amdrocm-blas7.14-gfx1151', 'amdrocm-blas-host7.14', 'amdrocm-blas-dev7.12-gfx908']],
  ['rccl', ['amdrocm-rccl-devel', 'librccl-1a2b3c4d.so.1', 'librccl-1a2b3c4d-00c0ffee.so.1.0']],
  ['rocprofiler-sdk', ['rocprofiler-sdk-roctx', 'librocprofiler-sdk-roctx.so.1']],
  ['openmp-extras', ['openmp-extras-runtime', 'openmp-extras-dev']],
  ['comgr', ['libamd-comgr3', 'rocm-compilersupport', 'rocm-comgr']],
  ['rocm-device-libs', ['rocm-device-libs', 'rocm-device-libs-21']],
])('%s has one name across distros', (component, packages) => {
  expect(packages.map((name) => packageComponent(name))).toEqual(packages.map(() => component))
})

test.each([
  ['rpp', ['rpp', 'librpp2', 'librpp-hip-dev']],
  ['rdc', ['rdc', 'amdrocm-rdc7.14', 'librdc_bootstrap.so.1']],
  ['hipdnn', ['hipdnn-devel', 'libhipdnn_backend.so']],
  ['libhipcxx', ['libhipcxx', 'libhipcxx-dev']],
  ['rocm-gdb', ['rocgdb', 'rocm-gdb']],
  ['rocm-debug-agent', ['rocr-debug-agent', 'librocm-debug-agent.so.2']],
  ['rocprofiler-systems', ['rocprofiler-systems', 'librocprof-sys-dl.so.1']],
  ...'hipfile hipthreads origami rocdxg rocprof-trace-decoder rocprofiler-compute'
    .split(' ')
    .map((name) => [name, [name]]),
])("%s, of TheRock's list, is known", (component, names) => {
  expect(names.map((name) => knownComponent(name))).toEqual(names.map(() => component))
})

test("a package's own name outranks its source, and look-alikes are no part of ROCm", () => {
  expect(packageComponent('libhiprand1', 'rocrand')).toBe('hiprand')
  const others = 'rocksdb librocksdb9 hippo procmail origami-pdf rocqide libroc0.4 libamd3 amd-debug-tools'
  expect(others.split(' ').filter((name) => isRocmPackage(name))).toEqual([])
})

test.each([
  ['_Z5scaleIfLi256EEvPT_', 'scale'],
  ['_ZN12rocrand_host6detail15generate_kernelIfEEvPT_m', 'rocrand_host::detail::generate_kernel'],
  ['_ZNK3foo3BarIN3baz3QuxILi12EEELNS_4ModeE3EE3runEv', 'foo::Bar::run'],
  ['_ZNSt6vectorIiSaIiEED2Ev', 'std::vector::~vector'],
  ['_ZN12_GLOBAL__N_14initEv', '(anonymous namespace)::init'],
  ['_ZN3foo4nameB5cxx11Ev', 'foo::name'],
  ['_ZTVN3foo3BarE', 'vtable for foo::Bar'],
  ['Cijk_Ailk_Bljk_SB_MT64x64x16_SN_1LDSB0', 'Cijk_Ailk_Bljk_SB'],
  ['rocblas_sgemm', 'rocblas_sgemm'],
])('the base name of %s is %s', (name, base) => {
  expect(baseName(name)).toBe(base)
})

test('C++ source text has the same base name as its mangling', () => {
  expect(sourceBaseName('void foo::Bar<baz::Qux<12>, 3>::run[abi:cxx11](int (*)(char)) const')).toBe('foo::Bar::run')
})

test('reading a base name ends without an error on any text after _Z', () => {
  const mangling = fc.string({ unit: fc.constantFrom(...'NIELXS_T0129CDtvaB'), maxLength: 200, size: 'max' })
  fc.assert(
    fc.property(mangling, (text) => typeof baseName(`_Z${text}`) === 'string'),
    { seed: 3, numRuns: 2_000 },
  )
})

test('the base name of any source text is no longer than the text', () => {
  const source = fc.string({ unit: fc.constantFrom(...'ab:<>() *,~', '[abi:x]', ' for ', '(anonymous'), maxLength: 40 })
  fc.assert(
    fc.property(source, (text) => sourceBaseName(text).length <= text.length),
    { seed: 3, numRuns: 1_000 },
  )
})

test.each([
  ['rocm-llvm', '19.0.0.25133.60400-47~24.04', '6.4'],
  ['openmp-extras-runtime', '18.63.0.60400-47~24.04', '6.4'],
  ['rocm-gdb', '15.2.60400-47', '6.4'],
  ['hip-runtime-amd', '6.4.43482.60400-47', '6.4'],
  ['hip-runtime-amd', '6.1.40091-1', '6.1'],
  ['amdrocm-llvm7.14', '7.14.1-0', '7.14'],
  ['librocblas4', '6.4.4-1', '6.4'],
  ['rocm-llvm', '19.0.0-1', null],
  ['blender', '4.3.2-1', null],
])('%s %s is of ROCm %s', (name, version, expected) => {
  expect(rocmVersionOf(attributed(build(name, [], { version })))).toBe(expected)
})

test('targets have one spelling and one order', () => {
  expect(['gfx90a-xnack+', 'GFX90A:xnack-:sramecc+', 'gfx10-3-generic', 'navi31'].map(parseTarget)).toEqual([
    'gfx90a:xnack+',
    'gfx90a:sramecc+:xnack-',
    'gfx10-3-generic',
    null,
  ])
  expect(sortedTargets(['gfx1030', 'amdgcnspirv', 'gfx90a', 'gfx942', 'gfx908', 'gfx803'])).toEqual([
    'gfx803',
    'gfx908',
    'gfx90a',
    'gfx942',
    'gfx1030',
    'amdgcnspirv',
  ])
})

test.each([
  ['7900 XTX', 'gfx1100'],
  ['AMD Radeon(TM) RX 7900XT', 'gfx1100'],
  ['mi300x', 'gfx942'],
  ['MI25', 'gfx900'],
  ['strix halo', 'gfx1151'],
  ['gfx1250', 'gfx1250'],
  ['gfx1250-strict', 'gfx1250-strict'],
  ['  Name: gfx1031\n  Name: amdgcn-amd-amdhsa--gfx10-3-generic\n', 'gfx1031'],
])('%j finds %s first', (text, processor) => {
  expect(findGpus(text)[0].processor).toBe(processor)
})
