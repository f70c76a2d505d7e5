import { describe, expect, test } from 'vitest'
import { namedTarget } from '@/doctor/gpus/named'
import type { Diagnosis } from '@/lib/output/doctor'
import type { Files } from '@/test/fixtures/files'
import { hipLibrary } from '@/test/fixtures/hip'
import { rocminfo } from '@/test/fixtures/rocminfo'
import { askOf, checksOf, LIB, rocmIn, scratch } from './support'

function holding(soname: string, strings: string[], needed: string[] = []): Buffer {
  const hostSource = `extern "C" { extern const char strings[] = "\\0${strings.join('\\0')}"; }`
  return hipLibrary({ soname, hostSource, needed, imports: ['dlopen'] })
}

/** A ROCm whose ROCr has this version in its file's name, and holds these strings. */
function withRocr(version: string, strings: string[], more: Files = {}, needed: string[] = []): Files {
  return rocmIn(LIB, {
    'libhsa-runtime64.so.1': { symlink: `libhsa-runtime64.so.${version}` },
    [`libhsa-runtime64.so.${version}`]: holding('libhsa-runtime64.so.1', strings, needed),
    ...more,
  })
}

function on(machine: Files, files: Files, env: Record<string, string> = {}): Promise<Diagnosis> {
  return askOf(files, { env: { ...env, ROCM_HEALTH_SYSFS: `${scratch.folder({ 'sys/empty': '', ...machine })}/sys` } })
}

function kfd(...versions: number[]): Files {
  return Object.fromEntries(
    [0, ...versions].map((version, node) => [
      `sys/class/kfd/kfd/topology/nodes/${node}/properties`,
      `simd_count ${version && 80}\ngfx_target_version ${version}\n`,
    ]),
  )
}

describe('rocminfo', () => {
  const overridden = (chip: number): string[] => [rocminfo({ name: 'gfx1030', product: 'AMD Radeon Graphics', chip })]

  test('without a GPU agent is a fault, whether or not there is a ROCm to check', async () => {
    for (const files of [rocmIn(LIB), { 'usr/empty': '' }]) {
      const diagnosis = await askOf(files, { gpus: [rocminfo()] })
      expect(diagnosis).toMatchObject({ status: 'problems', gpus: [], firstStep: expect.stringContaining('render') })
      expect(diagnosis.headline).toMatch(/^ROCm sees no GPU/)
    }
    expect(() => namedTarget(rocminfo())).toThrow('ROCm sees no GPU')
  })

  test('under an override of another family is a fault that names the card', async () => {
    const diagnosis = await askOf(rocmIn(LIB), { gpus: overridden(0x7340) })
    expect(diagnosis.headline).toMatch(/^HSA_OVERRIDE_GFX_VERSION=10\.3\.0 makes gfx1012 .* another instruction set/)
    expect(diagnosis.gpus).toMatchObject([
      { target: 'gfx1012', runsAs: 'gfx1030', note: expect.stringContaining('chip ID 0x7340') },
    ])
    expect(checksOf(await askOf({ 'usr/empty': '' }, { gpus: overridden(0x7340) }))).toEqual(['fault gfx-override'])
  })

  test("under a relative's override is fine, and the environment's override goes first", async () => {
    const gpus = overridden(0x73df)
    expect(await askOf(rocmIn(LIB), { gpus })).toMatchObject({ problems: [], gpus: [{ runsAs: 'gfx1030' }] })
    const env = { HSA_OVERRIDE_GFX_VERSION: '10.3.1' }
    expect(checksOf(await askOf(rocmIn(LIB), { gpus, env }))).toEqual(['gap target-gap'])
  })
})

describe("a node's own override", () => {
  const env = { HSA_OVERRIDE_GFX_VERSION_1: '10.3.0' }
  const MARK = ['HSA_OVERRIDE_GFX_VERSION_%d']
  const withThunk = (strings: string[]): Files =>
    withRocr('1.13.0', [], { 'libhsakmt.so.1': holding('libhsakmt.so.1', strings) }, ['libhsakmt.so.1'])

  test('counts where ROCr or its libhsakmt reads it', async () => {
    for (const files of [withRocr('1.15.0', MARK), withThunk(MARK)])
      expect(await on(kfd(100301), files, env)).toMatchObject({ problems: [], gpus: [{ runsAs: 'gfx1030' }] })
  })

  test('has no effect elsewhere', async () => {
    const diagnosis = await on(kfd(100301), withThunk([]), env)
    expect(checksOf(diagnosis)).toEqual(['gap target-gap', 'warning gfx-override'])
    expect(diagnosis.problems[1].message).toMatch(/^HSA_OVERRIDE_GFX_VERSION_1=10\.3\.0 has no effect/)
  })

  test('is not checked without libhsakmt, or for a node that is no GPU', async () => {
    const files = withRocr('1.13.0', [], {}, ['libhsakmt.so.1'])
    const { notChecked } = await on(kfd(100301), files, { HSA_OVERRIDE_GFX_VERSION_0: '10.3.0' })
    expect(notChecked.join()).toMatch(/Whether the runtime reads HSA_OVERRIDE_GFX_VERSION_0.*The CPU is node 0/)
  })
})

test('a Polaris card stops a newer ROCr for all GPUs, even if it is hidden', async () => {
  const newer = withRocr('1.18.0', ['The GPU node uses a deprecated doorbell type'])
  const env = { ROCR_VISIBLE_DEVICES: '1' }
  const diagnosis = await on(kfd(80003, 110000), newer, env)
  expect(checksOf(diagnosis)).toEqual(['fault old-gpu'])
  expect(diagnosis.headline).toMatch(/refuses gfx803 .* not even for gfx1100/)
  expect(checksOf(await on(kfd(80003, 110000), withRocr('1.15.0', []), env))).toEqual([])
  expect(checksOf(await on(kfd(110000), newer))).toEqual([])
})

describe('on WSL', () => {
  const WSL = { 'dev/dxg': '' }
  const bridged = (version: string): Files =>
    withRocr(version, ['librocdxg.so'], { 'librocdxg.so': hipLibrary({ soname: 'librocdxg.so' }) })

  test.each<[string, () => Files, string | undefined, RegExp | null]>([
    ['a ROCr for KFD', () => withRocr('1.15.0', []), '1', /^fault .*knows only \/dev\/kfd/],
    ['no librocdxg', () => withRocr('1.18.0', ['librocdxg.so']), '1', /^fault .*needs librocdxg/],
    ['7.2 without detection', () => bridged('1.18.70201'), undefined, /^fault .*without HSA_ENABLE_DXG_DETECTION=1/],
    ['7.2 with detection', () => bridged('1.18.70201'), '1', null],
    ['7.13', () => bridged('1.21.71300'), undefined, null],
    ['7.13 with detection off', () => bridged('1.21.71300'), '0', /^fault .*=0 keeps ROCr/],
    ['an unknown version', () => bridged('1.99.0'), undefined, /^warning .*not known/],
    ['a ROCr that calls libdxcore', () => withRocr('1.15.0', ['libdxcore.so']), undefined, null],
  ])('%s', async (_, files, HSA_ENABLE_DXG_DETECTION, problem) => {
    const { problems, notChecked } = await on(WSL, files(), { HSA_ENABLE_DXG_DETECTION })
    expect(problems.map(({ severity, message }) => `${severity} ${message}`)).toEqual(
      problem ? [expect.stringMatching(problem)] : [],
    )
    expect(notChecked.join()).toContain('WSL does not list them')
  })

  test('a container needs /dev/dxg', async () => {
    const machine = { 'proc/sys/kernel/osrelease': '6.6.87.2-microsoft-standard-WSL2\n' }
    expect((await on(machine, bridged('1.21.71300'))).headline).toBe('There is no /dev/dxg, so ROCm sees no GPU.')
  })

  test("a failed rocminfo is explained by the runtime's fault first", async () => {
    const gpus = ['WSL environment detected.\nhsa_init Failed, possibly no supported GPU devices']
    expect(checksOf(await askOf(withRocr('1.15.0', []), { gpus }))).toEqual(['fault wsl', 'fault no-gpu'])
  })
})

test.each([
  ['1.15.0', [], false],
  ['1.14.60302', [], false],
  ['1.13.0', ['fault code-object-unsupported'], false],
  ['1.14.0', [], true],
])("without a package's record, ROCr %s gives %j for code object v6", async (version, checks, isUnknown) => {
  const options = { targets: ['gfx1030'], exports: ['rocrand_generate'], needed: ['libamdhip64.so.6'] }
  const rocrand = hipLibrary({ ...options, soname: 'librocrand.so.1', codeObjectVersion: 6 })
  const diagnosis = await askOf(withRocr(version, [], { 'librocrand.so.1': rocrand }))
  expect(checksOf(diagnosis)).toEqual(checks)
  expect(diagnosis.notChecked.filter((line) => line.startsWith('Could not tell'))).toEqual(
    isUnknown ? [expect.stringContaining('no ROCr of a known ROCm release')] : [],
  )
})

test('a HIP that takes one ISA is a fault only for a GPU for which ROCr reports two', async () => {
  const strings = ['can only support a single ISA', 'gfx90a', 'gfx1100']
  const hip = holding('libamdhip64.so.5', strings, ['libhsa-runtime64.so.1'])
  const rocr = holding('libhsa-runtime64.so.1', ['gfx90a', 'gfx1100', 'gfx12-generic'])
  const files = { [`${LIB}/libamdhip64.so.5`]: hip, [`${LIB}/libhsa-runtime64.so.1`]: rocr }
  expect(checksOf(await askOf(files, { gpus: ['gfx1100'] }))).toEqual(['fault runtime-lacks-gpu'])
  expect(checksOf(await askOf(files, { gpus: ['gfx90a'] }))).toEqual([])
})

test('a runtime must know the GPU even where nothing holds code, since kernels can be compiled at run time', async () => {
  const files = {
    [`${LIB}/libamdhip64.so.5`]: holding('libamdhip64.so.5', ['gfx1100'], ['libhsa-runtime64.so.1']),
    [`${LIB}/libhsa-runtime64.so.1`]: holding('libhsa-runtime64.so.1', ['gfx1100']),
  }
  expect(await askOf(files, { gpus: ['gfx1201'] })).toMatchObject({
    status: 'problems',
    headline: 'libamdhip64.so.5 does not know gfx1201.',
  })
  const known = await askOf(files, { gpus: ['gfx1100'] })
  expect(known.status).toBe('ok')
  expect(known.notChecked.join()).not.toContain('knows the GPU')
})
