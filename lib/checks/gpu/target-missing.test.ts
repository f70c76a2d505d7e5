import { expect, test } from 'vitest'
import { emptyManifest } from '@/lib/facts'
import { fft, remedies } from '@/test/support/checks'
import { build, findings, release, reportedLibrary } from '@/test/support/facts'
import { assessed, tensileLoader } from '@/test/support/kernel-data'

const missing = (items, policy) => findings('target-missing', release(items, policy)).flatMap(({ targets }) => targets)
const declaring = (manifest) =>
  build('rocfft', [fft('gfx90a:xnack-')], { manifest: { ...emptyManifest(), ...manifest } })

test('holds a library to the policy, its manifest and the value of a macro', () => {
  expect(missing([fft('gfx900')], { targets: ['gfx900', 'gfx1100'] })).toEqual(['gfx1100'])
  expect(missing([declaring({ declaredTargets: ['gfx90a:xnack+', 'gfx942'] })])).toEqual(['gfx90a:xnack+', 'gfx942'])
  expect(missing([declaring({ targetMacro: '%T%' })], { macros: { '%T%': ['gfx90a', 'gfx803'] } })).toEqual(['gfx803'])
})

test('accepts generic code, an alias, an exclusion, and libraries without known GPU code', () => {
  const targets = ['gfx1031']
  expect(missing([fft('gfx10-3-generic')], { targets })).toEqual([])
  expect(missing([fft('gfx1030')], { targets, aliases: { gfx1031: 'gfx1030' } })).toEqual([])
  expect(missing([fft('gfx900')], { targets, exclude: { rocfft: targets } })).toEqual([])
  expect(missing([fft(), reportedLibrary('librocrand.so.1', [])], { targets })).toEqual([])
})

test('gives the remedy that fits each cause', async () => {
  const policy = { targets: ['gfx1100'] }
  const withoutData = await assessed([tensileLoader('libhipblaslt.so.0', ['TensileLibrary_lazy_'])], { policy })
  expect(
    remedies(
      findings('target-missing', release([fft('gfx900')], policy)),
      withoutData.findings.filter(({ check }) => check === 'target-missing'),
    ),
  ).toEqual({
    'no-code': 'Build librocfft.so.0 for gfx1100.',
    'no-data': 'Package the Tensile data that the build of libhipblaslt.so.0 installs.',
  })
})
