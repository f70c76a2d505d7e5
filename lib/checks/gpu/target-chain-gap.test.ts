import { expect, test } from 'vitest'
import { fft, remedies } from '@/test/support/checks'
import { findings, library, reportedLibrary } from '@/test/support/facts'
import { HIP6, plain, rand, RAND } from '@/test/support/runtimes'

const top = library('librccl.so.1', { targets: ['gfx900', 'gfx1100'], needed: ['libhipfft.so.0'] })
const wrapper = library('libhipfft.so.0', { needed: ['librocfft.so.0'] })

test('sees through a host-only library', () => {
  expect(findings('target-chain-gap', [top, wrapper, fft('gfx900')])).toMatchObject([
    { library: 'librccl.so.1', targets: ['gfx1100'], details: ['librocfft.so.0 lacks gfx1100'] },
  ])
})

test('names the generic target that brings a processor along', () => {
  const generic = library('librccl.so.1', { targets: ['gfx12-generic'], needed: ['librocfft.so.0'] })
  expect(findings('target-chain-gap', [generic, fft('gfx1200')])).toMatchObject([
    {
      message: expect.stringContaining('ships generic code that runs on gfx1201,'),
      details: ['librocfft.so.0 lacks gfx1201', 'Its code for gfx1201 is that of gfx12-generic'],
    },
  ])
})

test('is silent where the dependency is covered, host-only, unknown or absent', () => {
  for (const rest of [[fft('gfx900', 'gfx11-generic')], [fft()], [reportedLibrary('librocfft.so.0', [])], []]) {
    expect(findings('target-chain-gap', [top, wrapper, ...rest])).toEqual([])
  }
})

test('leaves out the GPUs on which the runtime refuses the library itself', () => {
  const targets = ['gfx950', 'gfx1030', 'gfx11-generic']
  const solver = library('librocsolver.so.0', { targets, needed: [HIP6, RAND] })
  expect(findings('target-chain-gap', [...plain, solver, rand(['gfx1100'], HIP6)])).toMatchObject([
    { targets: ['gfx1030', 'gfx1103'] },
  ])
})

test('gives the remedy that fits each cause', () => {
  const gap = (target) =>
    findings('target-chain-gap', [
      library('librccl.so.1', { targets: [target], needed: ['librocfft.so.0'] }),
      fft('gfx1200'),
    ])
  expect(remedies(gap('gfx900'), gap('gfx12-generic'))).toEqual({
    native: 'Build librocfft.so.0 for gfx900.',
    generic: 'Build librocfft.so.0 for the same generic targets as librccl.so.1.',
  })
})
