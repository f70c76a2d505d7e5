import { expect, test } from 'vitest'
import { remedies, withKernel } from '@/test/support/checks'
import { findings } from '@/test/support/facts'

test('fires when spilling begins, and not when it goes on', () => {
  expect(findings('kernel-regressed', withKernel({ spills: 3 }), withKernel({}))).toMatchObject([
    { targets: ['gfx900'], symbols: ['scale'] },
  ])
  expect(findings('kernel-regressed', withKernel({ scratchBytes: 64 }), withKernel({}))).toHaveLength(1)
  expect(findings('kernel-regressed', withKernel({ spills: 9, vgprs: 99 }), withKernel({ spills: 3 }))).toEqual([])
})

test('says what to do', () => {
  expect(remedies(findings('kernel-regressed', withKernel({ spills: 3 }), withKernel({})))).toEqual({
    spilling:
      'Benchmark these kernels against the baseline on gfx900. If they are slower, compare the compilers and their flags.',
  })
})
