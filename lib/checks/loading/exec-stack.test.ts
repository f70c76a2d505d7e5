import { expect, test } from 'vitest'
import { alone, BLAS, remedies } from '@/test/support/checks'
import { build, findings, library, program } from '@/test/support/facts'
import { packed } from '@/test/support/installed'

test('fires only where the stack is known to be executable', () => {
  expect([true, false, null].map((execStack) => alone('exec-stack', { execStack }).length)).toEqual([1, 0, 0])
})

test('blocks a library, and warns of a program', async () => {
  const severities = async (execStack) => {
    const binaries = [library(BLAS, { execStack }), program('usr/bin/tool', { execStack })]
    return findings('exec-stack', [await packed('rocblas', { binaries })]).map(({ severity }) => severity)
  }
  expect(await severities(true)).toEqual(['blocker', 'warning'])
  expect(await severities(false)).toEqual([])
})

test('gives the remedy that fits each cause', () => {
  const binaries = [library(BLAS, { execStack: true }), program('usr/bin/tool', { execStack: true })]
  expect(remedies(findings('exec-stack', [build('rocblas', binaries)]))).toEqual({
    library: 'Link librocblas.so.4 with `-Wl,-z,noexecstack`.',
    program: 'Link tool with `-Wl,-z,noexecstack`.',
  })
})
