// Builders that the tests of several checks share.
import type { Topic } from '@/lib/checks/not-checked'
import type { Build, Kernel, SideCode } from '@/lib/facts'
import type { ReleaseFacts } from '@/lib/release/stack'
import { assess } from '@/lib/verdict/assess'
import type { Finding } from '@/lib/verdict/findings'
import { build, code, findings, library, release, type LibraryOptions } from './facts'

export const BLAS = 'librocblas.so.4'

export const at = (folder: string, soname: string, more = {}) =>
  library(soname, { path: `${folder}/${soname}`, ...more })

export const inOpt = (soname: string, more = {}) => at('opt/rocm/lib', soname, more)

export const rand = (...exports: NonNullable<LibraryOptions['exports']>) => library('librocrand.so.1', { exports })

export const randUser = (...imports: string[]) => library('libhiprand.so.1', { needed: ['librocrand.so.1'], imports })

export const fft = (...targets: string[]) => library('librocfft.so.0', { targets })

export const tensileBlas = (targets: string[], side: SideCode) =>
  build('rocblas', [library('librocblas.so.4', { targets })], { sideCode: [side] })

export const packedLibrary = (name: string) =>
  library(`lib${name}.so.1`, { kpack: { kernelName: name, searchPaths: ['../.kpack/all.kpack'] } })

export const kpacks = (name: string, ...targets: string[]) => ({
  kernelName: name,
  files: [],
  targets: targets.map((target) => code(target)),
})

export const withKernel = (kernel: Partial<Kernel>, soname = 'librocfft.so.0') => [
  library(soname, { targets: [code('gfx900', [{ name: 'scale', ...kernel }]), 'gfx906'] }),
]

export const partial = (builds: Build[]) => release(builds, {}, { complete: false })

/** One check's findings about a release of one library. */
export const alone = (check: string, more: LibraryOptions) => findings(check, [library('librocfft.so.0', more)])

/** The items that were not checked under one topic. */
export const unchecked = (facts: ReleaseFacts, what: Topic) =>
  assess(facts, null).notChecked.flatMap((each) => (each.what === what ? each.items : []))

/** The remedy for each kind among some findings. */
export const remedies = (...found: Finding[][]) =>
  Object.fromEntries(found.flat().map(({ kind, remedy }) => [kind, remedy]))
