import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { compareDebianVersions } from './deb/version-order'
import { compareCondaVersions } from './conda/version-order'
import { compareRpmVersions } from './rpm/version-order'

describe.each([
  {
    name: 'Debian',
    compare: compareDebianVersions,
    rising: '5.3.3+dfsg-2~deb12u1 5.3.3+dfsg-2 5.9-1 5.10~rc1-1 5.10-1 5.10-1+b1 5.10.1-1 1:1.0-1',
    equal: [['1.01', '0:1.1']],
  },
  {
    name: 'RPM',
    compare: compareRpmVersions,
    rising:
      '1.0~rc1-1 1.0-1 1.0-2.fc40 1.0-10.fc40 1.0^git1-1 1.0a-1 1.0.1-1 1.9-1 1.10-1 99999999999999999998-1 99999999999999999999-1 1:0.1-1',
    equal: [['0:1.01-1', '1_1-1']],
  },
  {
    name: 'conda',
    compare: compareCondaVersions,
    rising:
      '0.4.1.rc 0.4.1 0.5a1 0.5b3 0.5C1 0.5 0.960923 1.1dev1 1.1_ 1.1a1 1.1.0dev1 1.1.a1 1.1.0rc1 1.1 1.1+2 1.1.0post1 1.1post1 1996.07.12 1!0.4.1',
    equal: [
      ['1.1', '0!1.1.0'],
      ['1.1_', '1-1-'],
    ],
  },
])('$name versions', ({ compare, rising, equal }) => {
  test('sort as the package manager sorts them', () => {
    const versions = rising.split(' ')
    for (const [at, version] of versions.entries()) {
      for (const later of versions.slice(at + 1)) expect(compare(version, later), `${version} ${later}`).toBeLessThan(0)
    }
    for (const [one, other] of equal) expect(compare(one!, other!), `${one} ${other}`).toBe(0)
  })

  test('have a consistent order, whatever the text', () => {
    const version = fc.string({ unit: fc.constantFrom(...'019a._-~^:!+', 'dev', 'post'), maxLength: 6 })
    const property = fc.property(version, version, version, (...three) => {
      const [a, b, c] = three.toSorted(compare) as [string, string, string]
      expect(Math.sign(compare(a, b)) + Math.sign(compare(b, a))).toBe(0)
      expect(compare(a, c)).toBeLessThanOrEqual(0)
    })
    fc.assert(property, { seed: 1030, numRuns: 500 })
  })
})
