import { expect, test } from 'vitest'
import { alone, remedies } from '@/test/support/checks'

test('fires near 2 GiB', () => {
  expect([2_000_000_000, 1_600_000_000].map((bytes) => alone('size-limit', { bytes }).length)).toEqual([1, 0])
})

test('says what to do', () => {
  expect(remedies(alone('size-limit', { bytes: 2_000_000_000 }))).toEqual({
    'near-limit': 'Shrink the GPU code of librocfft.so.0, with `--offload-compress` or generic targets.',
  })
})
