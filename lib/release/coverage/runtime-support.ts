import type { TargetCode } from '../../facts'
import { isGeneric, SPIRV } from '../../rocm/targets'
import type { Consumer, Member } from '../binaries'
import { directDependencies } from '../loading/graph'
import { compareRocmVersions, rocmVersionOf } from '../rocm-version'
import { membersLike, type Stack } from '../stack'
import { gpusKnownTo, runtimeOf } from './runtime'

/** A form of GPU code that not every runtime reads. Between its two ROCm versions, the sources do not settle it. */
export interface CodeForm {
  what: string
  runtime: 'HIP' | 'ROCr'
  refusedBefore: string
  /** Null where no release is known to read it. */
  readFrom: string | null
  /** The runtime passes over it and takes other code of the same bundle. */
  isPassedOver?: true
  /** HIP leaves it to comgr, which reads it if it is built on this LLVM or a later one. */
  llvm?: number
  reference: string
  isUsedBy(code: TargetCode): boolean
}

export const CODE_FORMS: CodeForm[] = [
  {
    what: 'code object v6',
    runtime: 'ROCr',
    refusedBefore: '6.3',
    readFrom: '6.3',
    reference: 'https://github.com/ROCm/ROCR-Runtime/issues/321',
    isUsedBy: (code) => code.codeObjectVersions.includes(6),
  },
  {
    what: 'a code object version above 6',
    runtime: 'ROCr',
    refusedBefore: '6.3',
    readFrom: null,
    reference: 'https://llvm.org/docs/AMDGPUUsage.html#elf-code-object',
    isUsedBy: (code) => code.codeObjectVersions.some((version) => version > 6),
  },
  {
    what: 'compressed bundles',
    runtime: 'HIP',
    refusedBefore: '6.2',
    readFrom: '6.2',
    reference: 'https://github.com/ROCm/clr/pull/75',
    isUsedBy: (code) => code.compressedBundleVersions.length > 0,
  },
  {
    // HIP takes the plain size for the total size, which version 1 lacks. Fedora patches that.
    what: 'compressed bundles of version 1',
    runtime: 'HIP',
    refusedBefore: '6.2',
    readFrom: null,
    reference: 'https://github.com/ROCm/clr/issues/99',
    isUsedBy: (code) => code.compressedBundleVersions.includes(1),
  },
  {
    // The format came with LLVM 20 (llvm/llvm-project#122307). ROCm 6.3 has LLVM 18, 6.4 a fork of 19, and 7.0 has 20.
    what: 'compressed bundles of version 3',
    runtime: 'HIP',
    refusedBefore: '6.4',
    readFrom: '7.0',
    llvm: 20,
    reference: 'https://github.com/llvm/llvm-project/pull/152600',
    isUsedBy: (code) => code.compressedBundleVersions.includes(3),
  },
  {
    what: 'generic targets',
    runtime: 'HIP',
    refusedBefore: '6.4',
    readFrom: '6.4',
    isPassedOver: true,
    reference: 'https://github.com/ROCm/clr/blob/rocm-6.4.0/hipamd/src/hip_code_object.cpp',
    isUsedBy: (code) => isGeneric(code.target),
  },
  {
    what: 'SPIR-V',
    runtime: 'HIP',
    refusedBefore: '6.4',
    readFrom: '6.4',
    isPassedOver: true,
    reference: 'https://rocm.docs.amd.com/projects/llvm-project/en/docs-6.4.0/conceptual/spirv.html',
    isUsedBy: (code) => code.target === SPIRV,
  },
]

export type Support = { state: 'read' | 'unknown' | 'unsettled' } | { state: 'refused'; version: string }

/** Whether the release's runtime would read a binary's code of one form. Of several runtimes, the newest counts. */
export function supportFor(stack: Stack, consumer: Consumer, form: CodeForm): Support {
  const runtimes = runtimesOf(stack, consumer, form)
  const versions = runtimes.map(({ build }) => rocmVersionOf(build))
  const newest = (some: (string | null)[]): string | undefined =>
    some
      .filter((each) => each !== null)
      .sort(compareRocmVersions)
      .at(-1)
  const stated = newest(versions)
  if (stated && form.readFrom && compareRocmVersions(stated, form.readFrom) >= 0) return { state: 'read' }
  const bounds = runtimes.map((runtime, at) => versions[at] ?? newestPossible(runtime))
  const version = newest(bounds)
  if (!version || bounds.includes(null)) return { state: 'unknown' }
  const hasNewComgr = runtimes.some((runtime) => llvmOfComgr(stack, runtime) >= (form.llvm ?? Infinity))
  if (compareRocmVersions(version, form.refusedBefore) < 0 && !hasNewComgr)
    return { state: 'refused', version: version === stated ? version : `${version} or older` }
  return { state: versions.includes(null) ? 'unknown' : 'unsettled' }
}

/** A bundled HIP often has no version, but its soname tells ROCm 5, and from 6.4 its strings name the generic targets. */
function newestPossible(runtime: Member): string | null {
  const { value: gpus, basis } = gpusKnownTo(runtime)
  if (runtime.stem !== 'libamdhip64' || basis !== 'bytes') return null
  return runtime.name.endsWith('.so.5') ? '5.7' : gpus?.some(isGeneric) ? null : '6.3'
}

function runtimesOf(stack: Stack, consumer: Consumer, { runtime }: CodeForm): Member[] {
  const { hip, rocr } = runtimeOf(stack, consumer)
  if (runtime === 'ROCr' && hip && rocr) return [rocr]
  return runtime === 'HIP'
    ? directDependencies(stack, consumer).filter(({ stem }) => stem === 'libamdhip64')
    : membersLike(stack, 'libhsa-runtime64', consumer)
}

/** Zero where the release holds no comgr that links to a shared LLVM. */
function llvmOfComgr(stack: Stack, hip: Member): number {
  const needed = directDependencies(stack, hip).flatMap(({ stem, file }) =>
    stem === 'libamd_comgr' ? file.needed : [],
  )
  return Math.max(0, ...needed.map((name) => Number(/^libLLVM(?:-|\.so\.)(\d+)/.exec(name)?.[1] ?? 0)))
}
