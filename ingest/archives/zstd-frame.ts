import { InputError } from '@/lib/errors'
import type { Reader } from '../bytes/reader'

const RLE_BLOCK = 1

interface FrameHeader {
  size: number
  /** Null where the frame does not state it. */
  plainSize: number | null
  hasChecksum: boolean
}

/** The layout is in RFC 8878, 3.1.1. */
export function readFrameHeader(frame: Reader): FrameHeader {
  const descriptor = frame.read(4, 1, 'a zstd frame').readUInt8()
  const singleSegment = (descriptor >> 5) & 1
  const windowBytes = 1 - singleSegment
  const dictionaryBytes = (1 << (descriptor & 3)) >> 1
  const sizeBytes = descriptor >> 6 ? 1 << (descriptor >> 6) : singleSegment
  const sizeOffset = 5 + windowBytes + dictionaryBytes
  const stated = frame.read(sizeOffset, sizeBytes, 'a zstd frame').reduceRight((value, byte) => value * 256 + byte, 0)
  return {
    size: sizeOffset + sizeBytes,
    plainSize: sizeBytes === 0 ? null : stated + (sizeBytes === 2 ? 256 : 0),
    hasChecksum: (descriptor & 4) !== 0,
  }
}

/** How many bytes the frame at the start of `rest` takes, found by walking its blocks. */
export function zstdFrameSize(rest: Reader): number {
  const header = readFrameHeader(rest)
  let offset = header.size
  for (let isLast = false; !isLast;) {
    const block = rest.read(offset, 3, 'a zstd block').readUIntLE(0, 3)
    if (block === 0) throw new InputError('corrupt: a zstd block is blank')
    isLast = (block & 1) === 1
    offset += 3 + (((block >> 1) & 3) === RLE_BLOCK ? 1 : block >> 3)
  }
  return offset + (header.hasChecksum ? 4 : 0)
}

/** A frame that holds up to 128 KiB as they are. */
export function rawFrame(content: Buffer): Buffer {
  // The magic, no optional fields, a window of 128 KiB, and room for the header of a last block.
  const header = Buffer.from('28b52ffd0038000000', 'hex')
  header.writeUIntLE((content.length << 3) | 1, 6, 3)
  return Buffer.concat([header, content])
}

/** A frame that gives nothing (RFC 8878, 3.1.2). */
export function skippableFrame(size: number): Buffer {
  const frame = Buffer.alloc(size)
  frame.writeUInt32LE(0x184d2a50)
  frame.writeUInt32LE(size - 8, 4)
  return frame
}
