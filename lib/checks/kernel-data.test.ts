import { afterAll, describe, expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { debPackage } from '@/test/fixtures/deb'
import { scratchSpace } from '@/test/fixtures/files'
import { codeObject, hipLibrary } from '@/test/fixtures/hip'
import { kpack, withKpackReference } from '@/test/fixtures/kpack'
import { policyFor } from '../policy'
import { assess } from '../verdict/assess'

const scratch = scratchSpace()
afterAll(scratch.remove)

const BOTH = ['gfx906', 'gfx1010']
const CHECKS = /^(kernel-data-missing|kpack-unreachable|bitcode-missing|target-(missing|partial))$/

/** Each item of `packages` is the files of one. */
async function judged(packages, { complete = true, policy = {}, fields = {}, alter = (build) => build } = {}) {
  const debs = packages.map((files, index) => [
    `part${index}_1_amd64.deb`,
    debPackage({ name: `part${index}`, version: '1', files, fields }),
  ])
  const contents = await scanPaths([scratch.folder(Object.fromEntries(debs))])
  const facts = { ...contents, builds: contents.builds.map(alter), complete, policy: policyFor(policy) }
  const { findings, notChecked } = assess(facts, null)
  return [
    ...findings
      .filter(({ check }) => CHECKS.test(check))
      .map(({ check, severity, items, targets }) => [check, severity, ...items, ...targets].join(' ')),
    ...notChecked
      .filter(({ what }) => /^(kernel-data|kpacks|bitcode)$/.test(what))
      .map(({ what }) => `unchecked ${what}`),
  ]
}

const without = (files, pattern) => Object.fromEntries(Object.entries(files).filter(([path]) => !pattern.test(path)))
const unread = (build) => ({ ...build, installation: { ...build.installation, kernelData: null } })

describe('Tensile data', () => {
  const loader = (soname, strings, targets = []) => ({
    [`usr/lib/${soname}`]: hipLibrary({
      soname,
      targets,
      hostSource: `const char *names[] = {${strings.map((each) => `"${each}"`)}};`,
    }),
  })
  const USUAL = ['ROCBLAS_TENSILE_LIBPATH', '/TensileLibrary_lazy_', '/rocblas/library']
  const rocblas = (more = []) => loader('librocblas.so.4', [...USUAL, ...more], BOTH)
  const lt = () => loader('libhipblaslt.so.1', ['TensileLibrary_lazy_', 'TensileLiteLibrary_lazy_Mapping.dat'])
  const data = (folder = 'usr/lib/rocblas/library', targets = BOTH) =>
    Object.fromEntries(
      targets.flatMap((target) => [
        [`${folder}/TensileLibrary_lazy_${target}.dat`, 'index'],
        [`${folder}/TensileLibrary_Type_SS_${target}.dat`, 'shard'],
        [`${folder}/TensileLibrary_Type_SS_${target}.co`, codeObject({ targets: [target] })],
        [`${folder}/Kernels.so-000-${target}.hsaco`, codeObject({ targets: [target] })],
      ]),
    )
  const blocker = (rest) => [`kernel-data-missing blocker ${rest}`]

  test('blocks a library with none, unless it was built without Tensile', async () => {
    expect(await judged([rocblas()])).toEqual(blocker('no-data gfx906 gfx1010'))
    expect(await judged([lt()])).toEqual(blocker('no-data'))
    expect(await judged([rocblas(), data()])).toEqual([])
    expect(await judged([loader('librocblas.so.4', ['plain'], BOTH)])).toEqual([])
    expect(await judged([loader('libapplication.so.1', USUAL)])).toEqual([])
  })

  test('fails a promised target where there is none', async () => {
    const policy = { targets: ['gfx906'] }
    expect(await judged([rocblas()], { policy })).toContain('target-missing blocker gfx906')
    expect(await judged([lt()], { policy })).toContain('target-missing blocker gfx906')
    expect(await judged([rocblas(), data()], { policy })).toEqual([])
  })

  test('is not checked where the data may be elsewhere', async () => {
    const script = { 'etc/profile.d/rocblas.sh': 'export ROCBLAS_TENSILE_LIBPATH=/usr/share/rocblas\n' }
    for (const found of [
      await judged([rocblas()], { complete: false, policy: { targets: ['gfx906'] } }),
      await judged([rocblas()], { fields: { Recommends: 'rocblas-gfx906' } }),
      await judged([rocblas(), { 'usr/lib/rocblas': { symlink: '/srv/kernels' } }]),
      await judged([rocblas()], { alter: unread }),
      await judged([rocblas()], { alter: (build) => ({ ...build, format: 'elf' }) }),
      await judged([rocblas(), data('usr/share/rocblas'), script]),
    ])
      expect(found).toEqual(['unchecked kernel-data'])
  })

  test('blocks data without its kernels or its index, once', async () => {
    const lacking = (pattern) => judged([rocblas(), without(data(), pattern)])
    expect(await lacking(/co$/)).toEqual(blocker('no-kernels gfx906 gfx1010'))
    expect(await lacking(/gfx906\.co$/)).toEqual(blocker('no-kernels gfx906'))
    expect(await lacking(/_lazy_/)).toEqual(blocker('no-index gfx906 gfx1010'))
    expect(await lacking(/_lazy_gfx906/)).toEqual(['target-partial blocker gfx906'])
    const policy = { exclude: { rocblas: ['gfx906'] } }
    expect(await judged([rocblas(), without(data(), /gfx906\.co$/)], { policy })).toEqual([])
  })

  test('asks for a mapping file only of a library that names one', async () => {
    const files = data('usr/lib/hipblaslt/library')
    const mapping = (name) => ({ [`usr/lib/hipblaslt/library/TensileLiteLibrary_lazy_${name}`]: 'mapping' })
    expect(await judged([lt(), files])).toEqual(blocker('no-mapping gfx906 gfx1010'))
    expect(await judged([lt(), files, mapping('gfx906_Mapping.dat.zlib')])).toEqual(blocker('no-mapping gfx1010'))
    expect(await judged([lt(), files, mapping('Mapping.dat')])).toEqual([])
    expect(await judged([loader('libhipblaslt.so.0', ['TensileLibrary_lazy_']), files])).toEqual([])
  })

  test("looks where the library's strings say, through links and in a processor's subfolder", async () => {
    const misplaced = blocker('misplaced gfx906 gfx1010')
    const patched = rocblas(['/rocblas/4.4.1/library'])
    const link = { 'usr/lib/rocblas': { symlink: '../lib64/rocblas' } }
    expect(await judged([rocblas(), data('usr/lib64/rocblas/library')])).toEqual(misplaced)
    expect(await judged([rocblas(), data('usr/lib64/rocblas/library'), link])).toEqual([])
    expect(await judged([patched, data('usr/lib/rocblas/4.4.0/library')])).toEqual(misplaced)
    expect(await judged([patched, data('usr/lib/rocblas/4.4.1/library')])).toEqual([])
    expect(await judged([rocblas(['/usr/share/rocblas']), data('usr/share/rocblas')])).toEqual([])
    expect(await judged([rocblas(), ...BOTH.map((each) => data(`usr/lib/rocblas/library/${each}`, [each]))])).toEqual(
      [],
    )
  })
})

describe('kpacks', () => {
  const host = (count = 3, searchPath = '../.kpack/fft_@GFXARCH@.kpack') => {
    const wrappers = Array.from({ length: count }, (_, bundle) => `{0x4b504948, 1, 0, ${bundle}}`)
    const hostSource = `struct { int magic, version; long code, bundle; } wrappers[] __attribute__((used, section(".hipFatBinSegment"))) = {${wrappers}};`
    const library = hipLibrary({ soname: 'librocfft.so.0', hostSource })
    return { 'usr/lib/librocfft.so.0': withKpackReference(library, 'fft', [searchPath]) }
  }
  const pack = (target, bundles = [0, 1, 2], folder = 'usr/.kpack', name = 'fft') => ({
    [`${folder}/fft_${target}.kpack`]: kpack(
      Object.fromEntries(bundles.map((each) => [`${name}#${each}`, { [target]: codeObject({ targets: [target] }) }])),
    ),
  })

  test('blocks one that lacks a registered bundle', async () => {
    expect(await judged([host(), pack('gfx906'), pack('gfx1010', [0, 1])])).toEqual(['target-partial blocker gfx1010'])
    expect(await judged([host(), pack('gfx906', [0, 2])])).toEqual(['target-partial blocker gfx906'])
    expect(await judged([host(), pack('gfx906'), pack('gfx1010')])).toEqual([])
    expect(await judged([host(), pack('gfx906'), pack('gfx906:xnack-', [1])])).toEqual([])
  })

  test('does not block on numbers that relocatable device code can explain, or on facts without numbers', async () => {
    expect(await judged([host(), pack('gfx906', [0])])).toEqual(['unchecked kpacks'])
    expect(await judged([host(), pack('gfx906', [0, 1])])).toEqual([
      'target-partial warning gfx906',
      'unchecked kpacks',
    ])
    expect(await judged([host(), pack('gfx906', [0, 2])], { alter: unread })).toEqual(['unchecked kpacks'])
  })

  test("blocks one outside the search path, and one that holds only another binary's code", async () => {
    const astray = [host(), pack('gfx906'), pack('gfx1010', undefined, 'usr/lib/.kpack')]
    expect(await judged(astray)).toEqual(['kpack-unreachable blocker gfx1010'])
    expect(await judged(astray, { complete: false })).toEqual(['unchecked kpacks'])
    expect(await judged([host(), pack('gfx906', undefined, undefined, 'other')])).toEqual([
      'kpack-unreachable blocker gfx906',
    ])
    expect(await judged([host(3, '../.kpack/fft.kpm'), pack('gfx906')])).toEqual(['unchecked kpacks'])
    expect(await judged([host()])).toEqual([])
  })
})

describe('device libraries', () => {
  const rand = (...targets) => ({ 'usr/lib/librocrand.so.1': hipLibrary({ soname: 'librocrand.so.1', targets }) })
  const bitcode = (...versions) =>
    Object.fromEntries(versions.map((each) => [`usr/lib/amdgcn/bitcode/oclc_isa_version_${each}.bc`, 'BC']))

  test('need bitcode for each shipped processor', async () => {
    const lacking = [rand(...BOTH), bitcode('906')]
    expect(await judged(lacking)).toEqual(['bitcode-missing blocker gfx1010'])
    expect(await judged(lacking, { complete: false })).toEqual(['unchecked bitcode'])
    expect(await judged(lacking, { policy: { exclude: { 'rocm-device-libs': ['gfx1010'] } } })).toEqual([])
    expect(await judged([rand(...BOTH), bitcode('906', '1010')])).toEqual([])
    expect(await judged([rand('gfx11-generic'), bitcode('11-generic')])).toEqual([])
    expect(await judged([rand(...BOTH)])).toEqual([])
  })
})
