import { randomUUID } from 'node:crypto'
import { createWriteStream } from 'node:fs'
import { mkdir, readdir, rm, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { z } from '@hono/zod-openapi'
import { HTTPException } from 'hono/http-exception'
import { DiskFullError, faultOf } from '../errors'
import { dataFolder } from '../paths'
import type { SavedFile } from './context'
import { name } from './parameters'
import { ParameterError } from './problem'

const MOST_FILES = 100
export const fileName = name.transform((given) => basename(given))

export function repeated<T extends z.ZodType>(item: T): z.ZodType<z.output<T>[] | undefined> {
  return z.preprocess((given) => [given].flat(), z.array(item).max(MOST_FILES)).optional()
}

/** The parameters that say how a body divides into files. */
export const division = {
  name: repeated(fileName).describe("Each file's name, which tells some formats apart"),
  size: repeated(z.coerce.number().int().min(0)).describe('For several files, one after another: the bytes of each'),
}

const ABANDONED_AFTER_MS = 6 * 3_600_000

/** Deletes the uploads that a killed server left. */
async function sweep(folder: string): Promise<void> {
  for (const entry of await readdir(folder)) {
    const file = await stat(join(folder, entry)).catch(() => null)
    if (file && file.mtimeMs < Date.now() - ABANDONED_AFTER_MS) await rm(join(folder, entry), { force: true })
  }
}

/** How a body divides into files. Without sizes it is one. */
interface Division {
  names?: string[] | undefined
  sizes?: number[] | undefined
}

/** Writes each file's share of the body. */
async function divide(chunks: AsyncIterable<Uint8Array>, paths: string[], sizes: number[] | undefined): Promise<void> {
  const source = chunks[Symbol.asyncIterator]()
  let rest: Uint8Array | undefined
  const next = async (): Promise<Uint8Array | undefined> => (rest?.length ? rest : (await source.next()).value)
  async function* share(size: number): AsyncGenerator<Uint8Array> {
    for (let left = size; left > 0;) {
      const chunk = await next()
      if (!chunk && sizes) throw new ParameterError('size', 'the body is shorter than the sizes add up to')
      if (!chunk) return
      yield chunk.subarray(0, left)
      rest = chunk.subarray(left)
      left -= chunk.length
    }
  }
  for (const [at, path] of paths.entries()) await pipeline(share(sizes?.[at] ?? Infinity), createWriteStream(path))
  if (await next()) throw new ParameterError('size', 'the body is longer than the sizes add up to')
}

/** Streams a request's body to files of our own naming, which last as long as `use` takes. */
export async function withFilesOnDisk<T>(
  request: Request,
  maxBytes: number,
  { names = [], sizes }: Division,
  use: (files: [SavedFile, ...SavedFile[]]) => Promise<T>,
): Promise<T> {
  if ((sizes || names.length > 1) && sizes?.length !== names.length)
    throw new ParameterError('size', 'give one for each name, in the same order')
  const check = (bytes: number): void => {
    if (bytes > maxBytes) throw new HTTPException(413, { message: `An upload may have ${maxBytes} bytes at most` })
  }
  async function* chunks(): AsyncGenerator<Uint8Array> {
    let received = 0
    for await (const chunk of (request.body ?? []) as AsyncIterable<Uint8Array>) {
      check((received += chunk.length))
      yield chunk
    }
  }
  check(Number(request.headers.get('Content-Length')))
  if (request.headers.get('Content-Type')?.startsWith('multipart/')) {
    throw new HTTPException(415, {
      message: 'Send the file itself as the body, as `curl --data-binary @FILE` does, and not a form',
    })
  }
  const folder = join(dataFolder(), 'uploads')
  await mkdir(folder, { recursive: true, mode: 0o700 })
  await sweep(folder)
  const saved = (given: string | undefined): SavedFile => ({ path: join(folder, randomUUID()), name: given })
  const files: [SavedFile, ...SavedFile[]] = [saved(names[0]), ...names.slice(1).map(saved)]
  const paths = files.map(({ path }) => path)
  try {
    await divide(chunks(), paths, sizes).catch((error: unknown) => {
      throw faultOf(error).kind === 'disk-full' ? new DiskFullError("The server's data folder is full.") : error
    })
    return await use(files)
  } finally {
    for (const path of paths) await rm(path, { force: true })
  }
}
