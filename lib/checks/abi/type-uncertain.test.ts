import { expect, test } from 'vitest'
import { remedies } from '@/test/support/checks'
import { typedFindings } from '@/test/support/typed-diff'
import { FFT_HEADER, fftLibrary } from '@/test/support/typed-packages'

const limited = (most: number) => ({ fft: `${FFT_HEADER}#define ROCFFT_MAX_RANK ${most}\n` })
const uncertain = (after) => typedFindings('type-uncertain', after, limited(4))

test('warns of a lowered limit, and not of a raised one or under a new soname', async () => {
  const findings = await uncertain(limited(3))
  expect(findings).toMatchObject([{ severity: 'warning', types: ['ROCFFT_MAX_RANK'] }])
  expect(remedies(findings)).toEqual({
    unsettled: 'Check how programs use what changed, and if they rely on it, give librocfft.so.0 a new soname.',
  })
  expect(await uncertain(limited(5))).toEqual([])
  expect(await uncertain({ ...limited(3), library: fftLibrary(undefined, 'librocfft.so.1') })).toEqual([])
})
