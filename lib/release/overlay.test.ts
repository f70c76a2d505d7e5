import { expect, test } from 'vitest'
import { judgeChange } from '@/lib/verdict/change'
import { at, BLAS } from '@/test/support/checks'
import { release } from '@/test/support/facts'
import { packed } from '@/test/support/installed'
import { mergedInputs } from './inputs'
import { stackOf } from './stack'

const holding = (name, folder, exports, more = {}) =>
  packed(name, { binaries: [at(folder, BLAS, { exports })], ...more })

async function upload(build, ...held) {
  const base = { release: stackOf(release(await Promise.all(held))), baseline: null }
  const { assessment } = await judgeChange(
    base,
    mergedInputs([{ builds: [await build] }]),
    async (stack) => stack.facts.builds,
  )
  return assessment.findings
    .filter(({ status }) => status === 'new')
    .map(({ check, package: name }) => `${check} ${name}`)
}

const publicOne = () => holding('librocblas4', 'usr/lib', ['a', 'b'])

test.each(['usr/lib/miopen', 'opt/miopen/lib'])(
  'a private copy in %s does not replace the public library',
  async (folder) => {
    expect(await upload(holding('libmiopen1', folder, ['a']), publicOne())).toEqual([])
  },
)

test('the public library replaces only its predecessor', async () => {
  const next = holding('rocblas', 'usr/lib/x86_64-linux-gnu', ['a'])
  const copy = holding('libmiopen1', 'usr/lib/miopen', ['a', 'c'])
  expect(await upload(next, publicOne(), copy)).toEqual(['symbol-removed rocblas'])
})
