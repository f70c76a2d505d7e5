// The layout is in SQLite's "Database File Format", sections 1.3, 1.6, 1.7 and 2.1.
import { InputError } from '@/lib/errors'
import { BIG_ENDIAN, Fields } from '../../../bytes/fields'
import { hasMagic, Reader } from '../../../bytes/reader'

const INTERIOR_PAGE = 5
const LEAF_PAGE = 13
const NUMBER_BYTES = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0]

/** Reads the rows of a table. SQLite itself would lock the file, and make others beside it. */
export class SqliteFile {
  private readonly file: Reader
  private readonly pageBytes: number
  private readonly usableBytes: number
  private readonly visited = new Set<number>()

  constructor(bytes: Buffer) {
    if (!hasMagic(bytes, 'SQLite format 3\0')) throw new InputError('not an SQLite database')
    this.file = Reader.ofBuffer(bytes)
    const header = this.file.read(16, 5, 'the header')
    this.pageBytes = header.readUInt16BE(0) === 1 ? 65536 : header.readUInt16BE(0)
    this.usableBytes = this.pageBytes - header.readUInt8(4)
  }

  /** Each row as the bytes of its columns. */
  *rowsOf(table: string): Generator<Buffer[]> {
    const [, , , root] = [...this.rowsBelow(1)].find(([, name]) => name?.toString() === table) ?? []
    if (!root?.length || root.length > 4) throw new InputError(`it has no table ${table}`)
    yield* this.rowsBelow(root.readUIntBE(0, root.length))
  }

  private page(number: number): Buffer {
    if (this.visited.has(number)) throw new InputError('corrupt: its pages form a loop')
    this.visited.add(number)
    return this.file.read((number - 1) * this.pageBytes, this.pageBytes, 'a page')
  }

  private *rowsBelow(number: number): Generator<Buffer[]> {
    const page = this.page(number)
    const at = (offset: number): Fields => new Fields(page, 'a page', BIG_ENDIAN).seek(offset)
    const start = number === 1 ? 100 : 0
    const kind = at(start).u8('kind')
    if (kind !== INTERIOR_PAGE && kind !== LEAF_PAGE) throw new InputError('corrupt: a page is of no table')
    const pointers = at(start + (kind === LEAF_PAGE ? 8 : 12))
    for (let left = at(start + 3).u16('cell count'); left > 0; left--) {
      const cell = at(pointers.u16('cell'))
      if (kind === LEAF_PAGE) yield columnsOf(this.payloadOf(page, cell))
      else yield* this.rowsBelow(cell.u32('child'))
    }
    if (kind === INTERIOR_PAGE) yield* this.rowsBelow(at(start + 8).u32('last child'))
  }

  private payloadOf(page: Buffer, cell: Fields): Buffer {
    const size = varint(cell)
    varint(cell)
    const most = this.usableBytes - 35
    const least = Math.floor(((this.usableBytes - 12) * 32) / 255) - 23
    const fitted = least + ((size - least) % (this.usableBytes - 4))
    const local = size <= most ? size : fitted <= most ? fitted : least
    const parts = [page.subarray(cell.position, cell.position + local)]
    let next = size > local ? cell.seek(cell.position + local).u32('overflow page') : 0
    while (next !== 0) {
      const overflow = this.page(next)
      parts.push(overflow.subarray(4, this.usableBytes))
      next = overflow.readUInt32BE(0)
    }
    return Buffer.concat(parts).subarray(0, size)
  }
}

function varint(fields: Fields): number {
  let value = 0
  for (let byte = 0x80; byte >= 0x80; value = value * 128 + (byte & 0x7f)) byte = fields.u8('a number')
  return value
}

function columnsOf(record: Buffer): Buffer[] {
  const header = new Fields(record, 'a row', BIG_ENDIAN)
  const end = varint(header)
  const columns: Buffer[] = []
  for (let offset = end; header.position < end;) {
    const type = varint(header)
    columns.push(record.subarray(offset, (offset += NUMBER_BYTES[type] ?? Math.floor((type - 12) / 2))))
  }
  return columns
}
