import { deflateSync } from 'node:zlib'
import { Packr } from 'msgpackr'
import { describe, expect, test } from 'vitest'
import { codeObject } from '@/test/fixtures/hip'
import { remedies } from '@/test/support/checks'
import { assessed, BOTH, judged, tensileLoader, unread } from '@/test/support/kernel-data'

const without = (files, pattern) => Object.fromEntries(Object.entries(files).filter(([path]) => !pattern.test(path)))
const USUAL = ['ROCBLAS_TENSILE_LIBPATH', '/TensileLibrary_lazy_', '/rocblas/library']
const rocblas = (more = []) => tensileLoader('librocblas.so.4', [...USUAL, ...more], BOTH)
const lt = () => tensileLoader('libhipblaslt.so.1', ['TensileLibrary_lazy_', 'TensileLiteLibrary_lazy_Mapping.dat'])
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
  expect(await judged([tensileLoader('librocblas.so.4', ['plain'], BOTH)])).toEqual([])
  expect(await judged([tensileLoader('libapplication.so.1', USUAL)])).toEqual([])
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
  expect(await judged([tensileLoader('libhipblaslt.so.0', ['TensileLibrary_lazy_']), files])).toEqual([])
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
  expect(await judged([rocblas(), ...BOTH.map((each) => data(`usr/lib/rocblas/library/${each}`, [each]))])).toEqual([])
})

test('gives the remedy that fits each cause', async () => {
  const found = async (...packages) =>
    (await assessed(packages)).findings.filter(({ check }) => check === 'kernel-data-missing')
  expect(
    remedies(
      await found(rocblas()),
      await found(rocblas(), without(data(), /_lazy_/)),
      await found(rocblas(), without(data(), /co$/)),
      await found(lt(), data('usr/lib/hipblaslt/library')),
      await found(rocblas(), data('usr/lib64/rocblas/library')),
    ),
  ).toEqual({
    'no-data': 'Package the whole `library` folder that the build of librocblas.so.4 installs.',
    'no-index': 'Package the whole `library` folder that the build of librocblas.so.4 installs.',
    'no-kernels': 'Package the whole `library` folder that the build of librocblas.so.4 installs.',
    'no-mapping': 'Package the whole `library` folder that the build of libhipblaslt.so.1 installs.',
    misplaced: 'Install the data where librocblas.so.4 looks for it, such as in usr/lib/rocblas/library.',
  })
})

describe('the files that an index names', () => {
  const FOLDER = 'usr/lib/rocblas/library'
  const index = (target) =>
    Buffer.from(
      new Packr({ useRecords: false }).pack({
        rows: [`SS_${target}`, `DD_${target}`, 'HH_fallback'].map((type) => ({
          library: { type: 'Placeholder', value: `TensileLibrary_Type_${type}` },
        })),
      }),
    )
  const whole = () => ({
    ...data(),
    [`${FOLDER}/TensileLibrary_Type_HH_fallback.dat`]: 'shard',
    ...Object.fromEntries(
      BOTH.flatMap((target) => [
        [`${FOLDER}/TensileLibrary_lazy_${target}.dat`, index(target)],
        [`${FOLDER}/TensileLibrary_Type_DD_${target}.dat`, 'shard'],
        [`${FOLDER}/TensileLibrary_Type_DD_${target}-xnack-.hsaco`, codeObject({ targets: [target] })],
        [`${FOLDER}/TensileLibrary_Type_HH_fallback_${target}.hsaco`, codeObject({ targets: [target] })],
      ]),
    ),
  })

  test.each([
    [/^$/, []],
    [/SS_gfx906/, blocker('no-shard gfx906')],
    [/SS_gfx906\.co/, blocker('no-shard gfx906')],
    [/DD_gfx1010\.dat/, blocker('no-shard gfx1010')],
    [/fallback_gfx1010/, blocker('no-shard gfx1010')],
    [/fallback\.dat/, blocker('no-shard gfx906 gfx1010')],
  ])('without %s', async (pattern, found) => {
    expect(await judged([rocblas(), without(whole(), pattern)])).toEqual(found)
  })

  test('are read from a compressed index too', async () => {
    const packed = { [`${FOLDER}/TensileLibrary_lazy_gfx906.dat.zlib`]: deflateSync(index('gfx906')) }
    expect(await judged([rocblas(), without(whole(), /(lazy|SS)_gfx906/), packed])).toEqual(blocker('no-shard gfx906'))
  })

  test('are not checked in a partial release, or after an older scan', async () => {
    const packages = [rocblas(), without(whole(), /SS_gfx906/)]
    const alter = ({ installation, ...build }) => ({
      ...build,
      installation: { ...installation, kernelData: { ...installation.kernelData, indexes: null } },
    })
    expect(await judged(packages, { complete: false })).toEqual(['unchecked kernel-data'])
    expect(await judged(packages, { alter })).toEqual(['unchecked kernel-data'])
  })

  test('cannot be found through an index that is cut short', async () => {
    const cut = { ...whole(), [`${FOLDER}/TensileLibrary_lazy_gfx906.dat`]: index('gfx906').subarray(0, 90) }
    expect((await assessed([{ ...rocblas(), ...cut }])).findings).toContainEqual(
      expect.objectContaining({ kind: 'damaged-gpu-code', severity: 'blocker' }),
    )
  })
})
