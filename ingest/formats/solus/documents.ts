import { createHash } from 'node:crypto'
import { gunzipSync } from 'node:zlib'
import { LimitError, LIMITS } from '@/ingest/limits'
import { located } from '@/ingest/located'
import { splitLines, textLines } from '@/ingest/text/lines'
import { compareText } from '@/lib/collections'
import { PSPEC } from '@/lib/ecosystems/eopkg/pspec'
import { InputError, messageOf } from '@/lib/errors'

export const PACKAGE_YML = 'package.yml'
const REPORT = /^abi_(used_)?(libs|symbols)(32)?(\.gz)?$/

/** A package's files by name. A gzipped one is held as base64: it is 80 times smaller, and git patches its bytes. */
export type Documents = Map<string, string>

export function isPackageFile(name: string): boolean {
  return name === PACKAGE_YML || name === PSPEC || REPORT.test(name)
}

/** The name that a line of package.yml gives, without the cost of parsing YAML. */
export function packageNameIn(line: string): string | undefined {
  return /^name\s*:\s*["']?([\w.+-]+)/.exec(line)?.[1]
}

export function isGzipped(name: string): boolean {
  return name.endsWith('.gz')
}

export function documentText(name: string, bytes: Buffer): string {
  return isGzipped(name) ? bytes.toString('base64') : textLines(bytes).join('\n')
}

export async function readDocuments(names: string[], bytesOf: (name: string) => Promise<Buffer>): Promise<Documents> {
  const documents: Documents = new Map()
  for (const name of names)
    documents.set(name, await located(name, async () => documentText(name, await bytesOf(name))))
  return documents
}

export function documentLines(name: string, text: string): string[] {
  return isGzipped(name) ? textLines(gunzip(Buffer.from(text, 'base64'))) : splitLines(text)
}

function gunzip(bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: LIMITS.textBytes })
  } catch (error) {
    throw error instanceof RangeError
      ? new LimitError('textBytes')
      : new InputError(`damaged gzip data (${messageOf(error)})`)
  }
}

/** The same for a folder however its text was saved, and for a patch that results in that folder. */
export function documentsHash(documents: Documents): string {
  const hash = createHash('sha256')
  for (const [name, text] of [...documents].sort(([a], [b]) => compareText(a, b))) {
    hash.update(`${name}\0${text.replace(/\n+/g, '\n').trim()}\0`)
  }
  return hash.digest('hex')
}
