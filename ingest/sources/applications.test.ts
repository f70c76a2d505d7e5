import { Readable } from 'node:stream'
import { describe, expect, test } from 'vitest'
import { compareDebianVersions } from '@/lib/ecosystems/deb/version-order'
import { rpm } from '@/lib/ecosystems/rpm'
import { bySize, dependents, withRocmNames, type Parse } from './applications'
import { parsePackages } from './apt/parse'
import { compareRevisions, parseRepodata } from './conda/parse'
import type { IndexEntry } from './index-entry'
import { candidateFilter, packageFilter } from './selection'

const SHA256 = 'a'.repeat(64)

function debian(...stanzas: string[]): Parse {
  const text = stanzas.map((each) => `Package: ${each}\nVersion: 1\nFilename: a.deb\nSHA256: ${SHA256}\n`).join('\n')
  return (wants) => parsePackages(Readable.from(Buffer.from(text)), wants)
}

async function applicationsOf(parse: Parse, include = ['default'], exclude: string[] = []): Promise<string[]> {
  const { rocmNames } = await withRocmNames(parse, packageFilter(include, exclude))
  const found = await dependents(parse, new Set(rocmNames), candidateFilter(include, exclude), (a, b) =>
    compareDebianVersions(a.version, b.version),
  )
  return found.map(({ name }) => name)
}

describe('in an apt index', () => {
  test.each([
    ['Depends: libc6, librocblas4 (>= 6.4)', true],
    ['Depends: libcublas12 | librocblas4:amd64', true],
    ['Depends: libc6,\n librocblas4(>= 6.4)', true],
    ['Pre-Depends: librocblas4', true],
    ['Depends: pocl | opencl-icd', true],
    ['Depends: amd-dbgapi-dev', true],
    ['Depends: libamdhip64-5', true],
    ['Depends: libc6, librocksdb9', false],
    ['Recommends: librocblas4\nBreaks: librocblas4', false],
    ['Description: text\n Depends: librocblas4', false],
  ])('%j makes an application: %s', async (fields, isApplication) => {
    const index = debian(
      `app\n${fields}`,
      'librocblas4',
      'rocm-opencl-icd\nProvides: opencl-icd (= 2)',
      'amd-dbgapi-dev\nSource: rocdbgapi',
    )
    expect(await applicationsOf(index)).toEqual(isApplication ? ['app'] : [])
  })

  const needing = (...names: string[]): Parse => debian(...names.map((name) => `${name}\nDepends: librocblas4`))

  test("ROCm's own side packages stay out, and an application's do not", async () => {
    const index = needing('librocblas4-tests', 'librocblas-doc', 'librocblas4-dbgsym', 'starpu-examples')
    expect(await applicationsOf(index)).toEqual(['starpu-examples'])
  })

  test('what is ruled out or selected by name is not added', async () => {
    expect(await applicationsOf(needing('a', 'b', 'c', 'd'), ['default', 'a', '!b'], ['c'])).toEqual(['d'])
  })

  test('the newest version decides', async () => {
    const index = debian(
      'left\nVersion: 1\nDepends: librocblas4',
      'left\nVersion: 2',
      'joined\nVersion: 1',
      'joined\nVersion: 2\nDepends: librocblas4',
    )
    expect(await applicationsOf(index)).toEqual(['joined'])
  })

  test('a library that ROCm only bundles makes no application', async () => {
    const packages = ['rocm-llvm\nProvides: libomp.so', 'app\nDepends: libomp.so']
    expect(await applicationsOf(debian(...packages))).toEqual(['app'])
    expect(await applicationsOf(debian(...packages, 'libomp\nProvides: libomp.so'))).toEqual([])
  })
})

test("of one version's conda variants, the one built for ROCm is taken", async () => {
  const record = (build_number: number, depends?: string[]): object => ({
    name: 'llama.cpp',
    version: '1',
    sha256: SHA256,
    build_number,
    depends,
  })
  const packages = { cpu: record(0), rocm: record(1, ['conda-forge::hipblas>=6']), cuda: record(200, ['cuda 12.*']) }
  const parse: Parse = (wants) => parseRepodata(Readable.from(Buffer.from(JSON.stringify({ packages }))), 'x', wants)
  expect(await dependents(parse, new Set(), () => true, compareRevisions)).toMatchObject([{ file: 'x/rocm' }])
})

test.each([
  ['libhsakmt.so.1(HSAKMT_1)(64bit)', ['libhsakmt.so.1(HSAKMT_1)(64bit)']],
  ['(a >= 1.0 with a < 2)', ['a']],
  ['(a(x86-64) or (b.so.1()(64bit) and c))', ['a(x86-64)', 'b.so.1()(64bit)', 'c']],
  ['(a if (b or c) else d)', ['a', 'd']],
  ['((a unless b) and (c without d) and e)', ['a', 'c', 'e']],
])('the RPM requirement %s can bring in %j', (requirement, names) => {
  expect(rpm.relations.namesIn(requirement)).toEqual(names)
})

test('an application may take the limit and no byte more', () => {
  const entry = (name: string, size?: number): IndexEntry => ({
    name,
    size,
    version: '1',
    key: '',
    file: '',
    architecture: '',
  })
  const { taken, oversized } = bySize([entry('at', 2 ** 20), entry('above', 2 ** 20 + 1), entry('unstated')], 1)
  expect(taken.map(({ name }) => name)).toEqual(['at', 'unstated'])
  expect(oversized).toEqual([{ name: 'above', version: '1', size: 2 ** 20 + 1, limit: 2 ** 20 }])
})
