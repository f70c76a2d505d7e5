import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ECOSYSTEMS } from '.'
import { highestVersionFirst, isNewer, newestBuilds, newestFirst } from './version-order'

const FORMATS = [...ECOSYSTEMS.flatMap(({ formats }) => Object.keys(formats)), 'unheard-of']

const versioned = (format, version) => ({ name: 'rocrand', architecture: 'x86_64', format, version })
const stated = (text) => versioned(...text.split(' '))
const anyText = fc.string({ unit: fc.constantFrom(...'0119a..._-~^:!+é ', '1.0', 'rc', 'dev', 'post'), maxLength: 6 })

function expectTotalOrder(compare, item) {
  const property = fc.property(fc.array(item, { minLength: 8, maxLength: 8 }), (items) => {
    const sorted = items.toSorted(compare)
    const isInOrder = (a, b) => compare(a, b) <= 0 && Math.sign(compare(a, b)) === -Math.sign(compare(b, a))
    return sorted.every((a, at) => sorted.slice(at).every((b) => isInOrder(a, b)))
  })
  fc.assert(property, { seed: 1030, numRuns: 100 })
}

test.each(ECOSYSTEMS)('$name has a total order, whatever the text', ({ versions }) => {
  expectTotalOrder(versions.compare, anyText)
})

test('builds have a total order, whatever their formats', () => {
  const build = fc.tuple(fc.constantFrom(...FORMATS), anyText).map((each) => versioned(...each))
  expectTotalOrder(newestFirst, build)
})

test.each([
  ['deb 7.0.0-1', 'deb 7.0.0rc1-1'],
  ['debian-symbols 7.0.0-1', 'deb 7.0.0-2'],
  ['tarball 7.0.0rc1', 'tarball 7.0.0'],
  ['folder ', 'tarball 0.1'],
  ['eopkg 7.0-9', 'solus 6.4-10'],
  ['deb 6.4.0-1', 'rpm 6.10.0-1'],
  ['rpm 6.4.0-1', 'deb 6.10.0-1'],
  ['wheel 7.0.0rc1', 'conda 7.0.0'],
  ['conda 7.0.0rc1', 'wheel 7.0.0'],
  ['arch 6.4.3-2', 'tarball 7.0.0rc1'],
  ['unheard-of 6.4', 'deb 7.0-1'],
])('%s is older than %s', (...texts) => {
  const [older, newer] = texts.map(stated)
  expect([isNewer(newer, older), isNewer(older, newer)]).toEqual([true, false])
  expect([...newestBuilds([older, newer]), ...newestBuilds([newer, older])]).toEqual([newer, newer])
})

test('one version in two ecosystems is newer in neither, and the same one is kept', () => {
  const [a, b] = ['rpm 6.4.0-1', 'arch 6.4.0-1'].map(stated)
  expect([isNewer(a, b), isNewer(b, a)]).toEqual([false, false])
  expect(newestBuilds([a, b])).toEqual(newestBuilds([b, a]))
})

test("Solus's release numbers say nothing between source packages", () => {
  expect(highestVersionFirst(stated('solus 6.4-2'), stated('solus 5.7-30'))).toBeLessThan(0)
})
