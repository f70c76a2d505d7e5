// A library can hold hundreds of zstd frames, and starting a process for each costs more than unpacking them.
import { randomBytes } from 'node:crypto'
import { PassThrough } from 'node:stream'
import { once } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import type { Reader } from '../bytes/reader'
import { ByteStream } from './byte-stream'
import { decompress } from './decompress'
import { rawFrame, readFrameHeader, skippableFrame, zstdFrameSize } from './zstd-frame'

/** zstd reads and writes in whole buffers. These sizes push a frame's end through both. */
const OUTPUT_PUSH_BYTES = 2 ** 16
const INPUT_PUSH_BYTES = 2 ** 18 + 2 ** 10
/** Ending the input gets everything out of any zstd, so a frame that takes longer only costs a new process. */
const PATIENCE_MS = 250

/** The mark comes out once zstd has accepted the frame before it. */
const follower = once(() => {
  const mark = randomBytes(16)
  const frames = [rawFrame(Buffer.concat([mark], OUTPUT_PUSH_BYTES)), skippableFrame(INPUT_PUSH_BYTES)]
  return { mark, bytes: Buffer.concat(frames) }
})

interface Running {
  frames: PassThrough
  output: ByteStream
  /** Where the next frame's content starts in the output. */
  next: number
}

function start(): Running {
  const frames = new PassThrough({ objectMode: true })
  async function* input(): AsyncGenerator<Buffer> {
    for await (const frame of frames) {
      yield* (frame as Reader).chunks()
      yield follower().bytes
    }
  }
  return { frames, output: new ByteStream(decompress('zstd', input())), next: 0 }
}

function stop({ frames, output }: Running): Promise<void> {
  frames.end()
  return output.close()
}

/** Unpacks frame after frame in one process. */
export class ZstdSession {
  private idle: Running | undefined

  async *unpack(packed: Reader, plainSize: number, what: string): AsyncGenerator<Buffer> {
    // Anything but one whole frame of a known size could run into what follows it.
    if (readFrameHeader(packed).plainSize !== plainSize || zstdFrameSize(packed) !== packed.size)
      return yield* decompress('zstd', packed.chunks())
    const running = this.idle ?? start()
    const { frames, output } = running
    const { mark } = follower()
    this.idle = undefined
    frames.write(packed)
    const impatience = setTimeout(() => frames.end(), PATIENCE_MS)
    try {
      await output.skipTo(running.next, what)
      yield* output.take(plainSize, what)
      running.next = output.position + OUTPUT_PUSH_BYTES
      if (!mark.equals(await output.read(mark.length, what)))
        throw new InputError(`corrupt: ${what} does not have its stated ${plainSize} bytes`)
      if (!frames.writableEnded) this.idle = running
    } finally {
      clearTimeout(impatience)
      if (this.idle !== running) await stop(running)
    }
  }

  async close(): Promise<void> {
    if (this.idle) await stop(this.idle)
    this.idle = undefined
  }
}
