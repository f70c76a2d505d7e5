import { expect, test } from 'vitest'
import { factSet } from '@/lib/facts/fact-set'
import { apiOf } from '@/lib/release/headers/library-api'
import { stackOfBuilds } from '@/lib/release/stack'
import { build, library } from '@/test/support/facts'
import { typeReader } from './types'

test('releases that give a package the same types share its build, and its library its API', async () => {
  const declaration = { kind: 'function', name: 'plan', header: 'rocfft/rocfft.h', own: true, parameters: [] }
  const declarations = factSet([{ name: 'plan', declaration }])
  const stored = { key: '', types: factSet([]), declarations, mentions: factSet([]), failures: [], included: [] }
  const withTypes = typeReader({ memory: { apiFor: async () => stored, textsOf: async () => null } })
  const headers = factSet([{ name: 'usr/include/rocfft/rocfft.h', hash: 'h', target: null, includes: '' }])
  const own = [{ ...build('rocfft', [library('librocfft.so.0', { exports: ['plan'] })]), headers }]
  const [one, other] = await Promise.all(
    [own, [...own, build('other', [])]].map((all) => withTypes(stackOfBuilds(all))),
  )
  expect(one[0].api.declarations).toBe(declarations)
  expect(other[0]).toBe(one[0])

  const apiIn = (builds) => {
    const stack = stackOfBuilds(builds)
    return apiOf(stack, stack.members[0])
  }
  const first = apiIn(one)
  expect([first.declarations, apiIn(own).declarations]).toEqual([[declaration], []])
  expect(apiIn(other)).toBe(first)
})
