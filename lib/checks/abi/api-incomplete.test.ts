import { expect, test } from 'vitest'
import { remedies } from '@/test/support/checks'
import { findings, library, release } from '@/test/support/facts'

test('holds the named library, or else the best match, to names, globs and C++ entries', () => {
  const entries = ['clA', 'clB', 'clExt*', 'cl::Context::Context(int)'].map((pattern) => ({
    pattern,
    cxx: pattern.includes('::'),
  }))
  const held = (name, ...exports) => {
    const items = [library('libamdocl64.so', { exports }), library('libcltrace.so', { exports: ['clA'] })]
    return findings('api-incomplete', release(items, { exportLists: [{ name: 'cl.def', library: name, entries }] }))
  }
  expect(held(null, 'clA', 'clExtOne')).toMatchObject([
    { library: 'libamdocl64.so', symbols: ['clB', 'cl::Context::Context(int)'] },
  ])
  expect(held('libcltrace.so', 'clA', 'clB')).toMatchObject([{ library: 'libcltrace.so' }])
  expect(held(null, 'clA', 'clB', 'clExtOne', '_ZN2cl7ContextC1Ei')).toEqual([])
})

test('says what to do', () => {
  const exportLists = [{ name: 'cl.def', library: null, entries: [{ pattern: 'clA', cxx: false }] }]
  expect(remedies(findings('api-incomplete', release([library('libamdocl64.so')], { exportLists })))).toEqual({
    incomplete: 'Build libamdocl64.so with the feature that provides the missing entry points.',
  })
})
