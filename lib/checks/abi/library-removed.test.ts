import { expect, test } from 'vitest'
import { packed } from '@/test/support/installed'
import { at, BLAS, partial, rand, randUser, remedies } from '@/test/support/checks'
import { build, findings, library, release } from '@/test/support/facts'

test('blocks if the library is still needed, and else warns', () => {
  expect(findings('library-removed', [randUser()], [rand(), randUser()])).toMatchObject([
    { severity: 'blocker', rebuild: ['hiprand'] },
  ])
  expect(findings('library-removed', [rand()], [rand(), randUser()])).toMatchObject([
    { severity: 'warning', library: 'libhiprand.so.1' },
  ])
})

test('is silent for a successor, a move, a partial release and an unreadable package', () => {
  const unreadable = [{ name: 'misnamed', file: 'misnamed.deb', cause: 'cut short' }]
  for (const after of [
    [library('librocrand.so.2')],
    [build('other', [rand()])],
    release([randUser()], {}, { complete: false }),
    release([randUser()], {}, { unreadable }),
  ]) {
    expect(findings('library-removed', after, [rand()])).toEqual([])
  }
})

test('fires in a partial release whose package dropped the library', () => {
  expect(findings('library-removed', release([build('rocrand', [])], {}, { complete: false }), [rand()])).toHaveLength(
    1,
  )
})

test('gives the remedy that fits each cause', () => {
  const removed = (after) => findings('library-removed', after, [rand(), randUser()])
  expect(
    remedies(removed([randUser()]), removed([rand()]), removed(release([randUser()], { provided: ['rocrand'] }))),
  ).toEqual({
    needed: 'Ship librocrand.so.1 again, or rebuild hiprand without it.',
    unneeded: 'Announce that libhiprand.so.1 is gone, since programs outside the release may link to it.',
    provided: 'Check that the other repository has librocrand.so.1.',
  })
})

const removed = (after, before) =>
  findings('library-removed', after, before).map(({ severity, kind }) => `${severity} ${kind}`)
const blas = (folder = 'usr/lib', name = BLAS) => packed('librocblas4', { binaries: [at(folder, name)] })

test('blocks if the package stays without its library, though another has a private copy', async () => {
  const emptied = await packed('librocblas4')
  const miopen = await packed('libmiopen1', { binaries: [at('usr/lib/miopen', BLAS)] })
  expect(removed(partial([emptied]), [await blas()])).toEqual(['blocker dropped'])
  expect(removed([emptied, miopen], [await blas()])).toEqual(['blocker dropped'])
})

test('only warns of a plug-in, a private library, a transitional package and a move to an unseen package', async () => {
  const emptied = (fields = {}) => packed('librocblas4', { fields })
  for (const old of [blas('usr/lib', 'libplugin.so'), blas('usr/lib/rocblas'), blas('usr/lib', 'libdrm.so.2')])
    expect(removed([await emptied()], [await old])).toEqual(['warning unneeded'])
  expect(removed([await emptied({ Description: 'transitional package' })], [await blas()])).toEqual([
    'warning unneeded',
  ])
  const split = await emptied({ Depends: 'librocblas-core4 (= 6.4.0-1)' })
  expect(removed(partial([split]), [await blas()])).toEqual(['warning unseen'])
  expect(removed([split, await packed('librocblas-core4')], [await blas()])).toEqual(['blocker dropped'])
})
