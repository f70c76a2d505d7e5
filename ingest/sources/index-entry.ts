import { quoted } from '@/ingest/text/lines'
import { InputError } from '@/lib/errors'
import type { Item, Revision } from './source'

const HEX_LENGTHS = new Map(Object.entries({ md5: 32, sha1: 40, sha224: 56, sha256: 64, sha384: 96, sha512: 128 }))

/** A package as an index lists it. */
export interface IndexEntry extends Item, Revision {
  architecture: string
  /** The URL that `file` starts from, where the index names another than the repository's. */
  base?: string
  /** The repository's URLs, best first, where a metalink names them. */
  mirrors?: string[]
}

/** The strongest of a file's checksums, each an algorithm and its digits, of those whose algorithm is known. */
export function strongestKey(checksums: [string, string][], what: string): string | undefined {
  const stated = new Map(checksums.map(([algorithm, hex]) => [algorithm.toLowerCase().replace('-', ''), hex]))
  const algorithm = [...HEX_LENGTHS.keys()].findLast((each) => stated.has(each))
  return algorithm && checksumKey(algorithm, stated.get(algorithm), what)
}

export function checksumKey(algorithm: string, hex: string | undefined, what: string): string {
  if (!hex) throw new InputError(`${what} has no checksum`)
  if (hex.length !== HEX_LENGTHS.get(algorithm) || !/^[\da-f]+$/i.test(hex)) {
    throw new InputError(`${what} has a malformed checksum: ${quoted(`${algorithm}:${hex}`)}`)
  }
  return `${algorithm}:${hex.toLowerCase()}`
}

interface Stated {
  name: string
  version: string | undefined
  architecture: string | undefined
  file: string | undefined
  algorithm: string
  checksum: string | undefined
  size: string | number | undefined
  base?: string | undefined
}

/** Checks what an index states of a selected package. To pass a faulty entry over would look like its removal. */
export function indexEntry({ name, version, architecture, file, algorithm, checksum, size, base }: Stated): IndexEntry {
  const what = `the entry of ${quoted(name)}`
  if (!version) throw new InputError(`${what} has no version`)
  if (!file) throw new InputError(`${what} has no file name`)
  if (/\p{C}/u.test([name, version, architecture, file, base].join())) throw new InputError(`${what} is not plain text`)
  if (size !== undefined && !/^\d{1,15}$/.test(String(size))) throw new InputError(`${what} has a malformed size`)
  return {
    key: checksumKey(algorithm, checksum, what),
    name,
    file,
    version,
    architecture: architecture ?? '',
    ...(size !== undefined && { size: Number(size) }),
    ...(base && { base }),
  }
}
