import { expect, test } from 'vitest'
import { doctorText } from '@/lib/output/doctor'
import { table } from '@/lib/output/terminal'
import { hipLibrary } from '@/test/fixtures/hip'
import { ask, askOf, checksOf, rocmIn, rocrand, scratch } from './support'

const SITE = 'lib/python3.12/site-packages'
const runtimeIn = (folder: string) => rocmIn(folder, { 'librocrand.so.1': null, 'libhiprand.so.1': null })
const plugIn = (soname: string, target: string, more = {}) =>
  hipLibrary({ soname, targets: [target], needed: ['libamdhip64.so.6'], codeObjectVersion: 5, ...more })
const torch = plugIn('libtorch_hip.so', 'gfx1100', { runpath: '$ORIGIN' })
const venv = { 'pyvenv.cfg': '', ...runtimeIn(`${SITE}/torch/lib`), [`${SITE}/torch/lib/libtorch_hip.so`]: torch }
const extension = plugIn('_C.so', 'gfx1030')

test('a venv whose libtorch_hip.so lacks the GPU fails, whether it is named, active or inside a folder', async () => {
  const folder = scratch.folder(Object.fromEntries(Object.entries(venv).map(([path, file]) => [`.venv/${path}`, file])))
  for (const where of [
    { roots: [`${folder}/.venv`] },
    { env: { VIRTUAL_ENV: `${folder}/.venv` } },
    { roots: [folder] },
  ]) {
    expect((await ask({ ...where, gpus: ['gfx1030'] })).headline).toBe(
      'libtorch_hip.so has no code for gfx1030 (RDNA 2).',
    )
    expect(await ask({ ...where, gpus: ['gfx1100'] })).toMatchObject({
      headline: expect.stringContaining('1 binary that uses them. There is code for gfx1100'),
      problems: [],
      binaries: [{ name: 'libtorch_hip.so', targets: ['gfx1100'] }],
    })
  }
})

test('each of two extensions of one name counts', async () => {
  for (const [a, b] of [
    ['a', 'b'],
    ['b', 'a'],
  ]) {
    const files = { ...venv, [`${SITE}/${a}/_C.so`]: extension, [`${SITE}/${b}/_C.so`]: plugIn('_C.so', 'gfx1100') }
    const { problems, binaries } = await askOf(files, { gpus: ['gfx1100'] })
    expect(problems).toMatchObject([{ check: 'target-gap', details: ['_C.so has code for gfx1030.'] }])
    expect(binaries).toHaveLength(3)
  }
})

test('a binary that only opens ROCm is followed there, and may do without it', async () => {
  const opener = (name: string, runpath: string) =>
    hipLibrary({
      soname: 'driver.so',
      hostSource: `extern "C" { extern const char name[] = "\\0${name}"; }`,
      imports: ['dlopen'],
      needed: ['libcuda.so.1'],
      runpath,
    })
  const own = { [`${SITE}/x/driver.so`]: opener('librocrand.so.1', '$ORIGIN/own'), ...rocmIn(`${SITE}/x/own`) }
  const found = await askOf({ ...venv, ...own }, { gpus: ['gfx1100'] })
  expect(found).toMatchObject({ status: 'ok', binaries: [{}, { name: 'driver.so' }] })
  expect(found.libraries.map(({ path }) => path)).toContainEqual(expect.stringContaining('x/own/librocrand.so.1'))

  const folder = scratch.folder({ ...venv, [`${SITE}/x/driver.so`]: opener('libamdhip64.so.5', '$ORIGIN') })
  expect(await ask({ roots: [folder], gpus: ['gfx1100'] })).toMatchObject({
    status: 'ok',
    notChecked: expect.arrayContaining([expect.stringContaining('Whether driver.so needs libamdhip64.so.5')]),
  })
  expect((await ask({ roots: [folder], app: `${folder}/${SITE}/x/driver.so` })).headline).toContain('libamdhip64.so.5')
})

test("a wheel's local version tells the release of the HIP that it bundles", async () => {
  const hip = runtimeIn('')['/libamdhip64.so.6.4.1']!
  const checksWith = async (version: string) =>
    checksOf(
      await askOf(
        {
          ...rocmIn(`${SITE}/torch/lib`, {
            'librocrand.so.1': null,
            'libhiprand.so.1': null,
            'libamdhip64.so.6.4.1': null,
          }),
          [`${SITE}/torch/lib/libamdhip64.so.6`]: hip,
          [`${SITE}/torch/lib/libtorch_hip.so`]: plugIn('libtorch_hip.so', 'gfx11-generic', {
            runpath: '$ORIGIN',
            codeObjectVersion: 6,
          }),
          [`${SITE}/torch-2.dist-info/RECORD`]: 'torch/lib/libamdhip64.so.6,sha256=abc,12\r\n',
          [`${SITE}/torch-2.dist-info/METADATA`]: `Name: torch\nVersion: ${version}\n`,
        },
        { gpus: ['gfx1100'] },
      ),
    )
  expect(await checksWith('2.5.1+rocm6.2')).toContain('fault code-object-unsupported')
  expect(await checksWith('2.8.0+rocm6.4')).toEqual([])
})

test('a cut library fails if its name speaks of ROCm, and is listed otherwise', async () => {
  const cut = (name: string) => askOf({ ...venv, [`${SITE}/x/${name}`]: torch.subarray(0, 900) }, { gpus: ['gfx1100'] })
  expect(checksOf(await cut('libc10_hip.so'))).toEqual(['fault file-damaged'])
  expect(await cut('libz.so')).toMatchObject({
    status: 'ok',
    notChecked: expect.arrayContaining([expect.stringContaining('libz.so')]),
  })
})

test("an application's ROCm is found by an inherited RPATH, and else left to its launcher", async () => {
  const front = hipLibrary({
    soname: 'libfront.so',
    needed: ['_C.so'],
    runpath: '$ORIGIN/back:$ORIGIN/rocm',
    linkFlags: ['--disable-new-dtags'],
  })
  const files = { ...runtimeIn('x/rocm'), 'x/back/_C.so': extension }
  const checks = async (held, gpu) => checksOf(await askOf(held, { gpus: [gpu] }))
  expect(await checks({ ...files, 'x/libfront.so': front }, 'gfx1030')).toEqual([])
  expect(await checks({ ...files, 'x/libfront.so': front }, 'gfx1100')).toEqual(['gap target-gap'])
  expect(await checks(files, 'gfx1030')).toEqual(['warning needs-launcher'])
})

test('of plug-ins for one GPU each, only the one for this GPU counts', async () => {
  const files = { ...runtimeIn('lib'), 'k/gfx1030/_C.so': extension, 'k/gfx1100/_C.so': plugIn('_C.so', 'gfx1100') }
  const statuses = ['gfx1030', 'gfx1100', 'gfx906'].map(async (gpu) => (await askOf(files, { gpus: [gpu] })).status)
  expect(await Promise.all(statuses)).toEqual(['ok', 'ok', 'problems'])
})

test('a folder that counts on another ROCm says to name it', async () => {
  const folder = scratch.folder({ [`${SITE}/a/_C.so`]: extension })
  expect((await ask({ roots: [folder] })).firstStep).toContain('name the folder that holds ROCm as well')
  expect((await ask({ roots: [folder, scratch.folder(rocmIn('lib'))], gpus: ['gfx1030'] })).status).toBe('ok')
})

test("the first advice is to unset an LD_LIBRARY_PATH that shadows a wheel's library", async () => {
  const VIRTUAL_ENV = scratch.folder(venv)
  const under = (LD_LIBRARY_PATH: string, gpu = 'gfx1100') =>
    ask({ env: { VIRTUAL_ENV, LD_LIBRARY_PATH }, gpus: [gpu] })
  const other = `${scratch.folder(rocmIn('lib'))}/lib`
  const broken = scratch.folder({ 'libamdhip64.so.6': rocrand.subarray(0, 900) })
  for (const diagnosis of [await under(other), await under(other, 'gfx1030'), await under(broken)])
    expect(diagnosis.firstStep).toMatch(/^Unset LD_LIBRARY_PATH/)
  for (const harmless of [`${VIRTUAL_ENV}/${SITE}/torch/lib`, scratch.folder({ 'librocrand.so.1': rocrand })])
    expect((await under(harmless)).problems).toEqual([])
})

test('says which variables a named root makes it ignore', async () => {
  const root = scratch.folder(venv)
  const diagnosis = await ask({
    roots: [root],
    env: { LD_LIBRARY_PATH: '/opt/rocm/lib', VIRTUAL_ENV: root, ROCM_PATH: '' },
  })
  expect(diagnosis.ignored).toEqual(['LD_LIBRARY_PATH'])
  expect(doctorText(diagnosis, '1', table)[2]).toContain('Ignored, because a root was named: LD_LIBRARY_PATH.')
  expect((await ask({ env: { LD_LIBRARY_PATH: root } })).ignored).toEqual([])
})
