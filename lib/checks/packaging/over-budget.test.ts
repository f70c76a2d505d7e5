import { expect, test } from 'vitest'
import { parsePolicy } from '@/lib/verdict/policy-file'
import { unchecked } from '@/test/support/checks'
import { findings, release } from '@/test/support/facts'
import { sizedRand } from '@/test/support/sizes'

const rand = sizedRand({ gfx1030: 35, gfx1100: 60 })
const policy = (budgets: string) => parsePolicy(`budgets: { ${budgets} }`, 'p.yaml', null!)
const under = async (budgets: string, build = rand) => release([build], await policy(budgets))
const messages = async (budgets: string) =>
  findings('over-budget', await under(budgets)).map(({ severity, message }) => `${severity}: ${message}`)

test.each([
  ['installed: 90 MB', 'installs 100 MB, 10 MB over its budget of 90 MB.'],
  ['download: 24999999', 'is 25 MB to download, 1 B over its budget of 25 MB.'],
  ['perTarget: 0.05GB', 'installs up to 60 MB for gfx1100, and its budget is 50 MB a target.'],
])('blocks under %s', async (limit, rest) => {
  expect(await messages(`"librocrand*": { ${limit} }`)).toEqual([`blocker: librocrand1 ${rest}`])
})

test('is quiet at the limit, for other packages, and where a closer entry allows more', async () => {
  expect(await messages('"*": { installed: 100 MB, download: 24 MiB, perTarget: 60 MB }')).toEqual([])
  expect(await messages('librocfft0: { installed: 1 MB }')).toEqual([])
  expect(await messages('librocrand1: { installed: 1 GB }, "*": { installed: 1 MB }')).toEqual([])
  expect(await messages('librocrand1: { installed: 1 GB }, "*": { download: 1 MB }')).toHaveLength(1)
})

test('says which budgets it could not check', async () => {
  for (const sizes of [null, { ...rand.sizes!, downloadBytes: null }])
    expect(unchecked(await under('"*": { download: 1 MB }', { ...rand, sizes }), 'sizes')).toHaveLength(1)
})

test('refuses what is no size', async () => {
  await expect(policy('a: { installed: 5 parsecs }')).rejects.toThrow('"5 parsecs" is not a size')
  await expect(policy('a: 500 MB')).rejects.toThrow('give its limits')
})
