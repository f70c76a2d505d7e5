import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { corpusPath } from '@/test/support/corpus'
import { names, readPath, readText, scratch, text } from '@/test/support/text-inputs'
import { processorOf } from '@/lib/rocm/targets'

const readBuild = async (path: string) => (await readPath(path)).builds[0]!
const solus = (day: string, name: string) => readBuild(corpusPath('solus', day, 'packages', name[0]!, name))
const OPENCL_PATCH = corpusPath('diffs/solus-rocm-opencl-5.1.0.diff')
const ROCFFT_DIFF = corpusPath('diffs/opensuse-rocfft-6.4.2-rebuild.diff')

describe('Solus', () => {
  test('of all six days, only these reports are stale', async () => {
    const stale: string[] = []
    for (const path of readdirSync(corpusPath('solus'), { recursive: true, encoding: 'utf8' })) {
      if (!path.endsWith('/package.yml')) continue
      const { name, defects } = await readBuild(corpusPath('solus', path, '..'))
      stale.push(...defects.map((defect) => `${path.slice(0, 10)} ${name} ${defect.path}`))
    }
    expect(stale.sort()).toEqual([
      '2024-01-03 rocblas abi_symbols.gz',
      '2024-01-03 rocmlir abi_libs',
      '2024-04-07 composable-kernel abi_libs',
      '2024-04-07 rocmlir abi_libs',
    ])
  })

  test('rocblas loses gfx1012, and has gfx1010 kernels without Tensile data', async () => {
    const before = await solus('2024-01-03', 'rocblas')
    const after = await solus('2024-04-07', 'rocblas')
    const { targets, files } = after.sideCode[0]!
    const kept = targets.map(({ target }) => processorOf(target))
    const withData = files.flatMap((file) => (file.kind === 'tensile-data' ? file.targets : []))
    expect(before.binaries).toMatchObject([{ soname: 'librocblas.so.4', knows: { exports: false } }])
    expect(before.sideCode[0]!.targets.filter(({ target }) => !kept.includes(processorOf(target)))).toMatchObject([
      { target: 'gfx1012' },
    ])
    expect(targets.filter(({ target }) => !withData.includes(target))).toMatchObject([
      { target: 'gfx1010', kernels: { count: 1584 } },
    ])
  })

  test("hipmagma needs old sonames, of which rocm-clr's symlink gives one", async () => {
    expect((await solus('2024-04-07', 'hipmagma')).binaries[0]!.needed).toEqual(
      expect.arrayContaining(['libhipblas.so.0', 'libhipsparse.so.0', 'libamdhip64.so.5']),
    )
    const { links, manifest } = await solus('2024-04-07', 'rocm-clr')
    expect(links).toContainEqual({ name: 'libamdhip64.so.5', library: 'usr/lib64/libamdhip64.so.6' })
    expect(manifest.subpackages).toEqual(['rocm-clr', 'rocm-hip', 'rocm-opencl'])
  })

  test('ocl-icd has a library of each architecture', async () => {
    const { binaries: libraries } = await readBuild(corpusPath('solus/ocl-icd-32bit'))
    expect(libraries).toMatchObject([
      { architecture: 'x86_64' },
      { architecture: 'i386', needed: ['ld-linux.so.2', 'libc.so.6'] },
    ])
  })

  test('the review patch adds rocm-opencl', async () => {
    const { name, version, binaries: libraries } = await readBuild(OPENCL_PATCH)
    expect([name, version]).toEqual(['rocm-opencl', '5.1.0-1'])
    expect(libraries.map(({ exports }) => exports.count)).toEqual([119, 2, 1198])
    expect(libraries[0]!.imports.count).toBe(404)
    expect(libraries[0]!.imports.items().filter(({ from }) => from === 'UNKNOWN')).toHaveLength(6)
  })
})

test("OpenCL's export list has five entry points that the patch's library lacks", async () => {
  const { entries } = (await readPath(corpusPath('exports/opencl-stdcall.def'))).exportLists[0]!
  const exported = names((await readBuild(OPENCL_PATCH)).binaries[0]!.exports)
  expect(entries).toHaveLength(111)
  expect(entries.map(({ pattern }) => pattern).filter((name) => !exported.includes(name))).toEqual([
    'clSetProgramReleaseCallback',
    'clSetProgramSpecializationConstant',
    'clCreateBufferWithProperties',
    'clCreateImageWithProperties',
    'clSetContextDestructorCallback',
  ])
})

describe("rocFFT's rebuild", () => {
  const orderOnly = { difference: 'order-only', causes: ['symbol-order'], added: [], removed: [] }

  test('differs in order only, on each of 21 targets', async () => {
    expect((await readPath(ROCFFT_DIFF)).rebuilds).toMatchObject([
      { library: 'librocfft.so.0.1', partial: false, host: null, targets: Array(21).fill(orderOnly) },
    ])
  })

  test('is partial as a build log holds it', async () => {
    const lines = [...readFileSync(ROCFFT_DIFF, 'utf8').split('\n').slice(0, 200), 'the build is done']
    expect((await readText('_log', text(...lines.map((line) => `[   49s] ${line}`)))).rebuilds).toMatchObject([
      { partial: true, targets: [{ id: 'gfx1010', ...orderOnly }] },
    ])
  })
})

test("the symbols files of Debian's packages give each symbol that they list", async () => {
  let checked = 0
  for (const deb of readdirSync(corpusPath('debian'), { recursive: true, encoding: 'utf8' })) {
    if (!deb.endsWith('.deb')) continue
    const folder = scratch.folder({})
    execFileSync('dpkg-deb', ['--control', corpusPath('debian', deb), folder])
    if (!readdirSync(folder).includes('symbols')) continue
    const { name, version, binaries: libraries } = await readBuild(join(folder, 'symbols'))
    const listed = readFileSync(join(folder, 'symbols'), 'utf8').match(/(?<=^ )(?!(\S+)@\1 )\S+/gm)!
    const read = libraries.flatMap(({ exports }) =>
      exports.items().map((each) => `${each.name}@${each.version ?? 'Base'}`),
    )
    expect(deb).toContain(`/${name}_${version}_`)
    expect(read.sort()).toEqual(listed.sort())
    checked++
  }
  expect(checked).toBe(29)
})
