import { expect, test } from 'vitest'
import { remedies } from '@/test/support/checks'
import { typedFindings } from '@/test/support/typed-diff'

const without = (path) => typedFindings('header-removed', {}, { headers: { [`usr/include/rocfft/${path}`]: '' } })

test('warns of a public header that is gone, and not of an internal one', async () => {
  expect(await without('extra.h')).toMatchObject([{ severity: 'warning', items: ['rocfft/extra.h'] }])
  expect(await without('detail/extra.h')).toEqual([])
})

test('says what to do', async () => {
  expect(remedies(await without('extra.h'))).toEqual({
    removed: 'Ship rocfft/extra.h again. A stub that includes the successor is enough.',
  })
})
