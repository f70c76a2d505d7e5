import { createHash, type Hash } from 'node:crypto'
import { sum } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import { ByteStream } from '../../archives/byte-stream'
import { compressionOf, unpacked } from '../../archives/decompress'
import type { Entry, FileEntry } from '../../archives/entry'
import { tarEntries } from '../../archives/tar'
import { withWorkspace } from '../../binary/workspace'
import { checkLimit } from '../../limits'
import { Sampler } from '../sizes/samples'
import { isWhiteout, type Change } from './file-tree'
import type { ImageFile } from './file-facts'
import { readImageFile } from './image-file'

export type Layer = Change<ImageFile>[]

/** A fault counts only once it is known that the image uses this layer, and a wrong digest explains any other. */
export interface ReadLayer {
  changes: Layer
  isCompressed: boolean
  /** Of the bytes as they are stored, or else of what they unpack to. Null where that failed. */
  digest: string | null
  fault: InputError | null
}

interface LayerReading {
  /** The algorithm of the digest that names the blob. Null where only the image's `diff_ids` state one. */
  algorithm: string | null
  progress(message: string): void
}

const PROGRESS_BYTES = 512 * 2 ** 20

/** Whoever stops reading this leaves `source` open, so that the rest can still be hashed. */
async function* hashed(source: AsyncIterator<Buffer>, hash: Hash): AsyncGenerator<Buffer> {
  for (let next = await source.next(); !next.done; next = await source.next()) {
    hash.update(next.value)
    yield next.value
  }
}

export async function readLayer(chunks: AsyncIterable<Buffer>, reading: LayerReading): Promise<ReadLayer> {
  let storedBytes = 0
  async function* counted(): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      storedBytes += chunk.length
      yield chunk
    }
  }
  const stream = new ByteStream(counted())
  const isCompressed = compressionOf(await stream.peek(6)) !== null
  const source = reading.algorithm === null && isCompressed ? unpacked(stream.rest()) : stream.rest()
  const algorithm = reading.algorithm ?? 'sha256'
  const hash = createHash(algorithm)
  const layer: ReadLayer = { changes: [], isCompressed, digest: null, fault: null }
  const noteFault = (error: unknown): void => {
    if (!(error instanceof InputError)) throw error
    layer.fault ??= error
  }
  try {
    await addChanges(layer.changes, hashed(source, hash), isCompressed, reading.progress).catch(noteFault)
    for await (const chunk of source) hash.update(chunk)
    if (!layer.fault || reading.algorithm !== null || !isCompressed) layer.digest = `${algorithm}:${hash.digest('hex')}`
  } catch (error) {
    noteFault(error)
  } finally {
    await source.return(undefined)
  }
  const files = filesIn(layer.changes)
  const rate = storedBytes / (sum(files, ({ packedSize }) => packedSize) || 1)
  for (const file of files) file.packedSize *= rate
  return layer
}

export function filesIn(layer: Layer): ImageFile[] {
  return layer.flatMap((change) => (change.kind === 'file' ? change.file : []))
}

function addChanges(
  changes: Layer,
  chunks: AsyncIterable<Buffer>,
  isCompressed: boolean,
  progress: LayerReading['progress'],
): Promise<void> {
  return withWorkspace(async (workspace) => {
    const sampler = new Sampler()
    // A small file has no sample of its own, and is taken to compress as the last that had one.
    let ratio = 1
    let unreported = 0
    async function readFile(entry: FileEntry): Promise<ImageFile> {
      if ((unreported += entry.size) >= PROGRESS_BYTES) {
        progress(`reading ${entry.path}`)
        unreported = 0
      }
      if (!isCompressed) return readImageFile(entry, workspace)
      const { content, finish } = sampler.watch(entry)
      const file = await readImageFile({ ...entry, content }, workspace)
      const samples = await finish()
      if (samples.length > 0) ratio = sum(samples, (each) => each.ratio) / samples.length
      return { ...file, packedSize: file.size * ratio }
    }
    for await (const entry of tarEntries(chunks, { mayLackEnd: true }))
      checkLimit('entries', changes.push(await changeOf(entry, readFile)))
  })
}

async function changeOf(entry: Entry, readFile: (entry: FileEntry) => Promise<ImageFile>): Promise<Change<ImageFile>> {
  const { path } = entry
  if (isWhiteout(path)) return { path, kind: 'device' }
  if (entry.kind === 'file') return { path, kind: 'file', file: await readFile(entry) }
  if (entry.kind === 'other') return { path, kind: entry.isFolder ? 'folder' : 'device' }
  return { path, kind: entry.text === undefined ? 'hard-link' : 'link', target: entry.text ?? entry.target }
}

export function checkDigest(found: string | null, expected: string): void {
  if (found !== null && found !== expected) throw new InputError(`wrong digest: its bytes have ${found}`)
}

export function verified({ changes, digest, fault }: ReadLayer, expected: string): Layer {
  checkDigest(digest, expected)
  if (fault) throw fault
  return changes
}
