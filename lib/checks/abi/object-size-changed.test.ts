import { expect, test } from 'vitest'
import { rand, remedies } from '@/test/support/checks'
import { findings } from '@/test/support/facts'

const sized = (name, size, type = 'object') => [rand({ name, size, type })]

test('blocks on a C object, and warns of a C++ one', () => {
  expect(findings('object-size-changed', sized('table', 32), sized('table', 16))).toMatchObject([
    { severity: 'blocker', symbols: ['table'] },
  ])
  expect(findings('object-size-changed', sized('_ZTV3Foo', 32), sized('_ZTV3Foo', 16))).toMatchObject([
    { severity: 'warning' },
  ])
})

test('blocks when a function becomes data', () => {
  expect(findings('object-size-changed', sized('f', 16), sized('f', 16, 'function'))).toMatchObject([
    { details: ['f went from a function to 16 bytes'] },
  ])
})

test('is silent on functions and on noise', () => {
  expect(findings('object-size-changed', sized('f', 32, 'function'), sized('f', 16, 'function'))).toEqual([])
  expect(findings('object-size-changed', sized('__hip_fatbin', 32), sized('__hip_fatbin', 16))).toEqual([])
})

test('says what to do', () => {
  expect(remedies(findings('object-size-changed', sized('table', 32), sized('table', 16)))).toEqual({
    resized: 'Restore the old size and kind, or give librocrand.so.1 a new soname.',
  })
})
