import { opendir } from 'node:fs/promises'
import { join } from 'node:path'
import { knownComponent } from '@/lib/rocm/components'
import { InputError } from '@/lib/errors'
import { AR_MAGIC } from '../archives/ar'
import { ByteStream } from '../archives/byte-stream'
import { compressionOf, unpacked } from '../archives/decompress'
import { RPM_MAGIC } from '../archives/rpm-header'
import { isTar } from '../archives/tar'
import { isZip, zipEntries } from '../archives/zip'
import { isNamedAsLibrary } from '../binary/host-file'
import { hasMagic, withFileReader } from '../bytes/reader'
import { TRANSFER_MAGIC } from '../transfer/header'
import type { InputFile } from './format'
import { isNamedAsContainer, isNamedAsPackage } from './package-names'

/** 7-Zip, RAR, cpio and SquashFS. */
const CLOSED_ARCHIVES = ['7z\xbc\xaf\x27\x1c', 'Rar!\x1a\x07', '070701', '070707', 'hsqs']
const PACKAGE_MAGICS = [`${AR_MAGIC}debian-binary`, RPM_MAGIC, TRANSFER_MAGIC]
const LFS_POINTER = 'version https://git-lfs'

function isArchive(head: Buffer): boolean {
  return isTar(head) || CLOSED_ARCHIVES.some((magic) => hasMagic(head, magic))
}

/** The first bytes of what a file holds once it is decompressed, or null if that fails. */
export function unpackedHead(path: string): Promise<Buffer | null> {
  return withFileReader(path, async (file) => {
    const stream = new ByteStream(unpacked(file.chunks()))
    try {
      return await stream.peek(512)
    } catch (error) {
      if (error instanceof InputError) return null
      throw error
    } finally {
      await stream.close()
    }
  })
}

/** Why a file that no format recognises could still be a package or hold one. Null if it cannot. */
export async function whyItCouldBePackage({ name, path, head }: InputFile): Promise<string | null> {
  const UNPACK = 'Unpack it, or take it out of the folder'
  if (isZip(head)) {
    for await (const entry of zipEntries(path)) {
      if (isNamedAsContainer(entry.path) || isNamedAsLibrary(entry.path))
        return `a ZIP archive that holds ${entry.path}. ${UNPACK}`
    }
    return null
  }
  if (isArchive(head)) return `an archive that is not read. ${UNPACK}`
  if (compressionOf(head)) {
    const inner = await unpackedHead(path)
    const holdsMore = inner && (isArchive(inner) || isZip(inner) || compressionOf(inner))
    if (holdsMore || PACKAGE_MAGICS.some((magic) => inner && hasMagic(inner, magic)))
      return `a compressed package or archive. ${UNPACK}`
  }
  if (isNamedAsLibrary(name) && hasMagic(head, LFS_POINTER)) return 'a Git LFS pointer, in place of the library'
  return isNamedAsContainer(name) ? `named as a package or an archive, in no form that is read. ${UNPACK}` : null
}

/** By its soname or full name. A development link may point at this machine's own copy. */
export function isNamedAsRocmLibrary(name: string): boolean {
  return /\.so\.\d/.test(name) && knownComponent(name) !== null
}

/** A link may lead to the whole of /usr, so the search gives up after this many entries. */
const MOST_ENTRIES = 10_000

/** A package or a ROCm library in or below a folder that is not read, nearest first. */
export async function packageBelow(root: string): Promise<string | null> {
  const folders = [root]
  let seen = 0
  for (const folder of folders) {
    for await (const entry of await opendir(folder).catch(() => [])) {
      if (isNamedAsPackage(entry.name) || isNamedAsRocmLibrary(entry.name)) return entry.name
      if (++seen > MOST_ENTRIES) return null
      if (entry.isDirectory()) folders.push(join(folder, entry.name))
    }
  }
  return null
}
