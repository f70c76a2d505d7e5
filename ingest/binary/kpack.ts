import type { Library } from '@/lib/facts'
import { ascendingDistinct, groupBy, sortedGroups, sum } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import { ByteStream } from '../archives/byte-stream'
import { decompress } from '../archives/decompress'
import { readFrameHeader } from '../archives/zstd-frame'
import { readCodeObject, type CodeImage, type CodeObject } from './code-object'
import { Damage } from './damage'
import { sectionNamed, type Elf } from './elf'
import { Fields } from '../bytes/fields'
import { readKpackTable, type KpackEntry, type KpackTable } from './kpack-table'
import { MessagePack } from './messagepack'
import { hasMagic, type Reader } from '../bytes/reader'
import type { Workspace } from './workspace'

export type PackedBundle = Pick<KpackEntry, 'kernelName' | 'bundle' | 'target'>
export type KpackImage = CodeImage & PackedBundle

const WRAPPER_BYTES = 24
const MOST_WRAPPERS = 2 ** 16

/** Each wrapper that a binary registers is `HIPK`, a version, a pointer and its bundle's number (`elf/kpack_transform.py`). */
export function registeredBundles(elf: Elf): number[] {
  const wrappers = sectionNamed(elf, '.hipFatBinSegment')?.peek(0, MOST_WRAPPERS * WRAPPER_BYTES) ?? Buffer.alloc(0)
  const bundles: number[] = []
  for (let at = 0; at + WRAPPER_BYTES <= wrappers.length; at += WRAPPER_BYTES) {
    if (hasMagic(wrappers, 'HIPK', at)) bundles.push(wrappers.readInt32LE(at + 16))
  }
  return ascendingDistinct(bundles.filter((bundle) => bundle >= 0))
}

/** Reads a library's `.rocm_kpack_ref` section. */
export function readKpackReference(section: Reader): NonNullable<Library['kpack']> {
  const pack = new MessagePack(section.read(0, section.size, 'the kpack reference'), 'the kpack reference')
  const reference = { kernelName: '', searchPaths: [] as string[] }
  for (let left = pack.mapSize(); left > 0; left--) {
    const key = pack.key(['kernel_name', 'kpack_search_paths'])
    if (key === 'kernel_name') reference.kernelName = pack.string()
    else if (key === 'kpack_search_paths') reference.searchPaths = pack.list(() => pack.string())
    else pack.skip()
  }
  if (reference.kernelName === '') throw new InputError('corrupt: the kpack reference has no kernel name')
  return reference
}

/** The code objects of a `.kpack` file, by the kernel name of the library that each was taken out of. */
export async function readKpack(
  file: Reader,
  workspace: Workspace,
): Promise<{ libraries: Map<string, CodeObject[]>; bundles: PackedBundle[]; damage: string | null }> {
  const damage = new Damage()
  const found: { kernelName: string; object: CodeObject }[] = []
  const bundles: PackedBundle[] = []
  await damage.tolerate(null, async () => {
    for await (const { kernelName, bundle, ...image } of kpackImages(file, workspace)) {
      bundles.push({ kernelName, bundle, target: image.target })
      const where = `the code of ${kernelName} for ${image.target}`
      const object = await damage.tolerate(where, () => readCodeObject(image, workspace))
      if (object) found.push({ kernelName, object })
    }
  })
  const groups = sortedGroups(found, ({ kernelName }) => kernelName)
  const libraries = new Map(groups.map(([kernelName, group]) => [kernelName, group.map(({ object }) => object)]))
  return { libraries, bundles, damage: damage.cause }
}

export async function* kpackImages(file: Reader, workspace: Workspace): AsyncGenerator<KpackImage> {
  const table = readKpackTable(file, workspace.budget)
  const stored = table.zstdOffset === null ? blobsOf(file, table) : framesOf(file, table.zstdOffset, workspace)
  const parts = [...groupBy(table.entries, ({ ordinal }) => ordinal)].map(([ordinal, entries]) => {
    const bytes = stored[ordinal]
    if (!bytes) throw new InputError(`corrupt: the kpack lists code object ${ordinal} and holds ${stored.length}`)
    return { bytes, entries }
  })
  if (table.zstdOffset === null) {
    for (const { bytes, entries } of parts) yield* imagesOf(entries, bytes, bytes.size, workspace)
    return
  }

  // A kpack has thousands of frames, so they all go through one zstd process.
  const plain = new ByteStream(decompress('zstd', joined(parts.map(({ bytes }) => bytes))))
  try {
    for (const { bytes: frame, entries } of parts) {
      const plainSize = readFrameHeader(frame).plainSize ?? entries[0].plainSize
      if (plainSize === null) throw new InputError('corrupt: the kpack does not state the size of a code object')
      const bytes = await workspace.codeSpool.hold(plain.take(plainSize, 'a code object'), plainSize, 'a code object')
      yield* imagesOf(entries, bytes, frame.size, workspace)
    }
    if ((await plain.peek(1)).length > 0) throw new InputError('corrupt: the kpack holds more code than it lists')
  } finally {
    await plain.close()
  }
}

function* imagesOf(
  entries: KpackEntry[],
  bytes: Reader,
  storedSize: number,
  { budget }: Workspace,
): Generator<KpackImage> {
  const stored = { bytes: Math.floor(storedSize / entries.length), isShare: entries.length > 1 }
  for (const { kernelName, bundle, target } of entries) {
    budget.spend('unpackedBytes', bytes.size)
    yield { kernelName, bundle, target, bytes, stored, compressedBundleVersion: null }
  }
}

function blobsOf(file: Reader, { blobs }: KpackTable): Reader[] {
  if (sum(blobs, ({ size }) => size) > file.size) throw new InputError("corrupt: the kpack's code objects overlap")
  return blobs.map(({ offset, size }) => file.slice(offset, size, 'a code object'))
}

/** A count, and then each frame after its size. */
function framesOf(file: Reader, start: number, { budget }: Workspace): Reader[] {
  const u32 = (offset: number, field: string): number => new Fields(file.read(offset, 4, field), 'the kpack').u32(field)
  const frames: Reader[] = []
  for (let left = u32(start, 'the frame count'), offset = start + 4; left > 0; left--) {
    const frame = file.slice(offset + 4, u32(offset, 'the size of a frame'), 'a frame')
    budget.spend('entries')
    frames.push(frame)
    offset += 4 + frame.size
  }
  return frames
}

async function* joined(parts: Reader[]): AsyncGenerator<Buffer> {
  for (const part of parts) yield* part.chunks()
}
