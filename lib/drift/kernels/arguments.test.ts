import { expect, test } from 'vitest'
import { argumentChanges, argumentLayouts } from './arguments'

test.each([
  ['0:4:by_value,4:4:by_value', '0:8:by_value,8:4:by_value', 'argument 1 went from 4 to 8 bytes and 1 argument moved'],
  ['0:8:by_value', '0:8:global_buffer', 'argument 1 went from by_value to global_buffer'],
  ['', '0:4:by_value,4:4:by_value', 'argument 1 was added and argument 2 was added'],
  ['0:4:by_value,4:4:by_value', '0:4:by_value', 'argument 2 was removed'],
  ['0:8:by_value,8:4:by_value', '0:4:by_value', 'argument 1 was removed and 1 argument moved'],
  ['0:4:by_value', '0:8:global_buffer,8:4:by_value', 'argument 1 was added and 1 argument moved'],
])('from [%s] to [%s], %s', (before, after, words) => {
  expect(argumentChanges(before, after)).toBe(words)
})

test('a layout ends with its last argument', () => {
  const { before, after } = argumentLayouts('', '0:4:by_value,8:8:global_buffer')
  expect([before.size, after.size, after.fields.map(({ mark }) => mark)]).toEqual([0, 16, ['added', 'added']])
})
