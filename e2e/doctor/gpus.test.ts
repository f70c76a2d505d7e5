import { describe, expect, test } from 'vitest'
import { visibleAmong } from '@/doctor/gpus/visible'
import type { Diagnosis } from '@/lib/output/doctor'
import { text, type Files } from '@/test/fixtures/files'
import { hipLibrary } from '@/test/fixtures/hip'
import { ask, askOf, checksOf, LIB, rocmIn, scratch } from './support'

const roots = [scratch.folder(rocmIn(LIB))]
const NODES = 'sys/devices/virtual/kfd/kfd/topology/nodes'
const CPU = text('cpu_cores_count 16', 'simd_count 0', 'gfx_target_version 0', 'vendor_id 0', 'drm_render_minor 0')
const DEVICES = { 'dev/kfd': '', 'dev/dri/renderD128': '', 'dev/dri/renderD129': '' }

function gpu(version: number, minor = 128, ...more: string[]): string {
  return text(
    'cpu_cores_count 0',
    'simd_count 80',
    `gfx_target_version ${version}`,
    'vendor_id 4098',
    `drm_render_minor ${minor}`,
    ...more,
  )
}

/** The nodes follow the CPU's. */
function onMachine(nodes: string[], env: Record<string, string> = {}, others: Files = DEVICES): Promise<Diagnosis> {
  const files = Object.fromEntries([CPU, ...nodes].map((node, number) => [`${NODES}/${number}/properties`, node]))
  return ask({ roots, env: { ...env, ROCM_HEALTH_SYSFS: `${scratch.folder({ ...files, ...others })}/sys` } })
}

function answersOf({ gpus }: Diagnosis): string[] {
  return gpus.map(({ target, answer }) => `${target} ${answer}`)
}

describe("the kernel's topology", () => {
  test('without a GPU leaves code unchecked, and tells of a card that has no driver', async () => {
    const diagnosis = await onMachine([])
    expect(diagnosis).toMatchObject({
      status: 'ok',
      gpus: [],
      headline: expect.stringContaining('Code for a GPU was not checked.'),
    })
    const slot = 'sys/bus/pci/devices/0000:03:00.0'
    const card = (kind: string): Files => ({
      [`${slot}/vendor`]: '0x1002\n',
      [`${slot}/class`]: kind,
      [`${slot}/device`]: '0x73df\n',
    })
    expect(checksOf(await onMachine([], {}, card('0x030000\n')))).toEqual(['fault driver-missing'])
    expect(checksOf(await onMachine([], {}, card('0x040300\n')))).toEqual([])
  })

  test('gives the stepping in decimal, and the modes', async () => {
    const mi210 = gpu(90010, 128, `capability ${0x04000000}`)
    expect(answersOf(await onMachine([mi210]))).toEqual(['gfx90a:sramecc+:xnack- yes'])
    expect(await onMachine([mi210], { HSA_XNACK: '1' })).toMatchObject({
      status: 'problems',
      firstStep: 'Run with xnack off: unset HSA_XNACK.',
    })
  })

  test('of an old kernel is read by PCI ID, or else left unchecked', async () => {
    const old = (id: number): string => text('cpu_cores_count 0', 'simd_count 160', `device_id ${id}`)
    expect(answersOf(await onMachine([old(0x73bf)]))).toEqual(['gfx1030 yes'])
    expect((await onMachine([old(0x1234)])).headline).toContain(
      'Whether there is code for PCI device 1002:1234 is not known.',
    )
  })

  test('says which node cannot be read, and numbers the rest as the runtime does', async () => {
    const diagnosis = await onMachine(['', gpu(100301)], { HSA_OVERRIDE_GFX_VERSION_1: '10.3.0' })
    expect(diagnosis).toMatchObject({ status: 'ok', gpus: [{ target: 'gfx1031', runsAs: 'gfx1030' }] })
    expect(diagnosis.notChecked.join()).toContain('KFD node 1, which cannot be read')
  })

  test('is of no use without the device files', async () => {
    const without = async (name: string): Promise<string> =>
      (
        await onMachine(
          [gpu(100300)],
          {},
          Object.fromEntries(Object.entries(DEVICES).filter(([path]) => path !== name)),
        )
      ).headline
    expect(await without('dev/kfd')).toBe('There is no /dev/kfd, so ROCm sees no GPU.')
    expect(await without('dev/dri/renderD128')).toBe('There is no /dev/dri/renderD128, so ROCm sees no GPU.')
    expect(await without('dev/dri/renderD129')).toMatch(/^No fault/)
  })
})

describe('an APU beside a card', () => {
  const apu = gpu(100306, 128)

  test('is to be hidden, and not overridden', async () => {
    const nodes = [apu, gpu(110000, 129)]
    const diagnosis = await onMachine(nodes)
    expect(answersOf(diagnosis)).toEqual(['gfx1036 no', 'gfx1100 yes'])
    expect(diagnosis.firstStep).toBe('Hide gfx1036 from ROCm: set ROCR_VISIBLE_DEVICES=1, which leaves gfx1100.')
    expect(JSON.stringify(diagnosis)).not.toContain('HSA_OVERRIDE')
    expect((await onMachine(nodes, { ROCR_VISIBLE_DEVICES: '1' })).status).toBe('ok')
    expect(checksOf(await onMachine(nodes, { ROCR_VISIBLE_DEVICES: '' }))).toEqual(['fault gpus-hidden'])
  })

  test("is kept from the card's override", async () => {
    const nodes = [gpu(90012, 128), gpu(100301, 129)]
    expect((await onMachine(nodes)).firstStep).toMatch(/HSA_OVERRIDE_GFX_VERSION=10\.3\.0 .* ROCR_VISIBLE_DEVICES=1,/)
    const env = { HSA_OVERRIDE_GFX_VERSION: '10.3.0' }
    expect(await onMachine(nodes, env)).toMatchObject({
      status: 'problems',
      firstStep: expect.stringMatching(/^Hide gfx90c/),
    })
    expect((await onMachine(nodes, { ...env, ROCR_VISIBLE_DEVICES: '1' })).status).toBe('ok')
  })

  test("is found in rocminfo's output", async () => {
    const agent = (number: number, name: string, product: string, ...isas: string[]): string[] => [
      '*******                  ',
      `Agent ${number}                  `,
      '*******                  ',
      `  Name:                    ${name.padEnd(35)}`,
      `  Marketing Name:          ${product.padEnd(35)}`,
      '  ISA Info:                ',
      ...isas.flatMap((isa, at) => [
        `    ISA ${at + 1}`,
        `      Name:                    amdgcn-amd-amdhsa--${isa}     `,
      ]),
    ]
    const cpu = 'AMD Ryzen 9 7950X 16-Core Processor'
    const card = ['gfx1100', 'Radeon RX 7900 XTX', 'gfx1100', 'gfx11-generic'] as const
    const lines = [
      ...agent(1, cpu, cpu),
      ...agent(2, ...card),
      ...agent(3, ...card),
      ...agent(4, 'gfx1036', 'AMD Radeon Graphics', 'gfx1036'),
    ]
    const diagnosis = await ask({ roots, gpus: [`\ufeffROCk module is loaded\r\n${lines.join('\r\n')}`] })
    expect(diagnosis.headline).toBe(
      'librocrand.so.1 has no code for gfx1036 (AMD Radeon Graphics). There is code for gfx1100 (Radeon RX 7900 XTX) all the way down.',
    )
    expect(diagnosis.firstStep).toContain('ROCR_VISIBLE_DEVICES=0,1,')
  })

  test("is found in lspci's output, which does not tell the order", async () => {
    const lspci = text(
      '03:00.0 VGA compatible controller: Advanced Micro Devices, Inc. [AMD/ATI] Navi 31 [Radeon RX 7900 XT/7900 XTX/7900M] (rev c8)',
      '03:00.1 Audio device: Advanced Micro Devices, Inc. [AMD/ATI] Navi 31 HDMI/DP Audio',
      '12:00.0 VGA compatible controller: Advanced Micro Devices, Inc. [AMD/ATI] Raphael (rev c1)',
      '12:00.1 Audio device: Advanced Micro Devices, Inc. [AMD/ATI] Rembrandt Radeon High Definition Audio Controller',
    )
    const diagnosis = await ask({ roots, gpus: [lspci] })
    expect(answersOf(diagnosis)).toEqual(['gfx1100 yes', 'gfx1036 no'])
    expect(diagnosis.firstStep).toContain('ROCR_VISIBLE_DEVICES to the number of gfx1100')
  })
})

describe('an override', () => {
  const stepFor = async (name: string, files = rocmIn(LIB)): Promise<string | null> =>
    (await askOf(files, { gpus: [name] })).firstStep

  test("is advised only where the whole chain has a relative's code", async () => {
    expect(await stepFor('RX 6700 XT')).toMatch(/AMD does not support, set HSA_OVERRIDE_GFX_VERSION=10\.3\.0/)
    expect(await stepFor('gfx1010')).toBe('Get a build of librocrand.so.1 with code for gfx1010.')
    const lacking = hipLibrary({ soname: 'librocfft.so.0', targets: ['gfx1010'], exports: ['rocfft_setup'] })
    const adviceBeside = async (needed: string[]): Promise<string | undefined> => {
      const files = rocmIn(LIB, { 'libhipsparse.so.1': hipLibrary({ soname: 'libhipsparse.so.1', needed }) })
      return (await askOf(files, { gpus: ['gfx1031'] })).problems.at(-1)?.remedy
    }
    expect(await stepFor('gfx1031', rocmIn(LIB, { 'librocfft.so.0': lacking }))).not.toContain('HSA_OVERRIDE')
    expect(await adviceBeside(['librocsparse.so.1', 'librocrand.so.1'])).not.toContain('HSA_OVERRIDE')
    expect(await adviceBeside(['librocsparse.so.1'])).toContain('HSA_OVERRIDE')
  })

  test.each([
    ['gfx1031', '10.3.0', []],
    ['gfx1030', '10.3.0', []],
    ['gfx1102', '11.0.0', ['warning gfx-override']],
    ['gfx1010', '10.3.0', ['fault gfx-override']],
    ['gfx1030', 'gfx1030', ['fault gfx-override']],
    ['gfx1030', '10.3.1', ['gap target-gap']],
  ])('on %s of %s gives %j', async (name, HSA_OVERRIDE_GFX_VERSION, checks) => {
    expect(checksOf(await ask({ roots, gpus: [name], env: { HSA_OVERRIDE_GFX_VERSION } }))).toEqual(checks)
  })
})

test.each([
  ['gfx9999', 'gfx9999 is not a known GPU'],
  ['GeForce RTX 4090', 'names no known GPU'],
  ['', 'names no known GPU'],
  ['RDNA 3', 'could be any of gfx1100'],
  ['gfx11-generic', 'code for many GPUs'],
])('--gpu "%s" is refused', async (name, message) => {
  await expect(ask({ roots, gpus: [name] })).rejects.toThrow(message)
})

test.each([
  [undefined, [0, 1, 2]],
  ['2, 0', [2, 0]],
  ['1,1,0', [1]],
  ['0,7,1', [0]],
  ['gpu-00000000000000ff,-1', [1]],
  ['GPU-0', []],
])('ROCR_VISIBLE_DEVICES=%s leaves %j', (setting, visible) => {
  expect(visibleAmong(['0', '255', '4096'], setting)).toEqual(visible)
})
