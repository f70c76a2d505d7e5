import { afterAll, describe, expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { scratchSpace } from '@/test/fixtures/files'
import { gcc } from '@/test/fixtures/linked'
import { findings } from '@/test/support/facts'

const scratch = scratchSpace()
afterAll(scratch.remove)

const LOOP = 'void run(float *restrict a, float *b) { for (int i = 0; i < 256; i++) a[i] = a[i] * 3 + b[i]; }'
const NATIVE = ['-march=skylake-avx512', '-mprefer-vector-width=512']
const compiled = (flags: string[] = [], source = LOOP, more = {}) =>
  gcc({ 'a.c': source, ...more }, '-O3', '-shared', '-fPIC', ...flags)

async function flagged(files) {
  const { builds } = await scanPaths([scratch.folder(files, 'rocm')])
  return findings('cpu-baseline', builds).map(({ library, items }) => `${library} ${items}`)
}

describe.runIf(process.arch === 'x64')('on what gcc makes', () => {
  test.each([
    ['the baseline', [], LOOP, null],
    ['x86-64-v2', ['-march=x86-64-v2'], LOOP, null],
    ['AVX2', ['-march=haswell'], LOOP, 'AVX'],
    ['AVX-512', NATIVE, LOOP, 'AVX-512'],
    ['a note', ['-Wl,-z,x86-64-v3'], LOOP, 'x86-64-v3'],
    ['clones for each CPU', [], `__attribute__((target_clones("avx512f", "default"))) ${LOOP}`, null],
    [
      'constants that look like AVX',
      [],
      'long run(void) { return 0x10487cf162c057f8; } int more(void) { return 0xc057f8c5; }',
      null,
    ],
    ['a constant that looks like CPUID', NATIVE, `${LOOP} int more(void) { return 0xa20f; }`, 'AVX-512'],
  ])('%s', async (_, flags, source, needs) => {
    expect(await flagged({ 'lib/librocrand.so.1': compiled(flags, source) })).toEqual(
      needs ? [`librocrand.so.1 ${needs}`] : [],
    )
  })

  test('a variant needs a build for older CPUs beside it, and a host that chooses', async () => {
    const variant = { 'lib/libcpu-skylakex.so': compiled(NATIVE) }
    const both = { ...variant, 'lib/libcpu-x64.so': compiled() }
    const host = compiled([], '', { 'libcpu-skylakex.so': compiled(NATIVE) })
    expect(await flagged(both)).toEqual([])
    expect(await flagged(variant)).toEqual(['libcpu-skylakex.so AVX-512'])
    expect(await flagged({ ...both, 'lib/libhost.so.1': host })).toEqual(['libcpu-skylakex.so AVX-512'])
  })

  test('a plug-in is left to a host that tests the CPU', async () => {
    const opening = (condition: string) => ({
      'lib/rpp/libfast.so': compiled(NATIVE),
      'bin/rpp': gcc({ 'a.c': `#include <dlfcn.h>\nint main() { return ${condition} && dlopen("libfast.so", 2); }` }),
    })
    expect(await flagged(opening('__builtin_cpu_supports("avx512f")'))).toEqual([])
    expect(await flagged(opening('1'))).toEqual(['libfast.so AVX-512'])
  })

  test.each([
    [3, 1],
    [4, 0],
  ])('a conda package may depend on level %i', async (level, count) => {
    const [build] = (await scanPaths([scratch.folder({ 'lib/librocrand.so.1': compiled(NATIVE) })])).builds
    const manifest = { ...build.manifest, dependencies: [`_x86_64-microarch-level >=${level}`] }
    expect(findings('cpu-baseline', [{ ...build, format: 'conda', manifest }])).toHaveLength(count)
  })

  test('the loader chooses among glibc-hwcaps', async () => {
    const files = { 'lib/glibc-hwcaps/x86-64-v4/librocrand.so.1': compiled(NATIVE), 'lib/librocrand.so.1': compiled() }
    expect(await flagged(files)).toEqual([])
  })
})
