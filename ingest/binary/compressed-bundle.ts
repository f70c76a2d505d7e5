import { InputError } from '@/lib/errors'
import { decompress, zlibStreamSize } from '../archives/decompress'
import { Fields } from './fields'
import { hasMagic, type Reader } from './reader'
import type { Workspace } from './workspace'

const METHODS = ['zlib', 'zstd'] as const
const ZSTD_RLE_BLOCK = 1

export interface CompressedBundle {
  version: number
  /** With its header. */
  size: number
  unpack(workspace: Workspace): Promise<Reader>
}

export function isCompressedBundle(head: Buffer): boolean {
  return hasMagic(head, 'CCOB')
}

/** The header is in LLVM's ClangOffloadBundler.rst, "Compression and Decompression". `rest` may go on past the bundle. */
export async function readCompressedBundle(rest: Reader): Promise<CompressedBundle> {
  const header = new Fields(rest.peek(0, 32), 'a compressed bundle').seek(4)
  const version = header.u16('version')
  const method = METHODS[header.u16('method')]
  if (version < 1 || version > 3) throw new InputError(`a compressed bundle has the unknown version ${version}`)
  if (!method) throw new InputError('a compressed bundle has an unknown compression method')
  const readSize = (field: string): number => (version === 3 ? header.u64(field) : header.u32(field))
  const statedSize = version === 1 ? null : readSize('total size')
  const plainSize = readSize('plain size')
  header.skip(8, 'hash')

  const data = rest.from(header.position, 'a compressed bundle')
  const size =
    statedSize ?? header.position + (method === 'zstd' ? zstdFrameSize(data) : await zlibStreamSize(data.chunks()))
  const body = rest.slice(header.position, size - header.position, 'a compressed bundle')
  return {
    version,
    size,
    unpack(workspace) {
      workspace.budget.spend('unpackedBytes', plainSize)
      return workspace.codeSpool.hold(decompress(method, body.chunks()), plainSize, 'a compressed bundle')
    },
  }
}

/** Version 1 states no size, so its end is found by walking the frame's blocks (RFC 8878, 3.1.1). */
function zstdFrameSize(frame: Reader): number {
  const descriptor = frame.read(4, 1, 'a zstd frame').readUInt8()
  const singleSegment = (descriptor >> 5) & 1
  const contentSizeBytes = descriptor >> 6 ? 1 << (descriptor >> 6) : singleSegment
  const dictionaryBytes = (1 << (descriptor & 3)) >> 1
  const checksumBytes = descriptor & 4
  let offset = 5 + (1 - singleSegment) + dictionaryBytes + contentSizeBytes
  for (let isLast = false; !isLast;) {
    const block = frame.read(offset, 3, 'a zstd block').readUIntLE(0, 3)
    if (block === 0) throw new InputError('corrupt: a zstd block is blank')
    isLast = (block & 1) === 1
    offset += 3 + (((block >> 1) & 3) === ZSTD_RLE_BLOCK ? 1 : block >> 3)
  }
  return offset + checksumBytes
}
