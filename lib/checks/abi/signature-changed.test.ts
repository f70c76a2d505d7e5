import { expect, test } from 'vitest'
import { remedies } from '@/test/support/checks'
import { typedFindings } from '@/test/support/typed-diff'
import { FFT_HEADER, fftLibrary } from '@/test/support/typed-packages'

const changed = (changes) => typedFindings('signature-changed', changes)
const fft = FFT_HEADER.replace('int steps', 'double steps')

test('blocks on a parameter of another type, and not of another name', async () => {
  expect(await changed({ fft })).toMatchObject([{ severity: 'blocker', symbols: ['rocfft_run'] }])
  expect(await changed({ fft: FFT_HEADER.replace('int steps', 'int count') })).toEqual([])
})

test('gives the remedy that fits each cause', async () => {
  expect(
    remedies(await changed({ fft }), await changed({ fft, library: fftLibrary(undefined, 'librocfft.so.1') })),
  ).toEqual({
    'same-soname': 'Restore the signature of rocfft_run, or give librocfft.so.0 a new soname.',
    'new-soname': 'Nothing is needed beyond the rebuilds that `soname-changed` lists.',
  })
})
