import type { Kernel } from '@/lib/facts'
import { SPIRV } from '@/lib/rocm/targets'
import { sum } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import { type Elf, EM_AMDGPU, readElf } from './elf'
import { Fields } from '../bytes/fields'
import { readMetadata } from './kernel-metadata'
import { alignUp, type Reader } from '../bytes/reader'
import { isSpirv, readSpirvKernels } from './spirv'
import { targetOfFlags, targetOfId, unnamedTarget } from './target-ids'
import type { Workspace } from './workspace'

const SHT_NOTE = 7
const PT_NOTE = 4
const NT_AMD_HSA_METADATA = 10
const NT_AMD_HSA_ISA_NAME = 11
const NT_AMDGPU_METADATA = 32

/** What code takes up in its file. It is a share where it was compressed together with other processors' code. */
interface Stored {
  bytes: number
  isShare: boolean
}

export interface CodeObject {
  target: string
  /** Null for SPIR-V. */
  version: number | null
  compressedBundleVersion: number | null
  bytes: number
  stored: Stored
  kernels: Kernel[]
}

/** GPU code where it was found. `bytes` can be read only until the next one is found. */
export interface CodeImage {
  /** As its bundle or kpack states it. Null for a file of its own. */
  target: string | null
  compressedBundleVersion: number | null
  bytes: Reader
  /** Absent where it lies in the file as it is. */
  stored?: Stored
}

export async function readCodeObject(image: CodeImage, workspace: Workspace): Promise<CodeObject> {
  const { bytes, compressedBundleVersion } = image
  workspace.budget.spend('codeObjects')
  const found = {
    compressedBundleVersion,
    bytes: bytes.size,
    stored: image.stored ?? { bytes: bytes.size, isShare: false },
  }
  if (isSpirv(bytes.peek(0, 4))) {
    return { ...found, target: SPIRV, version: null, kernels: readSpirvKernels(bytes, workspace) }
  }

  const elf = readElf(bytes)
  if (elf.machine !== EM_AMDGPU) throw new InputError(`not AMD GPU code: its ELF machine is ${elf.machine}`)
  for (const { offset, size } of elf.segments) bytes.slice(offset, size, 'a segment')
  const version = elf.abiVersion + 2
  const named = image.target ?? targetOfFlags(elf.flags, version)
  if (named && workspace.isOutline) return { ...found, target: named, version, kernels: [] }
  const { kernels, statedTarget } = await readNotes(elf, workspace)
  const target = named ?? targetOfId(statedTarget) ?? unnamedTarget(elf.flags)
  if (!target)
    throw new InputError(
      `its processor number 0x${(elf.flags & 0xff).toString(16)} is no AMDGCN processor, and it names no target`,
    )
  return { ...found, target, version, kernels }
}

async function readNotes(elf: Elf, workspace: Workspace): Promise<{ kernels: Kernel[]; statedTarget: string }> {
  const kernels: Kernel[][] = []
  let statedTarget = ''
  for (const { type, content } of notesOf(elf)) {
    const read = (): Buffer => content.read(0, content.size, 'a note')
    if (type === NT_AMDGPU_METADATA) {
      const metadata = readMetadata(read(), workspace)
      kernels.push(metadata.kernels)
      statedTarget = metadata.target ?? statedTarget
    } else if (type === NT_AMD_HSA_METADATA) {
      const { readKernelsV2 } = await import('./kernel-metadata-v2')
      kernels.push(readKernelsV2(read(), workspace))
    } else if (type === NT_AMD_HSA_ISA_NAME) {
      statedTarget = read()
        .toString()
        .replace(/[\0+].*/s, '')
    }
  }
  return { kernels: kernels.flat(), statedTarget }
}

function* notesOf({ file, sections, segments }: Elf): Generator<{ type: number; content: Reader }> {
  const ranges: { offset: number; size: number }[] = sections.length
    ? sections.filter(({ type }) => type === SHT_NOTE)
    : segments.filter(({ type }) => type === PT_NOTE)
  if (sum(ranges, ({ size }) => size) > file.size) throw new InputError('corrupt: its notes overlap')
  for (const range of ranges) {
    const notes = file.slice(range.offset, range.size, 'the notes')
    for (let offset = 0; offset < notes.size;) {
      const header = new Fields(notes.peek(offset, 12), 'a note')
      const start = offset + 12 + alignUp(header.u32('name size'), 4)
      const content = notes.slice(start, header.u32('size'), 'a note')
      yield { type: header.u32('type'), content }
      offset = start + alignUp(content.size, 4)
    }
  }
}
