import fc from 'fast-check'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { compareCondaVersions } from './conda/version-order'
import { compareRpmVersions } from './rpm-md/version-order'
import { nextRun, retryTime, staleTime } from './schedule'
import { DEFAULT, selector } from './selection'

afterEach(() => void vi.useRealTimers())

describe.each([
  {
    name: 'RPM',
    compare: compareRpmVersions,
    rising:
      '1.0~rc1-1 1.0-1 1.0-2.fc40 1.0-10.fc40 1.0^git1-1 1.0a-1 1.0.1-1 1.9-1 1.10-1 99999999999999999998-1 99999999999999999999-1 1:0.1-1',
    equal: ['0:1.01-1', '1_1-1'],
  },
  {
    name: 'conda',
    compare: compareCondaVersions,
    rising:
      '0.4.1.rc 0.4.1 0.5a1 0.5b3 0.5C1 0.5 0.960923 1.1dev1 1.1_ 1.1a1 1.1.0dev1 1.1.a1 1.1.0rc1 1.1 1.1+2 1.1.0post1 1.1post1 1996.07.12 1!0.4.1',
    equal: ['1.1', '0!1.1.0'],
  },
])('$name versions', ({ compare, rising, equal }) => {
  test('sort as the package manager sorts them', () => {
    const versions = rising.split(' ')
    for (const [at, version] of versions.entries()) {
      for (const later of versions.slice(at + 1)) expect(compare(version, later), `${version} ${later}`).toBeLessThan(0)
    }
    expect(compare(equal[0]!, equal[1]!)).toBe(0)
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

test('the default selection is ROCm without its debug, documentation and test packages', () => {
  const taken = ['librocblas4', 'librocblas-dev', 'rocm-core', 'rocm-debug-agent', 'rocm-dbgapi', 'rocblas-devel']
  const left =
    'zlib1g librocblas4-dbgsym librocblas-doc librocblas4-tests-data librocblas4-bench rocblas-debuginfo rocblas-asan6.4.2'
  const wants = selector([DEFAULT], [])
  expect([...taken, ...left.split(' ')].filter((name) => wants(name, name === 'zlib1g' ? 'zlib' : 'rocblas'))).toEqual(
    taken,
  )
})

test('schedules are in UTC, and a failure backs off within them', () => {
  vi.useFakeTimers({ now: new Date('2025-03-01T05:00Z') })
  const at = (time: string) => new Date(`2025-03-01T${time}Z`)
  expect(nextRun('0 */6 * * *')).toEqual(at('06:00'))
  expect(staleTime('0 */6 * * *', new Date())).toEqual(at('12:00'))
  expect(staleTime('* * * * *', new Date())).toEqual(at('06:00'))
  expect([1, 2, 3, 2000].map((failures) => retryTime('0 0 * * *', failures))).toEqual(
    ['05:01', '05:02', '05:04', '06:00'].map(at),
  )
  expect(retryTime('*/10 * * * *', 9)).toEqual(at('05:10'))
  expect(retryTime('*/10 * * * *', 1, at('09:00').getTime())).toEqual(at('09:00'))
  expect(retryTime(null, 1)).toBeNull()
})
