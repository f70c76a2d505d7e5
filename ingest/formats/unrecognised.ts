import { opendir, realpath } from 'node:fs/promises'
import { basename, extname, join } from 'node:path'
import { isSystemLibrary } from '@/lib/release/loading/origins'
import { knownComponent } from '@/lib/rocm/components'
import { InputError } from '@/lib/errors'
import { AR_MAGIC } from '../archives/ar'
import { ByteStream } from '../archives/byte-stream'
import { compressionOf, unpacked } from '../archives/decompress'
import type { Entry } from '../archives/entry'
import { RPM_MAGIC } from '../archives/rpm-header'
import { isTar } from '../archives/tar'
import { isZip, zipEntries } from '../archives/zip'
import { isNamedAsLibrary } from '../binary/host-file'
import { hasMagic, Reader, withFileReader } from '../bytes/reader'
import { TRANSFER_MAGIC } from '../transfer/header'
import { binaryKindOf } from './binary-files'
import { isHidden } from './hidden'
import type { InputFile } from './format'
import { isNamedAsContainer, isNamedAsPackage } from './package-names'

/** 7-Zip, RAR, cpio and SquashFS. */
const CLOSED_ARCHIVES = ['7z\xbc\xaf\x27\x1c', 'Rar!\x1a\x07', '070701', '070707', 'hsqs']
const PACKAGE_MAGICS = [`${AR_MAGIC}debian-binary`, RPM_MAGIC, TRANSFER_MAGIC]
const LFS_POINTER = 'version https://git-lfs'
const TAR_HEADER_BYTES = 512
/** bzip2 gives nothing until it has a whole block. */
const COMPRESSED_BLOCK_BYTES = 2 ** 20

function isArchive(head: Buffer): boolean {
  return isTar(head) || CLOSED_ARCHIVES.some((magic) => hasMagic(head, magic))
}

function holdsMore(head: Buffer): boolean {
  const isPackage = PACKAGE_MAGICS.some((magic) => hasMagic(head, magic))
  return isPackage || isArchive(head) || isZip(head) || compressionOf(head) !== null
}

async function headOfUnpacked(chunks: AsyncIterable<Buffer>): Promise<Buffer | null> {
  const stream = new ByteStream(unpacked(chunks))
  try {
    return await stream.peek(TAR_HEADER_BYTES)
  } catch (error) {
    if (error instanceof InputError) return null
    throw error
  } finally {
    await stream.close()
  }
}

/** The first bytes of what a file holds once it is decompressed, or null if that fails. */
export function unpackedHead(path: string): Promise<Buffer | null> {
  return withFileReader(path, (file) => headOfUnpacked(file.chunks()))
}

/** Whether a file in an archive is an archive itself, as the layer of an image is. The entry comes back unread. */
export async function peekInto(entry: Entry): Promise<{ entry: Entry; mayHoldPackages: boolean }> {
  if (entry.kind !== 'file') return { entry, mayHoldPackages: false }
  const { path, size } = entry
  const stream = new ByteStream(entry.content)
  const head = await stream.peek(TAR_HEADER_BYTES)
  async function mayHoldPackages(): Promise<boolean> {
    if (binaryKindOf(path, head)) return false
    if (isNamedAsContainer(path)) return true
    // Documents, Java's classes and NumPy's arrays are ZIP files too, and their names say so.
    if (isZip(head)) return extname(path) === ''
    if (!compressionOf(head)) return holdsMore(head)
    const inner = await headOfUnpacked(Reader.ofBuffer(await stream.peek(COMPRESSED_BLOCK_BYTES)).chunks())
    return inner ? holdsMore(inner) : size > COMPRESSED_BLOCK_BYTES
  }
  return { mayHoldPackages: await mayHoldPackages(), entry: { ...entry, content: stream.rest() } }
}

/** Why a file that no format recognises could still be a package or hold one. Null if it cannot. */
export async function whyItCouldBePackage({ name, path, head }: InputFile): Promise<string | null> {
  const UNPACK = 'Unpack it, or take it out of the folder'
  if (isZip(head)) {
    for await (const entry of zipEntries(path)) {
      if (isHidden(entry.path)) continue
      if (isNamedAsContainer(entry.path) || isNamedAsLibrary(entry.path) || (await peekInto(entry)).mayHoldPackages)
        return `a ZIP archive that holds ${entry.path}. ${UNPACK}`
    }
    return null
  }
  if (isArchive(head)) return `an archive that is not read. ${UNPACK}`
  if (compressionOf(head)) {
    const inner = await unpackedHead(path)
    if (inner && holdsMore(inner)) return `a compressed package or archive. ${UNPACK}`
  }
  if (isNamedAsLibrary(name) && hasMagic(head, LFS_POINTER)) return 'a Git LFS pointer, in place of the library'
  return isNamedAsContainer(name) ? `named as a package or an archive, in no form that is read. ${UNPACK}` : null
}

const SYSTEM_FOLDER = /^\/(usr\/)?(s?bin|lib\w*|include|share|etc)(\/|$)/

/**
 * A link in an unpacked package can lead to this machine's compiler, Python or zlib, and a development link to its copy
 * of the library. One that bears the soname of any other library was put there to be judged.
 */
export async function isOfThisMachine(link: string): Promise<boolean> {
  const name = basename(link)
  return SYSTEM_FOLDER.test(await realpath(link)) && (!/\.so\.\d/.test(name) || isSystemLibrary(name))
}

/** A link may lead to the whole of /usr, so the search gives up after this many entries. */
const MOST_ENTRIES = 10_000

/** A package or a library in or below a folder that is not read, nearest first. */
export async function packageBelow(root: string): Promise<string | null> {
  const isSystem = SYSTEM_FOLDER.test(await realpath(root))
  const isOwed = (name: string): boolean =>
    isSystem ? /\.so\.\d/.test(name) && knownComponent(name) !== null : isNamedAsLibrary(name)
  const folders = [root]
  let seen = 0
  for (const folder of folders) {
    for await (const entry of await opendir(folder).catch(() => [])) {
      if (isHidden(entry.name)) continue
      if (isNamedAsPackage(entry.name) || isOwed(entry.name)) return entry.name
      if (++seen > MOST_ENTRIES) return null
      if (entry.isDirectory()) folders.push(join(folder, entry.name))
    }
  }
  return null
}
