import { crc32 } from 'node:zlib'
import type { Entry as ZipEntry, ZipFile } from 'yauzl'
import { InputError, messageOf } from '@/lib/errors'
import { hasMagic } from '../bytes/reader'
import { Budget, checkLimit } from '../limits'
import { type Entry, entryPath, symbolicLink, textOf } from './entry'

const FILE_TYPE_BITS = 0o170000
const SYMBOLIC_LINK = 0o120000
/** Stored and deflated, and the others that packers offer (APPNOTE.TXT, 4.4.5). */
const READ_METHODS = [0, 8]
const OTHER_METHODS: Record<number, string> = { 9: 'Deflate64', 12: 'bzip2', 14: 'LZMA', 93: 'zstd', 95: 'xz' }

export function isZip(head: Buffer): boolean {
  return hasMagic(head, 'PK\x03\x04')
}

export async function* zipEntries(file: string): AsyncGenerator<Entry> {
  const { default: yauzl } = await import('yauzl')
  const zip = await yauzl.openPromise(file, { autoClose: false }).catch(refuse)
  const budget = new Budget()
  try {
    checkLimit('entries', zip.entryCount)
    const listing = zip.eachEntry()
    for (let next = await listing.next().catch(refuse); !next.done; next = await listing.next().catch(refuse)) {
      const { fileName, uncompressedSize: size, externalFileAttributes } = next.value
      budget.spend('unpackedBytes', size)
      const entry = {
        kind: 'file' as const,
        path: entryPath(fileName),
        size,
        packedSize: next.value.compressedSize,
        mode: externalFileAttributes >>> 16 || undefined,
        content: contentOf(zip, next.value),
      }
      const isLink = ((externalFileAttributes >>> 16) & FILE_TYPE_BITS) === SYMBOLIC_LINK
      try {
        if (fileName.endsWith('/')) yield { kind: 'other', path: entry.path }
        else yield isLink ? symbolicLink(entry.path, await textOf(entry)) : entry
      } finally {
        await entry.content.return(undefined)
      }
    }
  } finally {
    zip.close()
  }
}

/** yauzl checks sizes, and leaves the checksum to its caller. */
async function* contentOf(zip: ZipFile, entry: ZipEntry): AsyncGenerator<Buffer> {
  if (entry.isEncrypted()) throw new InputError(`${entry.fileName} is encrypted. Pack it again without a password`)
  if (!READ_METHODS.includes(entry.compressionMethod)) {
    const method = OTHER_METHODS[entry.compressionMethod] ?? `method ${entry.compressionMethod}`
    throw new InputError(
      `${entry.fileName} is compressed with ${method}, which is not read. Pack it again with deflate`,
    )
  }
  let checksum = 0
  try {
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      checksum = crc32(chunk, checksum)
      yield chunk
    }
  } catch (error) {
    refuse(error)
  }
  if (checksum !== entry.crc32) throw new InputError(`corrupt: ${entry.fileName} has a wrong checksum`)
}

/** Only the system's own errors name a system call. */
function refuse(error: unknown): never {
  if ((error as NodeJS.ErrnoException).syscall) throw error
  throw new InputError(`cut short, corrupt or not a ZIP archive (${messageOf(error)})`)
}
