import { expect, test } from 'vitest'
import { remedies } from '@/test/support/checks'
import { typedFindings } from '@/test/support/typed-diff'

const extra = (text) => ({ headers: { 'usr/include/rocfft/extra.h': text } })
const BROKEN = extra('unknown_t rocfft_extra(void);\n')
const brokenSince = (before) => typedFindings('header-broken', BROKEN, before)

test('warns of a header that compiled before, and not of one that never did', async () => {
  expect(await brokenSince(extra(''))).toMatchObject([{ severity: 'warning', items: ['rocfft/extra.h'] }])
  expect(await brokenSince(BROKEN)).toEqual([])
})

test("what only a newer compiler knows is no fault of the header's", async () => {
  for (const text of [
    'inline __bf16 twice(__bf16 x) { return x + x; }\n',
    'inline int f() { return __builtin_of_tomorrow(); }\n',
  ])
    expect(await typedFindings('header-broken', extra(text), extra(''))).toEqual([])
})

test('says what to do', async () => {
  expect(remedies(await brokenSince(extra('')))).toEqual({
    broken: 'Compile a file that includes only rocfft/extra.h, and fix the error.',
  })
})
