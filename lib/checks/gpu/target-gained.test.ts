import { expect, test } from 'vitest'
import { fft, remedies } from '@/test/support/checks'
import { findings } from '@/test/support/facts'
import { HIP6, patched, plain, rand } from '@/test/support/runtimes'

test('names new processors, and not a mere widening beside them', () => {
  expect(findings('target-gained', [fft('gfx906', 'gfx1100')], [fft('gfx906:xnack-')])).toMatchObject([
    { severity: 'info', targets: ['gfx1100'] },
  ])
  expect(findings('target-gained', [fft('gfx906')], [fft('gfx906')])).toEqual([])
})

test('leaves out a GPU that the runtime does not know, and one that a fallback already served', () => {
  const gained = (runtime, on, targets) =>
    findings('target-gained', [...runtime, rand(['gfx1030', ...targets], on)], [...runtime, rand(['gfx1030'], on)])
  expect(gained(plain, HIP6, ['gfx950', 'gfx1100'])).toMatchObject([{ targets: ['gfx1100'] }])
  expect(gained(patched, undefined, ['gfx1031'])).toEqual([])
})

test('says what to do', () => {
  expect(remedies(findings('target-gained', [fft('gfx906', 'gfx1100')], [fft('gfx906')]))).toEqual({
    gained: 'Nothing is needed. To promise gfx1100, use `targets` in the policy.',
  })
})
