// What was read of each layer, by its digest. Images share their lower layers, also across sources.
import { hash, randomUUID } from 'node:crypto'
import { createReadStream, createWriteStream } from 'node:fs'
import { mkdir, readdir, rename, rm, stat, utimes } from 'node:fs/promises'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { createGzip } from 'node:zlib'
import { SCANNER_VERSION } from '@/lib/facts'
import { factSet, type FactSet, type Named } from '@/lib/facts/fact-set'
import { dataFolder } from '@/lib/paths'
import { decompress } from '../../archives/decompress'
import type { Layer } from '../../formats/image/layer'

const UNUSED_MS = 90 * 24 * 3_600_000

function folder(): string {
  return join(dataFolder(), 'layers')
}

/** A layer is kept once it matched both, so an image that states another `diffId` for it does not find it. */
export interface LayerKey {
  digest: string
  diffId: string | undefined
}

function pathOf({ digest, diffId }: LayerKey): string {
  return join(folder(), `${hash('sha256', `${digest} ${diffId}`)}.${SCANNER_VERSION}.jsonl.gz`)
}

function packing(_: string, value: unknown): unknown {
  const set = value as Partial<FactSet<Named>> | null
  return typeof set?.items === 'function' ? { $set: set.items() } : value
}

/** Every target repeats the same kernel names, which can be kilobytes long. */
function unpacker(): (field: string, value: unknown) => unknown {
  const texts = new Map<string, string>()
  return (field, value) => {
    if (typeof value === 'string' && field !== 'packed') return texts.get(value) ?? texts.set(value, value).get(value)
    const items = (value as { $set?: Named[] } | null)?.$set
    return items ? factSet(items) : value
  }
}

/** Marks a layer as in use, and tells whether it is there. */
export function touchLayer(key: LayerKey): Promise<boolean> {
  return utimes(pathOf(key), new Date(), new Date()).then(
    () => true,
    () => false,
  )
}

export async function storedLayer(key: LayerKey): Promise<Layer> {
  const layer: Layer = []
  const unpacking = unpacker()
  try {
    const input = Readable.from(decompress('gzip', createReadStream(pathOf(key))))
    for await (const line of createInterface({ input })) layer.push(JSON.parse(line, unpacking) as Layer[number])
    return layer
  } catch (cause) {
    // A damaged copy is a fault of this machine, and none of the image.
    await rm(pathOf(key), { force: true })
    throw new Error(`What was kept of the layer ${key.digest} is damaged. The next pull reads it again.`, { cause })
  }
}

export async function storeLayer(key: LayerKey, layer: Layer): Promise<void> {
  await mkdir(folder(), { recursive: true })
  const unfinished = join(folder(), `${randomUUID()}.part`)
  function* lines(): Generator<string> {
    for (const change of layer) yield `${JSON.stringify(change, packing)}\n`
  }
  try {
    await pipeline(
      Readable.from(lines(), { objectMode: false }),
      createGzip({ level: 1 }),
      createWriteStream(unfinished),
    )
    await rename(unfinished, pathOf(key))
  } finally {
    await rm(unfinished, { force: true })
  }
}

export async function dropUnusedLayers(): Promise<void> {
  for (const name of await readdir(folder()).catch(() => [])) {
    const found = await stat(join(folder(), name)).catch(() => null)
    if (found && found.mtimeMs < Date.now() - UNUSED_MS) await rm(join(folder(), name), { force: true })
  }
}
