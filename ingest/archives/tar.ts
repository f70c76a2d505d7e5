import { InputError } from '@/lib/errors'
import { alignUp, hasMagic } from '../bytes/reader'
import { Budget } from '../limits'
import { ByteStream } from './byte-stream'
import { unpacked } from './decompress'
import { type Entry, entryPath, type Owner, symbolicLink } from './entry'
import { readGnuSparse, readPaxSparse, withHoles, type SparseFile, type SparseRecords } from './sparse'

const BLOCK = 512
const FILE_TYPES = ['0', '\0', '7']
/** A pax header for one entry and for all, and GNU's long name and long link target. */
const EXTENSION_TYPES = ['x', 'g', 'L', 'K']

interface Header {
  type: string
  path: string
  linkpath: string
  size: number
  sparseRecords?: SparseRecords
  sparse?: SparseFile
  mode: number
  owner: Owner
}

export function isTar(head: Buffer): boolean {
  return hasMagic(head, 'ustar', 257)
}

/**
 * Reads ustar, pax (both in POSIX's `pax` page) and GNU archives, compressed or not. `mayLackEnd` is for one that a
 * digest shows to be whole: some tools end a layer with its last file.
 */
export async function* tarEntries(chunks: AsyncIterable<Buffer>, { mayLackEnd = false } = {}): AsyncGenerator<Entry> {
  const stream = new ByteStream(unpacked(chunks))
  const budget = new Budget()
  const isOver = async (): Promise<boolean> => mayLackEnd && (await stream.peek(1)).length === 0
  try {
    if (await isOver()) return
    for (let header = await nextHeader(stream, budget); header; header = await nextHeader(stream, budget)) {
      const start = stream.position
      yield entryOf(header, stream)
      if (mayLackEnd) await stream.skipTo(start + header.size, header.path)
      if (await isOver()) return
      await stream.skipTo(start + alignUp(header.size, BLOCK), header.path)
      if (await isOver()) return
    }
    await stream.finish()
  } finally {
    await stream.close()
  }
}

function entryOf({ type, size, mode, owner, linkpath, ...header }: Header, stream: ByteStream): Entry {
  const path = entryPath(header.path)
  if (header.sparse)
    return {
      kind: 'file',
      path,
      size: header.sparse.size,
      mode,
      owner,
      content: withHoles(header.sparse, stream, path),
    }
  if (FILE_TYPES.includes(type)) return { kind: 'file', path, size, mode, owner, content: stream.take(size, path) }
  if (type === '1') return { kind: 'link', path, target: entryPath(linkpath) }
  if (type === '2') return symbolicLink(path, linkpath)
  return { kind: 'other', isFolder: type === '5', path, ...(type === '5' && { mode, owner }) }
}

/** Null at the end of the archive. */
async function nextHeader(stream: ByteStream, budget: Budget): Promise<Header | null> {
  const overrides: Partial<Header> = {}
  for (;;) {
    const block = await stream.read(BLOCK, 'a tar header')
    if (block.every((byte) => byte === 0)) return null
    const header = parseHeader(block)
    const isExtension = EXTENSION_TYPES.includes(header.type)
    budget.spend('unpackedBytes', BLOCK + (isExtension ? header.size : (overrides.size ?? header.size)))
    if (!isExtension) return withSparseMap({ ...header, ...overrides }, block, stream, budget)
    const data = (await stream.read(alignUp(header.size, BLOCK), 'a tar header')).subarray(0, header.size)
    if (header.type === 'x') Object.assign(overrides, parsePax(data))
    if (header.type === 'L') overrides.path = textField(data, 0, data.length)
    if (header.type === 'K') overrides.linkpath = textField(data, 0, data.length)
  }
}

async function withSparseMap(header: Header, block: Buffer, stream: ByteStream, budget: Budget): Promise<Header> {
  const { type, size, sparseRecords: records } = header
  if (type !== 'S' && !records) return header
  const sparse = await (records ? readPaxSparse(records, size, stream) : readGnuSparse(block, size, stream))
  budget.spend('unpackedBytes', sparse.size - sparse.storedSize)
  const path = records?.find(([key]) => key === 'name')?.[1] ?? header.path
  return { ...header, path, size: sparse.storedSize, sparse }
}

function parseHeader(block: Buffer): Header {
  const checksum = block.reduce((total, byte, index) => total + (index >= 148 && index < 156 ? 0x20 : byte), 0)
  if (checksum !== parseInt(textField(block, 148, 8), 8))
    throw new InputError('corrupt: a tar header has a wrong checksum')
  const prefix = hasMagic(block, 'ustar\0', 257) ? textField(block, 345, 155) : ''
  // GNU tar writes a size of 8 GiB or more in base 256, and marks it with the top bit.
  const isBinary = block.readUInt8(124) === 0x80
  const size = isBinary ? Number(block.readBigUInt64BE(128)) : parseInt(textField(block, 124, 12).trim() || '0', 8)
  return {
    type: block.toString('latin1', 156, 157),
    path: (prefix && `${prefix}/`) + textField(block, 0, 100),
    linkpath: textField(block, 157, 100),
    size: checkedSize(size),
    mode: parseInt(textField(block, 100, 8), 8) || 0,
    owner: {
      user: textField(block, 265, 32),
      group: textField(block, 297, 32),
      uid: idAt(block, 108),
      gid: idAt(block, 116),
    },
  }
}

/** A number too large for seven octal digits is in base 256, as a size is. */
function idAt(block: Buffer, offset: number): number {
  return block.readUInt8(offset) === 0x80
    ? block.readUInt32BE(offset + 4)
    : Math.abs(parseInt(textField(block, offset, 8), 8)) || 0
}

/** Each record is `<its length> <key>=<value>\n`. */
function parsePax(data: Buffer): Partial<Header> {
  const overrides: Partial<Header> = {}
  for (let offset = 0; offset < data.length;) {
    const length = parseInt(data.toString('latin1', offset, offset + 20), 10)
    const record = length > 0 ? /^\d+ ([^=]+)=(.*)\n$/s.exec(data.toString('utf8', offset, offset + length)) : null
    if (!record) throw new InputError('corrupt: a pax header has a malformed record')
    const [, key, value = ''] = record
    if (key === 'path' || key === 'linkpath') overrides[key] = value
    if (key === 'size') overrides.size = checkedSize(Number(value))
    if (key?.startsWith('GNU.sparse.')) (overrides.sparseRecords ??= []).push([key.replace('GNU.sparse.', ''), value])
    offset += length
  }
  return overrides
}

function checkedSize(size: number): number {
  if (!Number.isInteger(size) || size < 0) throw new InputError('corrupt: a tar header has a malformed size')
  return size
}

function textField(bytes: Buffer, offset: number, length: number): string {
  const field = bytes.subarray(offset, offset + length)
  const end = field.indexOf(0)
  return field.toString('utf8', 0, end < 0 ? length : end)
}
