import { createHash } from 'node:crypto'
import { writeFile } from 'node:fs/promises'
import type { Dispatcher } from 'undici'
import { checkLimit, type Limit } from '@/ingest/limits'
import { distinct } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import { figure, size as inUnits } from '@/lib/words'
import { HttpError, send, withRetries, type HttpRequest } from './http'
import { paceKeeper, TOO_SLOW } from './pace'

/** A download is recorded under each of these, so that it is known to an index that uses any of them. */
const USUAL_ALGORITHMS = ['sha1', 'sha256', 'sha512']

export interface DownloadRequest extends HttpRequest {
  /** What the index promises: a checksum as `algorithm:hex`, and a size in bytes. */
  expected?: { key: string; size?: number | undefined } | undefined
  progress(message: string): void
}

export interface Download {
  /** Its checksums, each as `algorithm:hex`. */
  keys: string[]
  sha256: string
  /** The headers that make the next request for it conditional. */
  validators: Record<string, string>
}

/** Writes a verified file to `path`. Null where the server answered a conditional request with "not modified". */
export function download(request: DownloadRequest, path: string): Promise<Download | null> {
  return withRetries(request.signal, () => downloadOnce(request, path))
}

export function downloadOnce(request: DownloadRequest, path: string): Promise<Download | null> {
  return send(request, async (answer) =>
    answer.statusCode === 304 && request.headers ? null : save(request, answer, path),
  )
}

/** The whole of an answer that is small enough to hold in memory. */
export async function bodyOf(
  { label, timeout }: HttpRequest,
  { body }: Dispatcher.ResponseData,
  limit: Limit = 'manifestBytes',
): Promise<Buffer> {
  const keepsPace = paceKeeper(timeout)
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of body as AsyncIterable<Buffer>) {
    if (!keepsPace(chunk.length)) throw new HttpError(`${label}: ${TOO_SLOW}`)
    checkLimit(limit, (size += chunk.length))
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

async function save(request: DownloadRequest, answer: Dispatcher.ResponseData, path: string): Promise<Download> {
  const { expected, label, progress } = request
  const algorithm = expected?.key.split(':')[0] ?? 'sha256'
  const hashes = distinct(['sha256', algorithm, ...USUAL_ALGORITHMS]).map((name) => ({ name, hash: createHash(name) }))
  const keepsPace = paceKeeper(request.timeout)
  let size = 0
  async function* measured(): AsyncGenerator<Buffer> {
    for await (const chunk of answer.body as AsyncIterable<Buffer>) {
      if (!keepsPace(chunk.length)) throw new HttpError(`${label}: ${TOO_SLOW}`)
      checkLimit('downloadBytes', (size += chunk.length))
      if (size > (expected?.size ?? Infinity)) {
        throw new InputError(`wrong checksum: it is longer than the ${figure(expected?.size ?? 0)} bytes expected`)
      }
      for (const { hash } of hashes) hash.update(chunk)
      progress(`Downloading ${label}: ${inUnits(size)}`)
      yield chunk
    }
  }
  await writeFile(path, measured())
  const keys = hashes.map(({ name, hash }) => `${name}:${hash.digest('hex')}`)
  if (expected && !keys.includes(expected.key)) {
    const found = keys.find((key) => key.startsWith(`${algorithm}:`))
    throw new InputError(`wrong checksum: expected ${expected.key}, and its ${figure(size)} bytes have ${found}`)
  }
  return { keys, sha256: (keys[0] as string).slice('sha256:'.length), validators: validatorsOf(answer) }
}

export function validatorsOf({ headers }: Dispatcher.ResponseData): Record<string, string> {
  const { etag, date, 'last-modified': modified } = headers
  if (typeof etag === 'string') return { 'if-none-match': etag }
  // RFC 9110, 8.8.2.2: a file that was served in the second of its change may have changed again within it.
  const isSettled = typeof modified === 'string' && Date.parse(String(date)) > Date.parse(modified)
  return isSettled ? { 'if-modified-since': modified } : {}
}
