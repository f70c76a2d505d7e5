import { InputError } from '@/lib/errors'
import { decompress, zlibStreamSize } from '../archives/decompress'
import { zstdFrameSize } from '../archives/zstd-frame'
import { Fields } from '../bytes/fields'
import { hasMagic, type Reader } from '../bytes/reader'
import type { Workspace } from './workspace'

const METHODS = ['zlib', 'zstd'] as const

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
      const what = 'a compressed bundle'
      const plain = method === 'zstd' ? workspace.zstd.unpack(body, plainSize, what) : decompress(method, body.chunks())
      return workspace.codeSpool.hold(plain, plainSize, what)
    },
  }
}
