import { expect, test } from 'vitest'
import { code, library, release, reportedLibrary } from '@/test/support/facts'
import { stackOf } from '../release/stack'
import { supportIn } from './support'

test('an unknown answer still names the libraries that are known', () => {
  const targets = [code('gfx1100', ['kernel'])]
  const facts = release([
    library('librocblas.so.4', { targets }),
    library('librocsolver.so.0', { targets, needed: ['librocsparse.so.1'] }),
    reportedLibrary('librocsparse.so.1', []),
  ])
  expect(supportIn(stackOf(facts), 'gfx1100')).toMatchObject({
    answer: 'unknown',
    summary:
      'Ships code for gfx1100 in librocblas.so.4. librocsolver.so.0 has code for gfx1100, but needs a library whose code is not known. The GPU code of 1 library is not known.',
  })
})
