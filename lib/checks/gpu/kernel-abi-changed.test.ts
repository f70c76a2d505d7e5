import { expect, test } from 'vitest'
import { assess } from '@/lib/verdict/assess'
import { remedies, withKernel } from '@/test/support/checks'
import { code, findings, library, release } from '@/test/support/facts'

test('names the target on which a layout changed', () => {
  const wider = { layout: '0:8:global_buffer,8:4:by_value' }
  expect(findings('kernel-abi-changed', withKernel(wider), withKernel({}))).toMatchObject([
    { targets: ['gfx900'], symbols: ['scale'] },
  ])
  expect(findings('kernel-abi-changed', withKernel(wider, 'librocfft.so.1'), withKernel({}))).toEqual([])
  expect(findings('kernel-abi-changed', withKernel({ ...wider, name: 'renamed' }), withKernel({}))).toEqual([])
  expect(findings('kernel-abi-changed', withKernel(wider), withKernel({ layout: null }))).toEqual([])
})

test('drift says when kernels were known only by name', () => {
  const compared = (more) => {
    const side = release([library('librocfft.so.0', { targets: [code('gfx906', ['scale'], more)] })])
    const [{ kernelsCompared, layoutsCompared }] = assess(side, side).drift[0].targets
    return [kernelsCompared, layoutsCompared]
  }
  expect(compared({})).toEqual([true, true])
  expect(compared({ codeObjectVersions: [], bytes: null })).toEqual([true, false])
})

test('says what to do', () => {
  expect(remedies(findings('kernel-abi-changed', withKernel({ layout: '0:4:by_value' }), withKernel({})))).toEqual({
    changed: 'Rebuild any code outside librocfft.so.0 that launches these kernels.',
  })
})
