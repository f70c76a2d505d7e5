import { expect, test } from 'vitest'
import { remedies } from '@/test/support/checks'
import { build, findings, reportedLibrary } from '@/test/support/facts'

const sound = reportedLibrary('librocblas.so.4', ['gemm'])
const unknown = reportedLibrary('librocblas.so.4', [], { knows: { ...sound.knows, exports: false } })
const stale = build('rocblas', [unknown], {
  defects: [{ kind: 'stale-report', path: 'abi_symbols', cause: 'it is old' }],
})

test('fires on a stale file, which gives no drift', () => {
  expect(findings('report-stale', [stale])).toMatchObject([{ severity: 'warning', items: ['abi_symbols'] }])
  expect(findings('symbol-removed', [stale], [sound])).toEqual([])
  expect(findings('report-stale', [sound])).toEqual([])
})

test('says what to do', () => {
  expect(remedies(findings('report-stale', [stale]))).toEqual({
    'stale-report': 'Rebuild the package, and commit abi_symbols together with its other report files.',
  })
})
