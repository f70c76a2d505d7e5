import { expect, test } from 'vitest'
import { assess } from '../verdict/assess'
import { filterDrift } from '../views/drift'
import { build, code, library, release, reportedLibrary, tensile } from '@/test/support/facts'
import { areKernelsChecked } from './drift-extent'

const judged = (before, after) => assess(release(after), release(before))
const fft = (...targets) => [library('librocfft.so.0', { targets })]

test('a report and a binary are compared on their side files, and that is marked as a part', () => {
  const sideCode = [tensile(['gfx1030'])]
  const measured = build('rocblas', [library('librocblas.so.4', { targets: ['gfx1030'] })], { sideCode })
  const reported = build('rocblas', [reportedLibrary('librocblas.so.4', [])], { sideCode })
  const [partial] = judged([reported], [measured]).drift
  expect(partial).toMatchObject({ codeCompared: 'side-files', targets: [{ kernelsAdded: 0, after: { kernels: 1 } }] })
  const [whole] = judged([measured], [measured]).drift
  expect(whole).toMatchObject({ codeCompared: 'all', targets: [{ after: { kernels: 2 } }] })
  expect([partial, whole].map(areKernelsChecked)).toEqual([false, true])
})

test('a processor that comes with a generic target gains its kernels', () => {
  const { drift } = judged(fft('gfx1100'), fft('gfx11-generic'))
  const on = (target) => drift[0].targets.find((row) => row.target === target)
  expect(on('gfx1151')).toMatchObject({ gained: true, kernelsAdded: 1, after: { targets: ['gfx11-generic'] } })
  expect(on('gfx1100')).toMatchObject({ gained: false, kernelsAdded: 0, kernelsRemoved: 0 })
})

test.each([
  ['gfx11-generic', 'gfx1151', 1],
  ['amdgcnspirv', 'gfx1151', 1],
  ['gfx11-generic', 'gfx1030', undefined],
])('a change in %s, seen from %s, is %s kernel', (shipped, target, added) => {
  const { drift } = judged(fft(code(shipped, ['a'])), fft(code(shipped, ['a', 'b'])))
  expect(filterDrift(drift, { target })[0]?.targets).toEqual(
    added && [expect.objectContaining({ target, kernelsAdded: added })],
  )
})

test("a removed library's exports are gone or moved, unless the newer release is partial", () => {
  const runtime = (...exports) => library('libhsa-runtime64.so.1', { exports: ['hsa_init', ...exports] })
  const before = [runtime(), library('libhsakmt.so.1', { exports: ['hsaKmtOpen', 'hsaKmtA', 'hsaKmtB', '_init'] })]
  const after = [runtime('hsaKmtOpen')]
  const { drift, findings } = judged(before, after)
  expect(drift.find(({ status }) => status === 'removed')).toMatchObject({
    exports: { removed: 3, noiseRemoved: 1 },
    movedTo: [{ library: 'libhsa-runtime64.so.1', exports: 1 }],
  })
  expect(findings.find(({ check }) => check === 'library-removed').details).toEqual([
    '3 exports removed: 2 gone and 1 now in libhsa-runtime64.so.1.',
  ])
  const partial = assess(release(after, {}, { complete: false }), release(before)).drift
  expect(partial.find(({ after }) => !after)).toMatchObject({ status: 'not-checked', exports: null })
})
