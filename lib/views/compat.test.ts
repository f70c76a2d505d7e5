import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { parsePackages } from '@/ingest/sources/apt/parse'
import { tar } from '@/test/fixtures/archives'
import { debPackage } from '@/test/fixtures/deb'
import { scratchSpace } from '@/test/fixtures/files'
import { ociLayout } from '@/test/fixtures/images'
import { gcc } from '@/test/fixtures/linked'
import { library, release } from '@/test/support/facts'
import { seeded } from '@/test/support/random-packages'
import { pulled, related } from '@/test/support/related'
import { compatMarkdown } from '../output/compat'
import { mergedInputs } from '../release/inputs'
import { stackOf } from '../release/stack'
import { compatIn } from './compat'

const scratch = scratchSpace()
afterAll(scratch.remove)

const tableOn = (facts, inputs) =>
  compatIn(
    [{ distro: 'd', release: 'r', stack: stackOf(facts) }],
    Array.isArray(inputs) ? mergedInputs([{ builds: inputs }]) : inputs,
  )
const on = (facts, inputs) => tableOn(facts, inputs).releases[0]!
const answerFor = (row, gpu) => row.gpus.find(({ processor }) => processor === gpu).answer

/** A library that asks for `soname@version`s. */
function lib(name, asked: string[] = [], more = {}) {
  const versions = asked.map((each) => each.split('@')).flatMap(([from, name]) => (name ? { from, name, weak: false } : []))
  const demands = { flaws: [], pageBytes: 4096, keepsAlignment: true, versions, interpreter: null, forbidsDlopen: false, staticTls: null, hasTextRelocations: false, statedCpuLevel: 1 }
  return library(name, { needed: [...new Set(asked.map((each) => each.split('@')[0]!))], demands, ...more })
} // prettier-ignore
const deb = (title, binaries, depends: string[] = []) => related(title, { binaries, depends })
const wheel = (...binaries) => related('myapp 1.0', { format: 'wheel', binaries })
const needing = (...asked) => [wheel(lib('libapp.so', asked, { path: 'myapp/libapp.so' }))]
const FFT = deb('librocfft0', [lib('librocfft.so.0', ['libc.so.6@GLIBC_2.34', 'libstdc++.so.6@GLIBCXX_3.4.29'])])

async function indexOf(...titles: string[]) {
  const stanzas = titles.map((title) => title.replace(/(.*) (.*)/, 'Package: $1\nVersion: $2\nArchitecture: amd64\n\n'))
  const parse = (wants) => parsePackages(Readable.from([Buffer.from(stanzas.join(''))]), wants)
  return { indexes: (await pulled(parse, { format: 'deb' }, [])).indexes }
}
const BOOKWORM = await indexOf('libc6 2.36-9+deb12u13', 'libstdc++6 12.2.0-14', 'libgcc-s1 12.2.0-14', 'libfoo1 1')

test.each([
  ['libc.so.6@GLIBC_2.36', 'yes', 'unknown'],
  ['libc.so.6@GLIBC_2.4', 'yes', 'yes'],
  ['libc.so.6@GLIBC_2.34', 'yes', 'yes'],
  ['libm.so.6@GLIBC_2.38', 'no', 'unknown'],
  ['libc.so.6@GLIBC_ABI_DT_RELR', 'yes', 'unknown'],
  ['libc.so.6@GLIBC_ABI_GNU2_TLS', 'unknown', 'unknown'],
  ['libstdc++.so.6@GLIBCXX_3.4.29', 'yes', 'yes'],
  ['libstdc++.so.6@GLIBCXX_3.4.30', 'yes', 'unknown'],
  ['libstdc++.so.6@GLIBCXX_3.4.32', 'no', 'unknown'],
  ['libstdc++.so.6@GLIBCXX_3.4.99', 'no', 'unknown'],
  ['libstdc++.so.6@CXXABI_1.3.15', 'no', 'unknown'],
  ['libgcc_s.so.1@GCC_7.0.0', 'yes', 'yes'],
  ['libgcc_s.so.1@GCC_14.0.0', 'no', 'unknown'],
])('%s: %s by an index, and %s by what the release needs itself', (asked, byIndex, byFloor) => {
  expect(on(release([FFT], {}, BOOKWORM), needing(asked)).loads).toBe(byIndex)
  expect(on(release([FFT]), needing(asked)).loads).toBe(byFloor)
})

test("a policy outranks the release's libc6, and that outranks its index", () => {
  const input = needing('libc.so.6@GLIBC_2.38')
  const builds = [FFT, related('libc6 2.41-12')]
  expect(on(release(builds, {}, BOOKWORM), input)).toMatchObject({
    loads: 'yes',
    system: { glibc: { basis: 'package' } },
  })
  expect(on(release(builds, { system: { glibc: '2.35' } }, BOOKWORM), input).reasons).toEqual([
    "libapp.so cannot load: it needs GLIBC_2.38, and the release's glibc is 2.35.",
  ])
})

test("a package's library from outside ROCm is given, unless the distro has no such package", () => {
  const facts = release([FFT], {}, BOOKWORM)
  const app = (soname, holder) => [deb('app', [lib('libapp.so.1', [soname, 'librocfft.so.0'])], [holder])]
  expect(on(facts, app('libfoo.so.1', 'libfoo1t64'))).toMatchObject({ loads: 'yes', assumed: ['libfoo.so.1'] })
  expect(on(facts, app('libfoo.so.2', 'libfoo2 (>= 2)')).reasons[0]).toMatch(/has no package libfoo2\.$/)
})

test("a library from outside ROCm is in doubt where the release's own packages use another version of it", () => {
  const facts = release([deb('libamd-comgr3', [lib('libamd_comgr.so.3', ['libLLVM.so.21.1'])])])
  const loads = (soname) => on(facts, needing(soname)).loads
  expect(['libLLVM-17.so.1', 'libLLVM.so.21.1', 'libfftw3.so.3'].map(loads)).toEqual(['unknown', 'yes', 'yes'])
})

test('a plug-in with an executable stack stops loading at glibc 2.41', () => {
  const input = [wheel(lib('_C.so', [], { path: 'myapp/_C.so', execStack: true }))]
  expect(['2.40', '2.41'].map((glibc) => on(release([FFT], { system: { glibc } }), input).loads)).toEqual(['yes', 'no'])
})

test('another architecture, and an input that was not read, are never a yes', () => {
  expect(on(release([FFT]), [wheel(lib('liba.so', [], { architecture: 'aarch64' }))]).reasons[0]).toMatch(
    /built for aarch64/,
  )
  const unreadable = [{ name: 'b', file: 'b.so', cause: 'it is cut short' }]
  const row = on(release([FFT]), mergedInputs([{ builds: needing('librocfft.so.0'), unreadable }]))
  expect([row.loads, ...row.gpus.map(({ answer }) => answer)]).not.toContain('yes')
  expect(() => on(release([FFT]), [related('empty')])).toThrow('no library or program')
})

const rand = (targets, more = {}) => lib('librocrand.so.1', [], { targets, ...more })
const RAND = release([deb('librocrand1', [rand(['gfx1030', 'gfx90a'])])])
const app = (targets, name = 'libapp.so', needed = 'librocrand.so.1') =>
  lib(name, [needed], { path: `myapp/${name}`, targets, runpath: ['$ORIGIN'] })
const GPUS = ['gfx90a', 'gfx1030', 'gfx1100']
const answersOf = (row) => GPUS.map((gpu) => answerFor(row, gpu))

test("code must be there all the way down, in the bundled library and not in the release's", () => {
  const own = app(['gfx1030', 'gfx1100'])
  expect(answersOf(on(RAND, [wheel(own)]))).toEqual(['no', 'yes', 'no'])
  const bundled = rand(['gfx90a', 'gfx1100'], { path: 'myapp/librocrand.so.1' })
  expect(answersOf(on(RAND, [wheel(own, bundled)]))).toEqual(['no', 'no', 'yes'])
})

test('of the variants of a plug-in, those that load answer for the GPUs', () => {
  const row = on(RAND, [
    wheel(app(['gfx1030'], 'libops_rocm6.so'), app(['gfx90a'], 'libops_rocm7.so', 'librocrand.so.2')),
  ])
  expect([row.loads, ...answersOf(row)]).toEqual(['partly', 'no', 'yes', 'no'])
  expect(on(RAND, [wheel(app(['gfx1030']), app([], 'libother.so', 'librocrand.so.2'))]).loads).toBe('no')
})

test('Markdown groups the GPUs, and keeps names as text', () => {
  const input = { ...wheel(app(['gfx1030', 'gfx90a'])), name: 'a|<b>' }
  expect(compatMarkdown(tableOn(RAND, [input])).split('\n')).toEqual([
    '| a\\|\\<b\\> 1.0 | d r |',
    '| --- | :-: |',
    '| Loads | ✅ yes |',
    '| gfx90a, gfx1030 | ✅ yes |',
    expect.stringMatching(/^\| Other GPUs/),
  ])
})

const shared = (soname, files, ...flags) =>
  gcc(files, '-shared', '-fPIC', '-nostdlib', `-Wl,-soname,${soname}`, ...flags)
/** GCC 11, 12 and 13 each add one version. */
function cxx(gccVersion) {
  const steps = [29, 30, 31].slice(0, gccVersion - 10)
  const source = steps.map((step) => `void cxx${step}(void) {}`).join('\n')
  const script = steps.map((step) => `GLIBCXX_3.4.${step} { cxx${step}; };`).join('\n')
  return shared('libstdc++.so.6', { 'a.c': source, map: script }, '-Wl,--version-script=map')
}
const calling = (name, ...called) =>
  `${called.map((each) => `void ${each}(void);`).join('')} int ${name}(int n) { if (n > 9) { ${called.map((each) => `${each}();`).join('')} } return 0; }`
const fft = ({ soname, hasPlan, step }) =>
  shared(`librocfft.so.${soname}`, {
    'a.c': calling('rocfft_setup', `cxx${step}`) + (hasPlan ? 'void rocfft_plan(void) {}' : ''),
    'c.so': cxx(13),
  })
const program = ({ soname, hasPlan, step }, ...flags) =>
  gcc(
    {
      'a.c': calling('main', hasPlan ? 'rocfft_plan' : 'rocfft_setup', `cxx${step}`),
      'f.so': fft({ soname, hasPlan: true, step: 29 }),
      'c.so': cxx(13),
    },
    ...flags,
  )

test('a whole image takes nothing from the release', async () => {
  const parts = { soname: 0, hasPlan: true, step: 29 }
  const base = {
    'usr/lib/libc.so.6': shared('libc.so.6', { 'a.c': 'int c;' }),
    'usr/lib/libstdc++.so.6': cxx(11),
    'usr/bin/app': program(parts),
  }
  const loads = async (files) =>
    on(release([FFT]), await scanPaths([scratch.folder(ociLayout({ layers: [tar(files)] }))]))
  expect(await loads({ ...base, 'usr/lib/librocfft.so.0': fft(parts) })).toMatchObject({ loads: 'yes', system: null })
  expect((await loads(base)).reasons[0]).toMatch(/^app cannot load: it needs librocfft\.so\.0/)
})

test.skipIf(process.arch !== 'x64')(
  'a bundle loads on a release exactly when ld.so loads it',
  async () => {
    const parts = fc.record({
      soname: fc.constantFrom(0, 0, 0, 1),
      hasPlan: fc.boolean(),
      step: fc.constantFrom(29, 29, 30, 31),
    })
    const version = fc.constantFrom(11, 12, 13)
    const setting = fc.record({
      app: parts,
      ofRelease: parts,
      gccOfRelease: version,
      isStatedByPolicy: fc.boolean(),
      bundledFft: fc.option(parts, { freq: 2 }),
      bundledGcc: fc.option(version, { freq: 2 }),
      hasRpath: fc.boolean(),
    })
    const outcomes = new Set()
    const property = fc.asyncProperty(
      setting,
      async ({ app, ofRelease, gccOfRelease, bundledFft, bundledGcc, ...how }) => {
        const rocm = { [`usr/lib/librocfft.so.${ofRelease.soname}`]: fft(ofRelease) }
        const system = { 'usr/lib/libstdc++.so.6': cxx(gccOfRelease) }
        const bundle = scratch.folder({
          'bin/app': program(app, ...(how.hasRpath ? ['-Wl,--disable-new-dtags,-rpath,$ORIGIN/../lib'] : [])),
          ...(bundledFft?.soname === app.soname && { [`lib/librocfft.so.${app.soname}`]: fft(bundledFft) }),
          ...(bundledGcc && { 'lib/libstdc++.so.6': cxx(bundledGcc) }),
        })
        const folders = [
          ...(how.hasRpath ? [] : [join(bundle, 'lib')]),
          join(scratch.folder({ ...rocm, ...system }), 'usr/lib'),
        ]
        const run = spawnSync(join(bundle, 'bin/app'), {
          env: { LD_BIND_NOW: '1', LD_LIBRARY_PATH: folders.join(':') },
        })

        const packages = scratch.folder({
          'a.deb': debPackage({ name: 'librocfft', version: '6.4', files: rocm }),
          ...(!how.isStatedByPolicy && {
            'b.deb': debPackage({ name: 'libstdc++6', version: `${gccOfRelease}.1`, files: system }),
          }),
        })
        const policy = { system: { glibc: '2.99', ...(how.isStatedByPolicy && { 'libstdc++': `${gccOfRelease}.1` }) } }
        const { loads, reasons } = on(release((await scanPaths([packages])).builds, policy), await scanPaths([bundle]))
        outcomes.add(loads)
        expect(loads, `${run.stderr} ${reasons}`).toBe(run.status === 0 ? 'yes' : 'no')
      },
    )
    await fc.assert(property, seeded(25))
    expect([...outcomes].sort()).toEqual(['no', 'yes'])
  },
  600_000,
)
