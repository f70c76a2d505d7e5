import { once, oncePer } from '../collections'
import type { Export } from '../facts'
import { baseName, isMangled } from '../facts/cxx-names'
import { globsMatcher, orEverything } from '../glob'
import type { Policy } from '../policy'
import type { Member } from './binaries'
import { kernelNames, ownCode } from './gpu-code'
import { exportBaseName, isCxx, isWeak } from './symbols'

export const NOISE_KINDS = [
  'hip-internal',
  'linker',
  'version-node',
  'kernel-handle',
  'embedded-source',
  'private',
  'optional',
  'weak-cxx',
] as const
export type NoiseKind = (typeof NOISE_KINDS)[number]

const STUB = '__device_stub__'
const LINKER_SYMBOL = /^(_init|_fini|_edata|_end|_etext|__end__|_*bss_(start|end)_*|__(start|stop)_\w+)$/
const VERSION_NODE = /^([A-Za-z_]+_\d+(\.\d+)+|(ROCR|HSAKMT|ROCTX|ROCTRACER|OPENCL|HIPRTC)_\d+)$/
/** RCCL hides its device stubs, so in a report only the name tells its kernel handles. */
const RCCL_KERNEL = /^(nccl|rccl|msccl)(Dev|Sym)?Kernel/

/** A list of nothing but exceptions is read in the way that blocks more. */
const matchers = oncePer((policy: Policy) => ({
  isPrivate: globsMatcher(policy.private),
  isPublic: globsMatcher(orEverything(policy.public)),
}))

/** A pattern may spell a symbol as it is exported or by its C++ base name, such as `amd::smi::*`. */
function matches(matcher: (...names: string[]) => boolean, symbol: Export): boolean {
  return isCxx(symbol) ? matcher(symbol.name, exportBaseName(symbol)) : matcher(symbol.name)
}

export function isPublic(policy: Policy, symbol: Export): boolean {
  return policy.public.length > 0 && matches(matchers(policy).isPublic, symbol)
}

export function isPrivate(policy: Policy, symbol: Export): boolean {
  return policy.private.length > 0 && matches(matchers(policy).isPrivate, symbol) && !isPublic(policy, symbol)
}

const handlesOf = oncePer((member: Member) => ({
  kernels: once(() => kernelNames(ownCode(member))),
  stubbed: once(() => {
    const stubs = member.file.exports.items().filter(({ name }) => name.includes(STUB))
    return new Set(stubs.map(({ name }) => baseName(name).replace(STUB, '')))
  }),
}))

/** The compiler exports a pointer-sized object under each kernel's name, and a stub function that launches it. */
function isKernelHandle(member: Member, symbol: Export): boolean {
  if (symbol.name.includes(STUB)) return true
  if (symbol.type === 'function') return false
  const { kernels, stubbed } = handlesOf(member)
  if (symbol.type === 'object' && (symbol.size ?? 8) <= 8 && kernels().has(symbol.name)) return true
  if (symbol.type !== null && stubbed().size === 0) return false
  const base = exportBaseName(symbol)
  return stubbed().has(base) || (symbol.type === null && isMangled(symbol.name) && RCCL_KERNEL.test(base))
}

/** Why an export is no part of a library's interface, or null if it is. */
export function noiseKind(policy: Policy, member: Member, symbol: Export): NoiseKind | null {
  const { name } = symbol
  if (/^__hip_(cuid_|fatbin|gpubin_handle)/.test(name)) return 'hip-internal'
  if (LINKER_SYMBOL.test(name)) return 'linker'
  if (name === symbol.version || (!member.file.knows.symbolVersions && VERSION_NODE.test(name))) return 'version-node'
  if (name.startsWith('MIOPEN_KERNEL_')) return 'embedded-source'
  if (symbol.optional) return 'optional'
  if (isCxx(symbol) && isWeak(symbol)) return 'weak-cxx'
  if (isPrivate(policy, symbol)) return 'private'
  return isKernelHandle(member, symbol) ? 'kernel-handle' : null
}
