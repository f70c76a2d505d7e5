import { expect, test } from 'vitest'
import type { Application } from '../resources'
import { overview } from './applications'

test('says that no GPU has code only if that is known of each', () => {
  const lineOf = (...answers: string[]) =>
    overview({
      loads: true,
      cells: answers.map((answer, at) => ({ answer, target: `gfx110${at}`, summary: `Why ${at}.` })),
    } as Application)
  expect(lineOf('no', 'unknown')).toBe('Not known for gfx1101. Why 1.')
  expect(lineOf('no', 'no')).toBe('No GPU has code on its whole chain.')
  expect(lineOf('yes', 'unknown')).toBe('Ships code for gfx1100.')
})
