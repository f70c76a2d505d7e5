import { open, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { sum } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import { ByteStream } from '../../archives/byte-stream'
import { entryPath } from '../../archives/entry'
import { tarEntries } from '../../archives/tar'
import { withFileReader } from '../../bytes/reader'
import { checkLimit, LIMITS } from '../../limits'
import { located } from '../../located'
import { FileTree } from './file-tree'
import type { ImageFile } from './file-facts'
import { filesIn, readLayer, verified, type Layer, type ReadLayer } from './layer'
import { imageIn, type Choice, type Image } from './manifest'

export interface AppliedImage extends Omit<Choice, 'layers'> {
  tree: FileTree<ImageFile>
  /** Some layer has a C library, so the image is meant as a whole system. */
  hasSystem: boolean
  /** Of all its layers, with the files that later ones delete. */
  downloadBytes: number
}

type Progress = (message: string) => void

const BLOB = /^blobs\/(sha256|sha512)\/([\da-f]+)$/
const C_LIBRARY = /(^|\/)(libc\.so\.6|ld-musl-\w+\.so\.1)$/
/** Fewer and larger reads leave more time for the files in them. */
const READ_BYTES = 2 ** 20

export async function applied(
  image: Choice,
  layerOf: (layer: Image['layers'][number]) => Promise<Layer>,
): Promise<AppliedImage> {
  const tree = new FileTree<ImageFile>()
  let hasSystem = false
  const layers = new Map<Layer, number>()
  for (const [at, layer] of image.layers.entries()) {
    const name = `layer ${at + 1} of ${image.layers.length} (${layer.blob?.digest ?? layer.diffId ?? layer.file})`
    await located(name, async () => {
      if (layer.blob?.mediaType.endsWith('+encrypted')) throw new InputError('it is encrypted')
      const changes = await layerOf(layer)
      hasSystem ||= changes.some(({ path }) => C_LIBRARY.test(path))
      tree.apply(changes)
      // A layer that only deletes has no file to bear its bytes.
      layers.set(changes, layer.blob?.size ?? sum(filesIn(changes), ({ packedSize }) => packedSize))
    })
  }
  const downloadBytes = Math.round(sum(layers.values(), (bytes) => bytes))
  return { ...image, tree, hasSystem, downloadBytes }
}

function checked(layer: ReadLayer | undefined, { file, diffId }: Image['layers'][number]): Layer {
  if (!layer) throw new InputError(`${file} is missing`)
  const [, algorithm, hex] = BLOB.exec(entryPath(file)) ?? []
  return verified(layer, algorithm && `${algorithm}:${hex}`, diffId)
}

function readNamed(file: string, chunks: AsyncIterable<Buffer>, progress: Progress): Promise<ReadLayer> {
  return readLayer(chunks, { algorithm: BLOB.exec(entryPath(file))?.[1] ?? null, progress })
}

export async function withChunks<T>(path: string, use: (chunks: AsyncIterable<Buffer>) => Promise<T>): Promise<T> {
  const file = await open(path)
  try {
    return await use(file.createReadStream({ start: 0, highWaterMark: READ_BYTES, autoClose: false }))
  } finally {
    await file.close()
  }
}

/** The manifest can come last, so every member is read as it goes by, and the layers are put in order afterwards. */
export async function readArchive(path: string, progress: Progress): Promise<AppliedImage> {
  const members = new FileTree<{ document?: Buffer; layer?: ReadLayer }>()
  await withChunks(path, async (chunks) => {
    for await (const entry of tarEntries(chunks)) {
      if (entry.kind === 'other') continue
      if (entry.kind === 'link') {
        members.apply([{ kind: 'link', path: entry.path, target: `/${entry.target}` }])
        continue
      }
      const stream = new ByteStream(entry.content)
      const head = await stream.peek(64)
      const isDocument = entry.size <= LIMITS.manifestBytes && /^\s*[[{][^\0]*$/.test(head.toString('latin1'))
      const file = isDocument
        ? { document: await stream.read(entry.size, entry.path) }
        : { layer: await readNamed(entry.path, stream.rest(), progress) }
      members.apply([{ kind: 'file', path: entry.path, file }])
    }
  })
  const member = (file: string): { document?: Buffer; layer?: ReadLayer } => {
    const node = members.find(file)
    return node?.kind === 'file' ? node.file : {}
  }
  const image = await imageIn(async (file) => member(file).document ?? (member(file).layer ? Buffer.alloc(0) : null))
  return applied(image, async (layer) => checked(member(layer.file).layer, layer))
}

export async function readFolder(folder: string, progress: Progress): Promise<AppliedImage> {
  async function pathOf(file: string): Promise<string | null> {
    const path = join(folder, entryPath(file))
    return (await stat(path).catch(() => null))?.isFile() ? path : null
  }
  const image = await imageIn(async (file) => {
    const path = await pathOf(file)
    if (!path) return null
    return withFileReader(path, async (reader) => {
      checkLimit('manifestBytes', reader.size)
      return reader.read(0, reader.size, file)
    })
  })
  return applied(image, async (layer) => {
    const path = await pathOf(layer.file)
    return checked(
      path ? await withChunks(path, (chunks) => readNamed(layer.file, chunks, progress)) : undefined,
      layer,
    )
  })
}
