// The lengths of x86-64 instructions, by the opcode maps in volume 2, appendix A of Intel's manual. A disassembler would
// tell far more, and take longer than unpacking the file does.

/** `invalid` means that the bytes are data, or that decoding began inside an instruction. */
export type Sort = 'plain' | 'sse' | 'avx' | 'avx-512' | 'cpuid' | 'invalid'

/**
 * What follows each opcode, a row of the map to a line. `.` nothing, `m` ModRM, `b` and `z` an immediate of one and of
 * four bytes, `B` and `Z` ModRM and such an immediate, `w` two bytes, `e` three, `j` always four, `o` an address,
 * `v` a whole operand, `t` and `T` as `B` and `Z` for TEST only. `p` is a prefix, `*` an escape and `x` no instruction.
 */
const ONE_BYTE = [
  'mmmmbzxxmmmmbzx*',
  'mmmmbzxxmmmmbzxx',
  'mmmmbzpxmmmmbzpx',
  'mmmmbzpxmmmmbzpx',
  'pppppppppppppppp',
  '................',
  'xx*mppppzZbB....',
  'bbbbbbbbbbbbbbbb',
  'BZxBmmmmmmmmmmmm',
  '..........x.....',
  'oooo....bz......',
  'bbbbbbbbvvvvvvvv',
  'BBw.**BZe.w..bx.',
  'mmmmxxx.mmmmmmmm',
  'bbbbbbbbjjxb....',
  'p.pp..tT......mm',
].join('')
const TWO_BYTE = [
  'mmmmx.....x.xm.B',
  'mmmmmmmmmmmmmmmm',
  'mmmmxxxxmmmmmmmm',
  '......x.*x*xxxxx',
  'mmmmmmmmmmmmmmmm',
  'mmmmmmmmmmmmmmmm',
  'mmmmmmmmmmmmmmmm',
  'BBBBmmm.mmxxmmmm',
  'jjjjjjjjjjjjjjjj',
  'mmmmmmmmmmmmmmmm',
  '...mBmmm...mBmmm',
  'mmmmmmmmmmBmmmmm',
  'mmBmBBBm........',
  'mmmmmmmmmmmmmmmm',
  'mmmmmmmmmmmmmmmm',
  'mmmmmmmmmmmmmmmm',
].join('')

export const LONGEST_INSTRUCTION = 15

function isSse(opcode: number): boolean {
  return (opcode & 0xf8) === 0x10 || (opcode & 0xf8) === 0x28 || (opcode >= 0x50 && opcode < 0x80) || opcode >= 0xd0
}

/** Steps through code. */
export class Instructions {
  constructor(
    private readonly code: Uint8Array,
    public position = 0,
  ) {}

  /** Moves past one instruction. */
  next(): Sort {
    const last = this.position + LONGEST_INSTRUCTION
    let opcode = this.byte()
    let isNarrow = false
    let isWide = false
    for (; ONE_BYTE[opcode] === 'p' && this.position < last; opcode = this.byte()) {
      isNarrow ||= opcode === 0x66
      isWide = (opcode & 0xf8) === 0x48
    }
    const bytes = isWide ? 8 : isNarrow ? 2 : 4
    if (opcode === 0xc5) return this.vector(1, 1, 'avx')
    if (opcode === 0xc4) return this.vector(this.peek() & 0x1f, 2, 'avx')
    if (opcode === 0x62) return this.peek(1) & 4 ? this.vector(this.peek() & 0xf, 3, 'avx-512') : 'invalid'
    if (opcode === 0x8f && this.peek() & 0x18) return this.xop()
    if (opcode !== 0x0f) return this.operands(ONE_BYTE[opcode], bytes, 'plain')
    opcode = this.byte()
    if (TWO_BYTE[opcode] !== '*')
      return this.operands(TWO_BYTE[opcode], bytes, opcode === 0xa2 ? 'cpuid' : isSse(opcode) ? 'sse' : 'plain')
    this.position++
    return this.operands(opcode === 0x38 ? 'm' : 'B', bytes, 'sse')
  }

  private byte(): number {
    return this.code[this.position++] ?? 0
  }

  private peek(ahead = 0): number {
    return this.code[this.position + ahead] ?? 0
  }

  private vector(map: number, prefixBytes: number, sort: Sort): Sort {
    this.position += prefixBytes
    const opcode = this.byte()
    const isOfModRm = map === 2 || (sort === 'avx-512' && (map === 5 || map === 6))
    const inFirstMap = opcode === 0x77 ? '.' : TWO_BYTE[opcode] === 'B' ? 'B' : 'm'
    return this.operands(map === 1 ? inFirstMap : map === 3 ? 'B' : isOfModRm ? 'm' : 'x', 4, sort)
  }

  /** AMD's Bulldozer had these beside AVX. */
  private xop(): Sort {
    const map = this.peek() & 0x1f
    this.position += 3
    return this.operands('BmZ'[map - 8], 4, 'avx')
  }

  private operands(form: string | undefined, bytes: number, sort: Sort): Sort {
    const immediate = Math.min(bytes, 4)
    switch (form) {
      case '.':
        return sort
      case 'm':
        return this.modRm(0, sort)
      case 'B':
        return this.modRm(1, sort)
      case 'Z':
        return this.modRm(immediate, sort)
      case 't':
      case 'T':
        return this.modRm(this.peek() & 0x30 ? 0 : form === 't' ? 1 : immediate, sort)
      case 'z':
        return this.skip(immediate, sort)
      case 'v':
        return this.skip(bytes, sort)
      case 'b':
        return this.skip(1, sort)
      case 'w':
        return this.skip(2, sort)
      case 'e':
        return this.skip(3, sort)
      case 'j':
        return this.skip(4, sort)
      case 'o':
        return this.skip(8, sort)
      default:
        return 'invalid'
    }
  }

  private modRm(immediate: number, sort: Sort): Sort {
    const byte = this.byte()
    const mode = byte >> 6
    const base = mode !== 3 && (byte & 7) === 4 ? this.byte() & 7 : byte & 7
    return this.skip(immediate + (mode === 1 ? 1 : mode === 2 || (mode === 0 && base === 5) ? 4 : 0), sort)
  }

  private skip(length: number, sort: Sort): Sort {
    this.position += length
    return sort
  }
}
