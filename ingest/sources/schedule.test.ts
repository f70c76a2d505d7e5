import { afterEach, expect, test, vi } from 'vitest'
import { nextRun, retryTime, staleTime } from './schedule'

afterEach(() => void vi.useRealTimers())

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
