import { expect, test } from 'vitest'
import { fft, remedies } from '@/test/support/checks'
import { findings } from '@/test/support/facts'

test('names new processors, and not a mere widening beside them', () => {
  expect(findings('target-gained', [fft('gfx906', 'gfx1100')], [fft('gfx906:xnack-')])).toMatchObject([
    { severity: 'info', targets: ['gfx1100'] },
  ])
  expect(findings('target-gained', [fft('gfx906')], [fft('gfx906')])).toEqual([])
})

test('says what to do', () => {
  expect(remedies(findings('target-gained', [fft('gfx906', 'gfx1100')], [fft('gfx906')]))).toEqual({
    gained: 'Nothing is needed. To promise gfx1100, use `targets` in the policy.',
  })
})
