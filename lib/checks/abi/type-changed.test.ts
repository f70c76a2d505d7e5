import { expect, test } from 'vitest'
import { remedies } from '@/test/support/checks'
import { typedFindings } from '@/test/support/typed-diff'
import { FFT_HEADER, fftLibrary, grown } from '@/test/support/typed-packages'

const changed = (changes) => typedFindings('type-changed', changes)
const fft = grown(FFT_HEADER)

test('blocks on a struct that grew, and leaves a function to `signature-changed`', async () => {
  expect(await changed({ fft })).toMatchObject([
    { severity: 'blocker', types: ['rocfft_plan'], symbols: ['rocfft_setup'] },
  ])
  expect(await changed({ fft: FFT_HEADER.replace('int steps', 'double steps') })).toEqual([])
})

test('gives the remedy that fits each cause', async () => {
  expect(
    remedies(await changed({ fft }), await changed({ fft, library: fftLibrary(undefined, 'librocfft.so.1') })),
  ).toEqual({
    'same-soname': 'Undo the changes to rocfft_plan, or give librocfft.so.0 a new soname.',
    'new-soname': 'Nothing is needed beyond the rebuilds that `soname-changed` lists.',
  })
})
