import { expect, test } from 'vitest'
import { includeName, isHeader } from '@/lib/facts/header-paths'
import { includedNames } from './directives'
import { reachableHeaders } from './reach'

const header = (path: string, ...includes: string[]) => ({ path, includes, hash: path })

test.each([
  ['usr/include/hip/hip_runtime.h', 'hip/hip_runtime.h'],
  ['opt/rocm-6.0.2/include/rocblas/rocblas.h', 'rocblas/rocblas.h'],
  ['include/hsa/hsa.h', 'hsa/hsa.h'],
  ['_rocm_sdk_core/include/a/include/b.hpp', 'a/include/b.hpp'],
  ['usr/include/x86_64-linux-gnu/a.h', 'a.h'],
])('%s is the header %s', (path, name) => {
  expect([isHeader(path), includeName(path)]).toEqual([true, name])
})

test("a compiler's headers, examples and other files are no headers", () => {
  const paths = [
    'usr/lib/llvm/lib/clang/17/include/stddef.h',
    'usr/share/doc/a/include/a.h',
    'usr/include/a.mod',
    'src/a.h',
  ]
  expect(paths.filter(isHeader)).toEqual([])
})

test('each included name is listed once', () => {
  expect(includedNames('#include <a.h>\n  #  include "b/c.h" // why\n#include <a.h>\nint include;')).toEqual([
    'a.h',
    'b/c.h',
  ])
})

test('a package reaches what it includes, through links and subfolders, in any order of packages', () => {
  const own = [header('usr/include/fft.h', 'hip/api.h', 'stdint.h', 'config.h')]
  const packages = [
    [
      header('usr/include/hip/api.h', 'old/types.h', 'hsa.h'),
      header('usr/include/hip/new/types.h'),
      header('usr/include/hip/unused.h'),
      { path: 'usr/include/hip/old', target: 'new' },
    ],
    [header('opt/rocm/include/hsa/hsa.h'), header('opt/rocm/include/miopen/config.h')],
    [header('usr/include/stdio.h'), header('usr/include/stdint.h')],
  ]
  const reached = reachableHeaders(own, packages)
  expect(reached.map(({ path }) => path)).toEqual([
    'opt/rocm/include/hsa/hsa.h',
    'usr/include/hip/api.h',
    'usr/include/hip/new/types.h',
    'usr/include/hip/old',
  ])
  expect(reachableHeaders(own, packages.toReversed())).toEqual(reached)
})
