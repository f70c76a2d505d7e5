// The start of LLVM bitcode names its writer: https://llvm.org/docs/BitCodeFormat.html
import { hasMagic } from '../bytes/reader'

/** The magic, and the entry into the identification block with IDs of five bits, as LLVM has written since 3.8. */
const START = 'BC\xc0\xde\x35\x14\x00\x00'
const FIRST_RECORD_BIT = 96
const DEFINE_ABBREVIATION = 2
/** The rest of the definition "code 1, then an array of 6-bit characters". */
const DEFINITION_BITS = 22
const UNABBREVIATED = 3
const CHARACTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._'
const LONGEST_NAME = 64

export function isBitcode(head: Buffer): boolean {
  return hasMagic(head, START)
}

/** Such as `LLVM19.0.0git`. */
export function bitcodeWriter(head: Buffer): string {
  let position = FIRST_RECORD_BIT
  const fixed = (width: number): number => {
    let value = 0
    for (let bit = 0; bit < width; bit++, position++)
      value |= (((head[position >> 3] ?? 0) >> (position & 7)) & 1) << bit
    return value
  }
  const variable = (): number => {
    const part = fixed(6)
    return part < 32 ? part : (part & 31) + 32 * variable()
  }
  let id = fixed(5)
  if (id === DEFINE_ABBREVIATION) {
    position += DEFINITION_BITS
    id = fixed(5)
  }
  // A name with another character, such as a hyphen, is written as a plain record, which begins with its code.
  if (id === UNABBREVIATED) variable()
  const character = (): string => (id === UNABBREVIATED ? String.fromCharCode(variable()) : CHARACTERS.charAt(fixed(6)))
  return Array.from({ length: Math.min(variable(), LONGEST_NAME) }, character).join('')
}
