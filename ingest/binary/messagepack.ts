import { InputError } from '@/lib/errors'

/** The size of each fixed-size value from 0xc0 on, after its first byte. Zero for nil, false and true. */
const FIXED_SIZES: Record<number, number> = {
  0xc0: 0, 0xc2: 0, 0xc3: 0, 0xca: 4, 0xcb: 8, 0xcc: 1, 0xcd: 2, 0xce: 4, 0xcf: 8, 0xd0: 1, 0xd1: 2, 0xd2: 4, 0xd3: 8,
} // prettier-ignore

/**
 * Walks MessagePack (github.com/msgpack/msgpack, spec.md) and decodes only what is asked for.
 * One library can hold hundreds of megabytes of kernel metadata, of which a small part is kept.
 */
export class MessagePack {
  position = 0

  constructor(
    readonly bytes: Buffer,
    private readonly what: string,
  ) {}

  /** The number of pairs in the map that starts here. */
  mapSize(): number {
    const type = this.byte()
    if (type >> 4 === 0x8) return type & 0xf
    return type === 0xde || type === 0xdf ? this.unsigned(2 << (type - 0xde)) : this.fail('a map')
  }

  arraySize(): number {
    const type = this.byte()
    if (type >> 4 === 0x9) return type & 0xf
    return type === 0xdc || type === 0xdd ? this.unsigned(2 << (type - 0xdc)) : this.fail('a list')
  }

  integer(): number {
    const type = this.byte()
    if (type < 0x80) return type
    return type >= 0xcc && type <= 0xd3 ? this.unsigned(1 << (type & 3)) : this.fail('a count or a size')
  }

  string(): string {
    const start = this.advance(this.stringSize())
    return this.bytes.toString('utf8', start, this.position)
  }

  /** Which of `keys` the string here is, found without decoding it. They must be ASCII. */
  key<K extends string>(keys: readonly K[]): K | null {
    const size = this.stringSize()
    const start = this.advance(size)
    for (const key of keys) {
      if (key.length !== size) continue
      let index = 0
      while (index < size && key.charCodeAt(index) === this.bytes[start + index]) index++
      if (index === size) return key
    }
    return null
  }

  list<T>(readItem: () => T): T[] {
    const items: T[] = []
    for (let left = this.arraySize(); left > 0; left--) items.push(readItem())
    return items
  }

  /** Passes over `encoded`, if those are the bytes here. */
  skipIfSame(encoded: Buffer): boolean {
    const end = this.position + encoded.length
    if (end > this.bytes.length || encoded.compare(this.bytes, this.position, end) !== 0) return false
    this.position = end
    return true
  }

  /** Counts the values still to pass in place of recursing, so that no nesting can exhaust the stack. */
  skip(): void {
    for (let left = 1; left > 0; left--) {
      const type = this.byte()
      if (type < 0x80 || type >= 0xe0) continue
      if (type < 0x90) left += 2 * (type & 0xf)
      else if (type < 0xa0) left += type & 0xf
      else if (type < 0xc0) this.advance(type & 0x1f)
      else if (type >= 0xde) left += 2 * this.unsigned(2 << (type - 0xde))
      else if (type >= 0xdc) left += this.unsigned(2 << (type - 0xdc))
      else if (type >= 0xd9) this.advance(this.unsigned(1 << (type - 0xd9)))
      else if (type >= 0xc4 && type <= 0xc6) this.advance(this.unsigned(1 << (type - 0xc4)))
      else this.advance(FIXED_SIZES[type] ?? this.fail('a value'))
    }
  }

  private stringSize(): number {
    const type = this.byte()
    if (type >> 5 === 0b101) return type & 0x1f
    return type >= 0xd9 && type <= 0xdb ? this.unsigned(1 << (type - 0xd9)) : this.fail('a string')
  }

  private byte(): number {
    return this.bytes[this.position++] ?? this.fail('more data')
  }

  private unsigned(size: number): number {
    let value = 0
    for (let left = size; left > 0; left--) value = value * 256 + this.byte()
    return value
  }

  private advance(size: number): number {
    const start = this.position
    this.position += size
    return this.position <= this.bytes.length ? start : this.fail('more data')
  }

  private fail(expected: string): never {
    throw new InputError(
      `corrupt: ${this.what} lacks ${expected} at byte ${Math.min(this.position, this.bytes.length)}`,
    )
  }
}
