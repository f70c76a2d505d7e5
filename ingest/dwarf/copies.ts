// What abidw reads of a file, packed so that it can wait in the database until there is an abidw that works.
import { createReadStream, createWriteStream } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { dirname } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { constants, createBrotliCompress, createBrotliDecompress } from 'node:zlib'

const FAST = { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } }

/** A copy is as long as its file and mostly holes, so it is never held unpacked. */
export async function packCopy(path: string): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await pipeline(createReadStream(path), createBrotliCompress(FAST), buffer))
}

export async function unpackCopy(packed: Uint8Array, path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true })
  await pipeline([packed], createBrotliDecompress(), createWriteStream(path))
}
