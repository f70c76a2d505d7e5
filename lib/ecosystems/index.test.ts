import { expect, test } from 'vitest'
import { ecosystemOf, ECOSYSTEMS, placementOf } from '.'

test('no two ecosystems claim one format', () => {
  const formats = ECOSYSTEMS.flatMap(({ formats }) => Object.keys(formats))
  expect(formats).toEqual([...new Set(formats)])
})

test.each(['unheard-of', '', 'constructor'])('nothing is assumed of the format "%s"', (format) => {
  expect(ecosystemOf({ format }).name).toBe('unmanaged')
  expect(placementOf({ format })).toMatchObject({ root: 'anywhere', installsDependencies: false })
  expect(placementOf({ format }).unpackaged).toBeUndefined()
})

test.each([
  ['deb', 'a (>= 1) | b:any', ['a', 'b'], null],
  ['deb', 'a (= 1-1)', ['a'], 'a'],
  ['conda', 'a ==1', ['a'], 'a'],
  ['conda', 'a >=1,<2', ['a'], null],
  ['wheel', 'a~=1.0', ['a'], null],
  ['arch', 'a: for tests', ['a'], null],
  ['rpm', 'liba.so.1()(64bit)', ['liba.so.1'], null],
])('%s: %s names %j and pins %s', (format, relation, names, pinned) => {
  const { relations } = ecosystemOf({ format })
  expect([relations.plainNamesIn(relation), relations.pinnedBy(relation)]).toEqual([names, pinned])
})

test.each([
  ['deb', 'libc6 (>= 2.38)', 'glibc', { release: '2.38' }],
  ['deb', 'libc6 (<< 2.39)', 'glibc', null],
  ['deb', 'libc6-dev (>= 2.38)', 'glibc', null],
  ['deb', 'libstdc++6 (>= 13.1)', 'libstdc++', { release: '13' }],
  ['deb', 'libstdc++6 (>= 13.1)', 'glibc', null],
  ['conda', '__glibc >=2.17,<3.0.a0', 'glibc', { release: '2.17' }],
  ['conda', 'libstdcxx-ng >=12', 'libstdc++', { release: '12' }],
  ['arch', 'glibc>=2.40', 'glibc', { release: '2.40' }],
  ['arch', 'gcc-libs', 'libstdc++', null],
  ['rpm', 'libm.so.6(GLIBC_2.29)(64bit)', 'glibc', { symbolVersion: 'GLIBC_2.29' }],
  ['rpm', 'libstdc++.so.6(CXXABI_1.3.9)(64bit)', 'libstdc++', { symbolVersion: 'CXXABI_1.3.9' }],
])('%s: %s asks of %s for %j', (format, relation, runtime, floor) => {
  expect(ecosystemOf({ format }).relations.floorOf(relation, runtime)).toEqual(floor)
})

test.each([
  ['deb', '6.4.0-1', '6.4.0-1+b2', true],
  ['deb', '6.4.0-1', '6.4.0-1build1', true],
  ['deb', '6.4.0-2', '6.4.0-1', true],
  ['deb', '6.4.0-1', '6.4.0-2', false],
  ['deb', '6.4.1-1', '6.4.0-1', false],
  ['rpm', '6.4.0-10.fc42', '6.4.0-9.fc42', true],
  ['eopkg', '6.4.0-9', '6.4.0-10', false],
  ['wheel', '7.0.0', '7.0.0rc1', false],
])('%s: headers of %s fit a library of %s: %s', (format, headers, library, fits) => {
  expect(ecosystemOf({ format }).versions.isSameRelease(headers, library)).toBe(fits)
})
