// A lazy index is MessagePack, in which each `{ type: "Placeholder", value: NAME }` stands for a shard that Tensile loads
// on first use: PlaceholderLibrary.hpp in ROCm/Tensile.
import { basename } from 'node:path'
import { inflateSync } from 'node:zlib'
import { sortedDistinct } from '@/lib/collections'
import { ByteStream } from '../archives/byte-stream'
import type { FileEntry } from '../archives/entry'
import { Damage } from './damage'
import { MessagePack } from './messagepack'

const LAZY_INDEX = /_lazy_.*\.dat(\.zlib)?$/
/** The largest in Debian has 110 KiB. */
const LARGEST_INDEX = 2 ** 24
const PLACEHOLDER = Buffer.from('\xa4type\xabPlaceholder\xa5value', 'latin1')

function shardsIn(bytes: Buffer): string[] {
  const index = new MessagePack(bytes, 'the Tensile index')
  index.skip()
  const shards: string[] = []
  for (let at = bytes.indexOf(PLACEHOLDER); at >= 0; at = bytes.indexOf(PLACEHOLDER, index.position)) {
    index.position = at + PLACEHOLDER.length
    shards.push(index.string())
  }
  return sortedDistinct(shards)
}

/** Empty for a stream of another kind than the one known here, which proves no damage. */
function inflated(bytes: Buffer): Buffer {
  try {
    return inflateSync(bytes, { maxOutputLength: LARGEST_INDEX })
  } catch {
    return Buffer.alloc(0)
  }
}

/** The older index that holds everything itself takes hundreds of megabytes, names no shard, and is not read. */
export async function readTensileIndex(entry: FileEntry): Promise<{ shards: string[]; damage: string | null }> {
  const { path, size, content } = entry
  if (!LAZY_INDEX.test(basename(path)) || size > LARGEST_INDEX) return { shards: [], damage: null }
  const stream = new ByteStream(content)
  const stored = await stream.read(size, path).finally(() => stream.close())
  const bytes = path.endsWith('.zlib') ? inflated(stored) : stored
  const damage = new Damage()
  const shards = bytes.length > 0 ? await damage.tolerate(null, () => shardsIn(bytes)) : null
  return { shards: shards ?? [], damage: damage.cause }
}
