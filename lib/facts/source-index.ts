// What a source's index says of the packages that its selection could bring along.
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib'
import { z } from 'zod'
import { InputError } from '../errors'
import type { SourceIndex } from './attachments'
import { text, texts } from './fields'
import { DeclaredRelations } from './relations'

export type { SourceIndex }

const IndexedPackage = z.object({
  name: text,
  version: text,
  architecture: text,
  dependencies: texts,
  relations: DeclaredRelations.partial(),
  /** The source took it, so the release holds it or whatever has replaced it since. */
  isTaken: z.boolean().optional(),
})
export type IndexedPackage = z.infer<typeof IndexedPackage>

const Excerpt = z.object({
  /** The names for which `packages` has every package that is called so or provides it. */
  asked: texts,
  packages: z.array(IndexedPackage),
})
type Excerpt = z.infer<typeof Excerpt>

const MOST_BYTES = 2 ** 28

export function packExcerpt(excerpt: Excerpt): string {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 6 }
  return brotliCompressSync(JSON.stringify(excerpt), { params }).toString('base64')
}

export function unpackExcerpt({ excerpt, source }: SourceIndex): Excerpt {
  try {
    const json = brotliDecompressSync(Buffer.from(excerpt, 'base64'), { maxOutputLength: MOST_BYTES })
    return Excerpt.parse(JSON.parse(json.toString()))
  } catch {
    throw new InputError(`What was kept of the index of ${source} is damaged. Pull that source again.`)
  }
}
