import { expect, test } from 'vitest'
import { notCheckedForOwner, notCheckedFrom, skipped } from '.'

const headers = (error, ...items) => skipped('failed-headers', items, { side: 'release', error })

test('entries of one kind and the same fields merge in any order, and are counted afterwards', () => {
  const entries = [
    ...skipped('applications', ['hashcat']),
    ...headers('bad', 'b.h'),
    ...headers('worse', 'c.h'),
    ...skipped('applications', ['blender', 'hashcat']),
    ...headers('bad', 'a.h'),
  ]
  const merged = notCheckedFrom(entries)
  expect(merged.map(({ what, message, items }) => [what, message, ...items])).toEqual([
    ['headers', '2 headers in the release could not be parsed: bad', 'a.h', 'b.h'],
    ['headers', 'c.h in the release could not be parsed: worse', 'c.h'],
    ['applications', '2 applications were checked only for their use of ROCm.', 'blender', 'hashcat'],
  ])
  expect(notCheckedFrom(entries.toReversed())).toEqual(merged)
  expect(notCheckedFrom([...merged, ...entries])).toEqual(merged)
})

test('what applies to nothing is no entry', () => {
  expect(skipped('applications', [])).toEqual([])
})

test('the owner of a machine is told only what concerns it', () => {
  const entries = [
    ...skipped('applications', ['hashcat']),
    ...skipped('unknown-runtime', ['librocfft.so.0'], { runtime: 'ROCr' }),
  ]
  expect(notCheckedForOwner(entries)).toEqual([
    'Could not tell whether ROCr reads the GPU code of librocfft.so.0: no ROCr of a known ROCm release was found.',
  ])
})
