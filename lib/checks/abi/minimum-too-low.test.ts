import { expect, test } from 'vitest'
import { rand } from '@/test/support/checks'
import { findings } from '@/test/support/facts'
import { packed } from '@/test/support/installed'

const HEADING =
  'librocrand.so.1 librocrand1 #MINVER#\n| librocrand1 (>> 6.2)\n* Build-Depends-Package: librocrand-dev\n rocrand_old@Base 5.0\n'

test.each([
  [{ symbols: `${HEADING} rocrand_new@Base 6.1\n` }, ['symbols']],
  [{ symbols: HEADING, shlibs: 'librocrand 1 librocrand1 (>= 6.4)' }, ['symbols']],
  [{ symbols: `${HEADING} rocrand_new@Base 6.4\n`, shlibs: 'librocrand 1 librocrand1' }, []],
  [{ symbols: `${HEADING} rocrand_new@Base 0 1\n` }, []],
  [{ shlibs: 'librocrand 1 librocrand1\n' }, ['shlibs']],
  [{ shlibs: 'librocrand 1 librocrand1 (>= 6.4), libc6\n' }, []],
  [{}, []],
])('%j', async (control, expected) => {
  const old = await packed('librocrand1', { version: '6.1-1', binaries: [rand('rocrand_old')] })
  const next = await packed('librocrand1', {
    version: '6.4-1',
    binaries: [rand('rocrand_old', 'rocrand_new')],
    control,
  })
  const found = findings('minimum-too-low', [next], [old])
  expect(found).toMatchObject(expected.map((kind) => ({ kind, severity: 'blocker', symbols: ['rocrand_new'] })))
})
