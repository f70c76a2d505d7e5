import { createHash } from 'node:crypto'
import type { WheelFacts } from '@/lib/facts'
import type { FileEntry } from '../archives/entry'
import { firstPaths } from './installation/access'

/** A path in CSV's quotes or without, a hash and a size. */
const ROW = /^(?:"((?:[^"]|"")*)"|([^,]*))(?:,"?([^,"]*)"?(?:,"?(\d*))?)?/
/** RECORD cannot hold its own hash, and its signatures are made after it. */
const UNRECORDED = /^[^/]+\.dist-info\/RECORD(\.jws|\.p7s)?$/

/** Hashes a wheel's files as they pass, to hold them against its RECORD. */
export class WheelRecord {
  private readonly held = new Map<string, { size: number; hash: string } | null>()

  /** Whatever `read` leaves of the content is read afterwards. */
  async hashing(entry: FileEntry, read: (entry: FileEntry) => Promise<void>): Promise<void> {
    const hash = createHash('sha256')
    const chunks = entry.content[Symbol.asyncIterator]()
    async function next(): Promise<IteratorResult<Buffer>> {
      const chunk = await chunks.next()
      if (!chunk.done) hash.update(chunk.value)
      return chunk
    }
    await read({ ...entry, content: { [Symbol.asyncIterator]: () => ({ next }) } })
    while (!(await next()).done);
    this.held.set(entry.path, { size: entry.size, hash: hash.digest('base64url') })
  }

  addLink(path: string): void {
    this.held.set(path, null)
  }

  /** The start of each file's hash, by its path. */
  digests(): [string, string][] {
    return [...this.held].map(([path, file]) => [path, file?.hash.slice(0, 8) ?? ''])
  }

  against(record: string): WheelFacts['record'] {
    const lines = record.split(/\r\n|[\r\n]/)
    if (lines.at(-1) === '') lines.pop()
    const rows = lines.filter(Boolean).map((line) => {
      const [, quoted, plain = '', hash = '', size = ''] = ROW.exec(line) ?? []
      return { path: (quoted?.replaceAll('""', '"') ?? plain).replace(/^\.\//, ''), hash, size }
    })
    const listed = new Set(rows.map(({ path }) => path))
    const altered = rows.filter(({ path, hash, size }) => {
      const file = this.held.get(path)
      if (!file || UNRECORDED.test(path)) return false
      const isOtherHash = hash.startsWith('sha256=') && hash.replace(/=+$/, '') !== `sha256=${file.hash}`
      return isOtherHash || (size !== '' && Number(size) !== file.size)
    })
    return {
      hasBlankLine: lines.includes(''),
      unlisted: firstPaths([...this.held.keys()].filter((path) => !listed.has(path) && !UNRECORDED.test(path))),
      absent: firstPaths([...listed].filter((path) => !this.held.has(path) && !path.endsWith('/'))),
      altered: firstPaths(altered.map(({ path }) => path)),
    }
  }
}
