import { InputError } from '@/lib/errors'
import { checkLimit } from '../limits'

const NOTHING: Buffer = Buffer.alloc(0)

/** Takes measured pieces off a stream of chunks, and copies only the pieces that are asked for whole. */
export class ByteStream {
  /** How many bytes were taken. */
  position = 0
  private pending = NOTHING
  private readonly source: AsyncIterator<Buffer>

  constructor(chunks: AsyncIterable<Buffer>) {
    this.source = chunks[Symbol.asyncIterator]()
  }

  /** Up to `length` bytes, which stay in the stream. */
  async peek(length: number): Promise<Buffer> {
    while (this.pending.length < length && (await this.pull()));
    return this.pending.subarray(0, length)
  }

  async *take(length: number, what: string): AsyncGenerator<Buffer> {
    for (let left = length; left > 0;) {
      if (this.pending.length === 0 && !(await this.pull())) throw new InputError(`cut short in ${what}`)
      const chunk = this.shift(left)
      left -= chunk.length
      yield chunk
    }
  }

  /** For headers and manifests, which are small. */
  async read(length: number, what: string): Promise<Buffer> {
    checkLimit('manifestBytes', length)
    const chunks: Buffer[] = []
    for await (const chunk of this.take(length, what)) chunks.push(chunk)
    return Buffer.concat(chunks)
  }

  async skipTo(position: number, what: string): Promise<void> {
    const chunks = this.take(position - this.position, what)
    while (!(await chunks.next()).done);
  }

  async *rest(): AsyncGenerator<Buffer> {
    try {
      while (this.pending.length > 0 || (await this.pull())) yield this.shift(Infinity)
    } finally {
      await this.close()
    }
  }

  /**
   * Reads the padding after an archive's end: only then does a decompressor say whether its data was whole.
   * Anything but zeros means that the end was a header wiped out, or that another archive follows.
   */
  async finish(): Promise<void> {
    let padding = 0
    for await (const chunk of this.rest()) {
      if (chunk.some(Boolean)) throw new InputError('corrupt: the archive goes on after its end mark')
      checkLimit('manifestBytes', (padding += chunk.length))
    }
  }

  async close(): Promise<void> {
    await this.source.return?.()
  }

  private shift(length: number): Buffer {
    const chunk = length >= this.pending.length ? this.pending : this.pending.subarray(0, length)
    this.pending = chunk === this.pending ? NOTHING : this.pending.subarray(length)
    this.position += chunk.length
    return chunk
  }

  private async pull(): Promise<boolean> {
    const next = await this.source.next()
    if (next.done) return false
    this.pending = this.pending.length > 0 ? Buffer.concat([this.pending, next.value]) : next.value
    return true
  }
}
