import { expect, test } from 'vitest'
import { supportIn } from '@/lib/views/support'
import { build, code, findings, library, release, reportedLibrary, tensile } from '@/test/support/facts'
import { packed } from '@/test/support/installed'
import { stackOf } from './stack'

const COMPILES = ['hiprtcCompileProgram', '__hipRegisterFatBinary']
const BOTH = ['gfx1010', 'gfx1011']

const compiling = (targets, { soname = 'librocfft.so.0', imports = COMPILES, kernels = [] } = {}) =>
  library(soname, { imports, targets: targets.map((target) => code(target, kernels)) })

const lost = (options) => findings('target-lost', [compiling(['gfx1010'], options)], [compiling(BOTH, options)])
const states = (facts) => supportIn(stackOf(facts), 'gfx1011').libraries.map(({ state }) => state)

test('a lost target is a warning that says what it costs', () => {
  expect(lost({})).toMatchObject([
    { severity: 'warning', targets: ['gfx1011'], message: expect.stringContaining('only its default callbacks') },
  ])
  expect(lost({ soname: 'libother.so.1' })).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('only the device functions') },
  ])
})

test.each([
  ['holds kernels', { kernels: ['transpose'] }],
  ['registers kernels that were not read', { imports: [...COMPILES, '__hipRegisterFunction'] }],
  ['does not compile, whatever its name', { imports: [] }],
])('a library that %s still blocks', (_, options) => {
  expect(lost(options)).toMatchObject([{ severity: 'blocker' }])
  expect(states(release([compiling(['gfx1010'], options)]))).toEqual(['missing'])
})

test('lost side files still block', () => {
  const blas = (sideCode) => [build('rocblas', [compiling([], { soname: 'librocblas.so.4' })], { sideCode })]
  expect(findings('target-lost', blas([]), blas([tensile(BOTH)]))).toMatchObject([{ severity: 'blocker' }])
})

test.each([
  [[], 'warning'],
  [['transpose'], 'blocker'],
])('kpacks out of its reach that hold the kernels %j are a %s', async (kernels, severity) => {
  const host = library('librocfft.so.0', {
    imports: COMPILES,
    kpack: { kernelName: 'fft', searchPaths: ['fft.kpack'] },
  })
  const files = [{ path: 'elsewhere/fft.kpack', kind: 'kpack', targets: ['gfx1010'] }]
  const sideCode = [{ kernelName: 'fft', files, targets: [code('gfx1010', kernels)] }]
  const { installation } = await packed('rocfft', { files: { 'usr/lib/README': '' } })
  expect(findings('kpack-unreachable', [build('rocfft', [host], { sideCode, installation })])).toMatchObject([
    { severity },
  ])
})

test('it is no gap in a chain or against a promise', () => {
  const user = library('libhipfft.so.0', { needed: ['librocfft.so.0'], targets: BOTH })
  const facts = release([user, compiling(['gfx1010'])], { targets: BOTH })
  expect([...findings('target-chain-gap', facts), ...findings('target-missing', facts)]).toEqual([])
  expect(states(facts)).toEqual(['run-time', 'run-time'])
  expect(supportIn(stackOf(facts), 'gfx1011')).toMatchObject({ answer: 'yes', gaps: [] })
})

test.each([
  ['6.4.2-1', [], 'run-time'],
  ['5.1.0-1', [], 'unknown'],
  ['6.4.2-1', ['__hipRegisterFunction'], 'unknown'],
])('a report of rocFFT %s that imports %j is %s', (version, imports, state) => {
  const report = build('rocfft', [reportedLibrary('librocfft.so.0', [], { imports })], { version })
  expect(states(release([report]))).toEqual([state])
})
