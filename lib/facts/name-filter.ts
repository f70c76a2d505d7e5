// A Bloom filter. It never denies a name that it was made from, and wrongly admits about one other in 300.
import { hash } from 'node:crypto'

const BITS_PER_NAME = 12
const PROBES = 8
/** At this size, a small repository's filter is as good as a list. */
const LEAST_BYTES = 256

function bitsOf(name: string, bytes: number): number[] {
  const digest = hash('sha256', name, 'buffer')
  return Array.from({ length: PROBES }, (_, at) => digest.readUInt32LE(4 * at) % (8 * bytes))
}

export function nameFilter(names: string[]): Buffer {
  const filter = Buffer.alloc(LEAST_BYTES + Math.ceil((names.length * BITS_PER_NAME) / 8))
  for (const name of names)
    for (const bit of bitsOf(name, filter.length)) filter[bit >> 3] = (filter[bit >> 3] ?? 0) | (1 << (bit & 7))
  return filter
}

export function mayHoldName(filter: Buffer, name: string): boolean {
  return bitsOf(name, filter.length).every((bit) => (filter[bit >> 3] ?? 0xff) & (1 << (bit & 7)))
}
