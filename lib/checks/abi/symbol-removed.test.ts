import { describe, expect, test } from 'vitest'
import { BLAS, rand, randUser, remedies } from '@/test/support/checks'
import { build, code, findings, library, release, reportedLibrary } from '@/test/support/facts'

const WEAK = { name: '_ZN7rocrand6detail4sizeIfEEmv', binding: 'weak' }
const removed = (after, before) => findings('symbol-removed', after, before)

test('blocks on a C symbol, and names its importer', () => {
  expect(removed([rand('keep'), randUser('gone')], [rand('keep', 'gone')])).toMatchObject([
    {
      id: 'symbol-removed:rocrand:x86_64:librocrand',
      severity: 'blocker',
      symbols: ['gone'],
      importers: [{ package: 'hiprand', file: 'libhiprand.so.1', symbols: ['gone'] }],
    },
  ])
})

test('is silent after a soname bump', () => {
  expect(removed([library('librocrand.so.2')], [rand('gone')])).toEqual([])
})

test('keys on the version, but gaining a default one is no removal', () => {
  expect(removed([rand('f@V2')], [rand('f@V1')])).toMatchObject([
    { symbols: ['f@V1'], details: ['Changed version: f@V1 is now f@V2'] },
  ])
  expect(removed([rand('f')], [rand('f@V1')])).toMatchObject([{ symbols: ['f@V1'] }])
  expect(removed([rand({ name: 'f', version: 'V1', isDefault: false })], [rand('f')])).toMatchObject([
    { symbols: ['f'] },
  ])
  expect(removed([rand('f@V1')], [rand('f')])).toEqual([])
})

test('only warns of a C++ symbol unless it is versioned, imported or public', () => {
  const name = '_ZN7rocrand4initEi'
  const severity = (after, before = [rand(name)]) => removed(after, before)[0].severity
  expect(severity([rand()])).toBe('warning')
  expect(severity([rand()], [rand(`${name}@V1`)])).toBe('blocker')
  expect(severity([rand(), randUser(name)])).toBe('blocker')
  expect(severity(release([rand()], { public: ['rocrand::*'] }))).toBe('blocker')
})

test('pairs a changed signature', () => {
  const [finding] = removed([rand('_ZN7rocrand4initEl')], [rand('_ZN7rocrand4initEi')])
  expect(finding.details).toEqual(['Changed signature: _ZN7rocrand4initEi is now _ZN7rocrand4initEl'])
})

test.each([
  WEAK,
  '__hip_cuid_1f',
  '__hip_fatbin_2e',
  '_init',
  '__bss_start',
  'MIOPEN_KERNEL_X_SIZE',
  '_Z20__device_stub__scalePf',
])('passes over the noise %j', (symbol) => {
  expect(removed([rand()], [rand(symbol)])).toEqual([])
})

test('passes over a kernel handle and a private symbol, but not another data object', () => {
  const object = (name) => ({ name, type: 'object', size: 8 })
  const before = library('librocrand.so.1', {
    exports: [object('scale'), object('table'), 'internal_x'],
    targets: [code('gfx900', ['scale'])],
  })
  expect(removed(release([rand()], { private: ['internal_*'] }), [before])).toMatchObject([{ symbols: ['table'] }])
})

test('blocks on noise that another package imports, unless something else on its chain provides it', () => {
  expect(removed([rand(), randUser(WEAK.name)], [rand(WEAK)])).toMatchObject([
    { severity: 'blocker', symbols: [WEAK.name] },
  ])
  const both = library('libhiprand.so.1', { needed: ['librocrand.so.1', 'librocfft.so.0'], imports: [WEAK.name] })
  expect(removed([rand(), both, library('librocfft.so.0', { exports: [WEAK] })], [rand(WEAK)])).toEqual([])
})

test('compares a report with a binary only on what both know', () => {
  const binary = rand('f@V1', { name: 'weak_c', binding: 'weak' }, 'gone')
  const report = reportedLibrary('librocrand.so.1', ['f', 'rocrand_5.0'])
  expect(removed([report], [binary])).toMatchObject([{ symbols: ['gone'] }])
  expect(removed([binary], [report])).toEqual([])
})

test('matches C++ source text from a symbols file with mangled names', () => {
  const listed = (name) => ({ name, demangled: true, binding: null })
  const file = build('rocrand', [rand(listed('rocrand::init(int)'), listed('rocrand::gone()'))], {
    evidence: 'reported',
  })
  expect(removed([rand('_ZN7rocrand4initEi')], [file])).toMatchObject([{ symbols: ['rocrand::gone()'] }])
})

test('compares builds of two scanners, and of two versions of a kind of fact', () => {
  const older = (...exports) => [build('rocrand', [rand(...exports)], { scanner: 1, versions: { exports: 0 } })]
  expect(removed([rand()], older('gone'))).toMatchObject([{ severity: 'blocker', symbols: ['gone'] }])
  expect(removed([rand('kept')], older('kept'))).toEqual([])
})

describe('as the loader looks symbols up', () => {
  const removed = (after, ...before) => findings('symbol-removed', after, [library(BLAS, { exports: before })])

  test('spares a symbol that moved to a library which the old one needs', () => {
    const core = library('librocblas-core.so.1', { exports: ['run'] })
    expect(removed([library(BLAS, { needed: [core.soname!] }), core], 'run')).toEqual([])
    expect(removed([library(BLAS), core], 'run')).toMatchObject([{ symbols: ['run'] }])
  })

  test('spares a moved symbol with a version only while the old library defines that version', () => {
    const core = library('librocblas-core.so.1', { exports: ['run@V1'], symbolVersions: ['V1'] })
    const keeping = (symbolVersions) => [library(BLAS, { needed: [core.soname!], symbolVersions }), core]
    expect(removed(keeping(['V1']), 'run@V1')).toEqual([])
    expect(removed(keeping(['V2']), 'run@V1')).toMatchObject([{ symbols: ['run@V1'] }])
  })

  test('spares a symbol that is hidden in the first version, and in no later one', () => {
    const hidden = (version) =>
      library(BLAS, { exports: [{ name: 'run', version, isDefault: false }], symbolVersions: ['V1', 'V2'] })
    expect(removed([hidden('V1')], 'run')).toEqual([])
    expect(removed([hidden('V2')], 'run')).toMatchObject([{ symbols: ['run'] }])
  })
})

test('gives the remedy that fits each cause', () => {
  expect(remedies(removed([rand()], [rand('gone')]), removed([rand()], [rand('_ZN7rocrand4initEi')]))).toEqual({
    public: 'Restore the symbol, or give librocrand.so.1 a new soname.',
    internal: 'List the symbol under `private` in the policy.',
  })
})
