import type { Kernel } from '@/lib/abi/facts'
import { InputError } from '@/lib/errors'
import { MessagePack } from './messagepack'
import type { Workspace } from './workspace'

// The keys are those of LLVM's AMDGPUUsage, "Code Object V3 Metadata".
const NOTE_KEYS = ['amdhsa.kernels', 'amdhsa.target'] as const
const ARGUMENT_KEYS = ['.offset', '.size', '.value_kind'] as const
const COMMON_KINDS = ['by_value', 'global_buffer'] as const
const KERNEL_KEYS = [
  '.name',
  '.args',
  '.wavefront_size',
  '.vgpr_count',
  '.vgpr_spill_count',
  '.sgpr_spill_count',
  '.private_segment_fixed_size',
  '.group_segment_fixed_size',
] as const

export interface Metadata {
  /** The triple and target ID, which assembled code may leave out. */
  target: string | null
  kernels: Kernel[]
}

export function kernelNamed(name: string): Kernel {
  return { name, layout: null, wavefrontSize: null, vgprs: null, spills: null, scratchBytes: null, ldsBytes: null }
}

/** Reads one `NT_AMDGPU_METADATA` note. */
export function readMetadata(note: Buffer, workspace: Workspace): Metadata {
  const pack = new MessagePack(note, 'the kernel metadata')
  const metadata: Metadata = { target: null, kernels: [] }
  const readLayout = layoutReader(pack, workspace)
  for (let left = pack.mapSize(); left > 0; left--) {
    const key = pack.key(NOTE_KEYS)
    if (key === 'amdhsa.kernels') metadata.kernels = pack.list(() => readKernel(pack, readLayout, workspace))
    else if (key === 'amdhsa.target') metadata.target = pack.string()
    else pack.skip()
  }
  return metadata
}

function readKernel(pack: MessagePack, readLayout: () => string, workspace: Workspace): Kernel {
  workspace.budget.spend('kernels')
  const kernel = kernelNamed('')
  kernel.layout = ''
  for (let left = pack.mapSize(); left > 0; left--) {
    const key = pack.key(KERNEL_KEYS)
    if (key === null) pack.skip()
    else if (key === '.name') kernel.name = workspace.intern(pack.string())
    else if (key === '.args') kernel.layout = readLayout()
    else if (key === '.wavefront_size') kernel.wavefrontSize = pack.integer()
    else if (key === '.vgpr_count') kernel.vgprs = pack.integer()
    else if (key === '.private_segment_fixed_size') kernel.scratchBytes = pack.integer()
    else if (key === '.group_segment_fixed_size') kernel.ldsBytes = pack.integer()
    else kernel.spills = (kernel.spills ?? 0) + pack.integer()
  }
  if (kernel.name === '') throw new InputError('corrupt: the kernel metadata has a kernel without a name')
  return kernel
}

/** Instances of one template follow each other and mostly take the same arguments, which are then decoded once. */
function layoutReader(pack: MessagePack, workspace: Workspace): () => string {
  let last: { start: number; end: number; layout: string } | undefined
  return () => {
    if (last && pack.skipRepeat(last.start, last.end)) return last.layout
    const start = pack.position
    const explicit: string[] = []
    for (let left = pack.arraySize(); left > 0; left--) {
      const argument = readArgument(pack)
      if (argument !== null) explicit.push(argument)
    }
    last = { start, end: pack.position, layout: workspace.intern(explicit.join(',')) }
    return last.layout
  }
}

/** Null for an argument that the compiler added. */
function readArgument(pack: MessagePack): string | null {
  let offset: number | undefined, size: number | undefined, kind: string | undefined
  for (let left = pack.mapSize(); left > 0; left--) {
    const key = pack.key(ARGUMENT_KEYS)
    if (key === '.offset') offset = pack.integer()
    else if (key === '.size') size = pack.integer()
    else if (key === '.value_kind') kind = readKind(pack)
    else pack.skip()
  }
  if (offset === undefined || size === undefined || kind === undefined) {
    throw new InputError('corrupt: the kernel metadata has an argument without an offset, a size or a kind')
  }
  return kind.startsWith('hidden_') ? null : `${offset}:${size}:${kind}`
}

function readKind(pack: MessagePack): string {
  const start = pack.position
  const common = pack.key(COMMON_KINDS)
  if (common) return common
  pack.position = start
  return pack.string()
}
