import { expect, test } from 'vitest'
import { unchecked } from '@/test/support/checks'
import { findings, release } from '@/test/support/facts'
import { sizedRand } from '@/test/support/sizes'

const old = sizedRand({ gfx1030: [20, 100] })
const growth = (now, before = old) => findings('size-grew', [now], [before]).map(({ kind, message }) => [kind, message])

test.each([
  ['more-targets', sizedRand({ gfx1030: [22, 110], gfx1100: 30 }), '57 MB. 30 MB of that is new code for gfx1100.'],
  ['more-code', sizedRand({ gfx1030: [60, 300] }), '65 MB. That is more code for the targets that it already had.'],
  ['less-compression', sizedRand({ gfx1030: 100 }), '105 MB. That is from GPU code that is less compressed.'],
  ['host-code', sizedRand({ gfx1030: [20, 100] }, { host: 50 }), '70 MB. That is host code and data.'],
])('names %s as the cause', (kind, now, rest) => {
  expect(growth(now)).toEqual([[kind, `librocrand.so.1 grew from 25 MB to ${rest}`]])
})

test("sees a package's other files, and follows a library into another package", () => {
  expect(growth(sizedRand({ gfx1030: [20, 100] }, { other: 40 }))[0]?.[0]).toBe('other-files')
  expect(growth(sizedRand({ gfx1030: 100 }, { name: 'librocrand1t64' }))).toHaveLength(1)
})

test('needs both a quarter and 10 MB', () => {
  expect(growth(sizedRand({ gfx1030: 29 }))).toEqual([])
  expect(growth(sizedRand({ gfx1030: 240 }), sizedRand({ gfx1030: 200 }))).toEqual([])
})

test('a build from before sizes is no growth, and is listed', () => {
  const { sizes, ...versions } = old.versions
  const stored = { ...old, sizes: null, versions }
  expect(growth(sizedRand({ gfx1030: 100 }), stored)).toEqual([])
  expect(unchecked(release([stored]), 'sizes')).toHaveLength(1)
})
