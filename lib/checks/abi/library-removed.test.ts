import { expect, test } from 'vitest'
import { rand, randUser, remedies } from '@/test/support/checks'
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
