import { createHash } from 'node:crypto'
import { inflateSync } from 'node:zlib'
import { LimitError, LIMITS } from '@/ingest/limits'
import { InputError } from '@/lib/errors'

const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz'
const BASE85 = `0123456789${LETTERS}!#$%&()*+-;<=>?@^_\`{|}~`

function damaged(): InputError {
  return new InputError('its binary patch is damaged or cut off')
}

/** Whether `bytes` is the file that a diff's `index` line names. Repositories that use SHA-256 have longer IDs. */
export function isGitBlob(bytes: Buffer, id: string): boolean {
  const hash = createHash(id.length > 40 ? 'sha256' : 'sha1')
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex').startsWith(id)
}

/** Applies the first block after `GIT binary patch`. The second is the way back. */
export function applyGitBinary(old: Buffer, lines: string[]): Buffer {
  const [header = '', ...rest] = lines
  const [, kind, size] = /^(literal|delta) (\d+)$/.exec(header) ?? []
  const end = rest.findIndex((line) => line.includes(' '))
  const data = inflate(Buffer.concat((end < 0 ? rest : rest.slice(0, end)).map(decodeLine)))
  if (data.length !== Number(size)) throw damaged()
  return kind === 'literal' ? data : applyDelta(old, data)
}

/** A letter gives the number of bytes, and each five digits after it give four of them. */
function decodeLine(line: string): Buffer {
  const length = LETTERS.indexOf(line.charAt(0)) + 1
  const bytes = Buffer.alloc(Math.ceil(length / 4) * 4)
  if (line.length !== 1 + (bytes.length / 4) * 5) throw damaged()
  for (let group = 0; group < bytes.length / 4; group++) {
    const digits = [...line.slice(1 + group * 5, 6 + group * 5)].map((digit) => BASE85.indexOf(digit))
    const value = digits.reduce((sum, digit) => sum * 85 + digit)
    if (digits.includes(-1) || value >= 2 ** 32) throw damaged()
    bytes.writeUInt32BE(value, group * 4)
  }
  return bytes.subarray(0, length)
}

function inflate(bytes: Buffer): Buffer {
  try {
    return inflateSync(bytes, { maxOutputLength: LIMITS.textBytes })
  } catch (error) {
    throw error instanceof RangeError ? new LimitError('textBytes') : damaged()
  }
}

/** See "Deltified representation" in gitformat-pack(5). */
function applyDelta(old: Buffer, delta: Buffer): Buffer {
  let position = 0
  const next = (): number => {
    const byte = delta[position++]
    if (byte === undefined) throw damaged()
    return byte
  }
  const size = (): number => {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = next()
      value += (byte & 0x7f) * scale
      if (byte < 0x80) return value
    }
  }
  const sparseNumber = (present: number, bytes: number): number => {
    let value = 0
    for (let index = 0; index < bytes; index++) if (present & (1 << index)) value += next() * 256 ** index
    return value
  }

  if (size() !== old.length) throw damaged()
  const length = size()
  if (!(length <= LIMITS.textBytes)) throw new LimitError('textBytes')
  const result = Buffer.alloc(length)
  let written = 0
  while (position < delta.length) {
    const instruction = next()
    const copies = instruction >= 0x80
    const start = copies ? sparseNumber(instruction, 4) : position
    const count = copies ? sparseNumber(instruction >> 4, 3) || 0x10000 : instruction
    const piece = (copies ? old : delta).subarray(start, start + count)
    if (piece.length !== count || written + count > length) throw damaged()
    written += piece.copy(result, written)
    if (!copies) position += count
  }
  if (written !== length) throw damaged()
  return result
}
