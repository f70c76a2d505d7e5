import { checkLimit } from '@/ingest/limits'
import { debRelations } from '@/ingest/text/deb-relations'
import { quoted } from '@/ingest/text/lines'
import { distinct, oncePerText } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import { checksumKey, indexEntry, type IndexEntry } from '../index-entry'
import type { PackageFilter } from '../selection'

/** The format forbids MD5 and SHA-1 for security purposes: wiki.debian.org/DebianRepository/Format. */
const ALGORITHMS = ['SHA256', 'SHA512']

export interface Release {
  /** Its suite and codename, as far as it states them. */
  names: string[]
  /** The index files by path, each with its checksum and its path under `by-hash`. */
  files: Map<string, { key: string; size: number; hashPath: string }>
  acquireByHash: boolean
  /** Packages of architecture `all` are in an index of their own. */
  separatesAll: boolean
  /** apt takes nothing from it unasked, as from experimental and backports. */
  isNotAutomatic: boolean
  validUntil: Date | null
  /** When it was made, if it says so in a form that can be read. */
  date: Date | undefined
}

/** Debian Policy 5.1: names ignore case, and a line that starts with a space continues the field before. */
const patternOf = oncePerText((name) => new RegExp(`(?:^|\\n)${name}:(.*?)(?:\\n(?![ \\t])|$)`, 'is'))

function field(stanza: string, name: string): string | undefined {
  return patternOf(name).exec(stanza)?.[1]?.trim()
}

export function parseRelease(text: string): Release {
  const algorithm = ALGORITHMS.find((name) => field(text, name))
  if (!algorithm) throw new InputError('lists no SHA256 or SHA512 checksums')
  const files: Release['files'] = new Map()
  for (const line of field(text, algorithm)?.split('\n') ?? []) {
    const [, hex, size, path] = /^(\S+)\s+(\d+)\s+(\S+)$/.exec(line.trim()) ?? []
    if (!path) throw new InputError(`has a malformed checksum line: ${quoted(line)}`)
    const key = checksumKey(algorithm.toLowerCase(), hex, path)
    files.set(path, { key, size: Number(size), hashPath: path.replace(/[^/]*$/, `by-hash/${algorithm}/${hex}`) })
  }
  const expiry = field(text, 'Valid-Until')
  if (expiry && Number.isNaN(Date.parse(expiry))) throw new InputError(`has a malformed Valid-Until: ${quoted(expiry)}`)
  const made = Date.parse(field(text, 'Date') ?? '')
  return {
    names: distinct(['Suite', 'Codename'].flatMap((name) => field(text, name) || [])),
    files,
    acquireByHash: field(text, 'Acquire-By-Hash') === 'yes',
    separatesAll:
      Boolean(field(text, 'Architectures')?.split(/\s+/).includes('all')) &&
      field(text, 'No-Support-for-Architecture-all') !== 'Packages',
    isNotAutomatic: field(text, 'NotAutomatic') === 'yes',
    validUntil: expiry ? new Date(expiry) : null,
    date: Number.isNaN(made) ? undefined : new Date(made),
  }
}

async function* stanzas(chunks: AsyncIterable<Buffer>): AsyncGenerator<string[]> {
  const decoder = new TextDecoder()
  let rest = ''
  for await (const chunk of chunks) {
    const pieces = (rest + decoder.decode(chunk, { stream: true })).split(/\n[ \t\r]*\n/)
    rest = pieces.pop() as string
    checkLimit('manifestBytes', rest.length)
    yield pieces
  }
  yield [rest]
}

/** Debian Policy 7.1: `a (>= 1) | b:any, c` names three packages. */
function related(stanza: string, ...fields: string[]): string[] {
  return fields
    .flatMap((name) => field(stanza, name)?.split(/[,|]/) ?? [])
    .flatMap((each) => /[^\s:([<]+/.exec(each)?.[0] ?? [])
}

export async function parsePackages(chunks: AsyncIterable<Buffer>, wants: PackageFilter): Promise<IndexEntry[]> {
  const entries: IndexEntry[] = []
  for await (const batch of stanzas(chunks)) {
    for (const stanza of batch.filter((each) => each.trim())) {
      const name = field(stanza, 'Package')
      if (!name) throw new InputError(`has a stanza without a Package field: ${quoted(stanza)}`)
      const listed = {
        version: field(stanza, 'Version'),
        isEssential: () => field(stanza, 'Essential')?.toLowerCase() === 'yes',
        needs: () => related(stanza, 'Depends', 'Pre-Depends'),
        provides: () => related(stanza, 'Provides'),
        describe: () => ({
          version: field(stanza, 'Version') ?? '',
          architecture: field(stanza, 'Architecture') ?? '',
          file: field(stanza, 'Filename'),
          ...debRelations((each) => field(stanza, each)),
        }),
      }
      if (!wants(name, field(stanza, 'Source')?.split(' ')[0], listed)) continue
      const algorithm = ALGORITHMS.find((each) => field(stanza, each)) ?? 'SHA256'
      entries.push(
        indexEntry({
          name,
          version: listed.version,
          architecture: field(stanza, 'Architecture'),
          file: field(stanza, 'Filename'),
          algorithm: algorithm.toLowerCase(),
          checksum: field(stanza, algorithm),
          size: field(stanza, 'Size'),
        }),
      )
    }
  }
  return entries
}
