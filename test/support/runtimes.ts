// A HIP and a ROCr with and without Debian's fallback, and libraries that load them.
import { FACT_VERSIONS, type Build, type Library, type RuntimeMark } from '@/lib/facts'
import type { Policy } from '@/lib/policy'
import { ownCoverage } from '@/lib/release/coverage/coverage'
import { stackOf } from '@/lib/release/stack'
import { build, library, release, tensile } from './facts'

export const HIP5 = 'libamdhip64.so.5'
export const HIP6 = 'libamdhip64.so.6'
export const ROCR = 'libhsa-runtime64.so.1'
export const RAND = 'librocrand.so.1'
export const GPUS = 'gfx900 gfx902 gfx906 gfx90a gfx1010 gfx1012 gfx1030 gfx1031 gfx1032 gfx1100 gfx1103 gfx1152'.split(
  ' ',
)

export const bytes = (marks: RuntimeMark[], targets = GPUS) => ({ runtime: { targets, marks } })
const scannedFor = (facts: object) => ('runtime' in facts ? {} : { versions: { ...FACT_VERSIONS, 'gpu-code': 3 } })
export const hip = (soname: string, more = {}, version = '5.7.1-1', name = `hip${soname.at(-1)}`) =>
  build(name, [library(soname, { needed: [ROCR], ...more })], { version, ...scannedFor(more) })
export const rocr = (more = {}, version = '6.1.2-3', name = 'rocr-runtime') =>
  build(name, [library(ROCR, more)], { version, ...scannedFor(more) })
export const rand = (targets: string[], on = HIP5) => library(RAND, { targets, needed: [on] })
export const blas = (more = {}, withData?: string[]) =>
  build('rocblas', [library('librocblas.so.0', { targets: ['gfx1030'], needed: [HIP5], ...more })], {
    sideCode: [tensile(['gfx1030'], withData)],
  })

export const patched = [hip(HIP5, bytes(['fallback'])), rocr(bytes(['fallback']))]
export const plain = [hip(HIP6, bytes([]), '6.4.3-1'), rocr(bytes(['fallback']))]

export function gets(items: (Build | Library)[], target: string, policy: Partial<Policy> = {}) {
  const stack = stackOf(release(items, policy))
  return ownCoverage(
    stack,
    stack.members.find(({ name }) => /^libroc/.test(name))!,
    target,
  )
}
