// AOTriton's kernel images. The layout is in its packed_kernel.cc, "AKS2 Format", and aks2.py writes it.
import { sum } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import { decompress } from '../archives/decompress'
import { Fields } from '../bytes/fields'
import { hasMagic, type Reader } from '../bytes/reader'
import type { CodeImage } from './code-object'
import type { Workspace } from './workspace'

const HEADER_BYTES = 16
const ENTRY_BYTES = 20
const ZIP_MEMBER = 'PK\x03\x04'
const ZIP_HEADER_BYTES = 30
const SIZES_FOLLOW = 8

export function isAks2(head: Buffer): boolean {
  return hasMagic(head, 'AKS2')
}

/** Newer releases keep each kernel's images in one ZIP file, uncompressed (ROCm/aotriton#177). */
export function isStoredZip(head: Buffer): boolean {
  return (
    hasMagic(head, ZIP_MEMBER) &&
    head.length >= ZIP_HEADER_BYTES &&
    (head.readUInt16LE(6) & SIZES_FOLLOW) === 0 &&
    head.readUInt16LE(8) === 0
  )
}

/** The code objects of an AKS2 file, or of a ZIP file of them. One file can serve several targets. */
export async function* aks2Images(file: Reader, workspace: Workspace): AsyncGenerator<CodeImage> {
  let isEmpty = true
  for (const pack of isAks2(file.peek(0, 4)) ? [file] : storedMembers(file, workspace)) {
    if (!isAks2(pack.peek(0, 4))) continue
    isEmpty = false
    const images = await unpack(pack, workspace)
    const plainSize = sum(images, ({ size }) => size)
    for (const bytes of images) {
      const stored = { bytes: Math.floor(pack.size * (bytes.size / plainSize)), isShare: true }
      yield { target: null, compressedBundleVersion: null, bytes, stored }
    }
  }
  if (isEmpty) throw new InputError('a ZIP file that holds no kernel images')
}

async function unpack(pack: Reader, { budget, codeSpool }: Workspace): Promise<Reader[]> {
  const header = new Fields(pack.peek(0, HEADER_BYTES), 'an AKS2 header').seek(4)
  const plainSize = header.u32('plain size')
  const count = header.u32('kernel count')
  const directorySize = header.u32('directory size')
  budget.spend('unpackedBytes', plainSize)
  const content = decompress('xz', pack.from(HEADER_BYTES, 'an AKS2 file').chunks())
  const plain = await codeSpool.hold(content, plainSize, 'an AKS2 file')
  const directory = plain.slice(0, directorySize, 'the AKS2 directory')
  const images: Reader[] = []
  for (let left = count, position = 0; left > 0; left--) {
    budget.spend('entries')
    const entry = new Fields(directory.read(position, ENTRY_BYTES, 'an AKS2 entry'), 'an AKS2 entry').seek(8)
    const image = plain.slice(directorySize + entry.u32('offset'), entry.u32('size'), 'a kernel image')
    position += ENTRY_BYTES + entry.u32('name length')
    // A variant that did not compile keeps its entry, with no image.
    if (image.size > 0) images.push(image)
  }
  if (sum(images, ({ size }) => size) > plainSize) throw new InputError("corrupt: an AKS2 file's images overlap")
  return images
}

/** By their local headers (PKWARE's APPNOTE, 4.3.7), which the central directory follows. */
function* storedMembers(zip: Reader, { budget }: Workspace): Generator<Reader> {
  for (let position = 0; !hasMagic(zip.peek(position, 4), 'PK\x01\x02');) {
    budget.spend('entries')
    const header = zip.read(position, ZIP_HEADER_BYTES, 'a ZIP header')
    if (!isStoredZip(header))
      throw new InputError('corrupt: a ZIP file of kernel images has a member that is not stored')
    const start = position + ZIP_HEADER_BYTES + header.readUInt16LE(26) + header.readUInt16LE(28)
    const member = zip.slice(start, header.readUInt32LE(18), 'a ZIP member')
    yield member
    position = start + member.size
  }
}
