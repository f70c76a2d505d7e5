import { JSONParser } from '@streamparser/json'
import { z } from 'zod'
import { quoted } from '@/ingest/text/lines'
import { InputError, messageOf } from '@/lib/errors'
import { checkLimit } from '../../limits'
import { indexEntry, type IndexEntry } from '../index-entry'
import { newestOfEach, type Listed, type PackageFilter } from '../selection'
import type { Revision } from '../source'
import { conda } from '@/lib/ecosystems/conda'

const record = z.object({
  name: z.string(),
  version: z.string(),
  build_number: z.number().default(0),
  timestamp: z.number().default(0),
  sha256: z.string().nullish(),
  md5: z.string().nullish(),
  size: z.number().optional(),
})

type Candidate = z.output<typeof record> & { file: string; architecture: string; release: number }

export function compareRevisions(a: Revision, b: Revision): number {
  return conda.versions.compare(a.version, b.version) || (a.release ?? 0) - (b.release ?? 0)
}

/** Of one build's two formats, `.conda` is the quicker to read. */
function compare(a: Candidate, b: Candidate): number {
  return (
    compareRevisions(a, b) ||
    Number(a.file.endsWith('.conda')) - Number(b.file.endsWith('.conda')) ||
    a.timestamp - b.timestamp
  )
}

/** A match spec is `[channel::]name`, and then a version, a build or brackets, with or without a space. */
function listedAs(stated: Record<string, unknown>, subdir: string): Listed {
  const { version, build, build_number: number } = stated
  const specs = (key: string): string[] => (Array.isArray(stated[key]) ? stated[key].map(String) : [])
  return {
    version: typeof version === 'string' ? version : undefined,
    needs: () =>
      specs('depends').flatMap((spec) => /^\s*(?:[^\s[]*::)?([\w.+-]+)/.exec(spec)?.[1]?.toLowerCase() ?? []),
    provides: () => [],
    describe: () => ({
      version: String(version),
      architecture: subdir.split('-').at(-1) ?? '',
      dependencies: specs('depends'),
      relations: {
        constrains: specs('constrains'),
        buildString: typeof build === 'string' ? build : null,
        buildNumber: typeof number === 'number' ? number : 0,
      },
    }),
  }
}

/** The newest build of each selected package. A channel keeps every build it ever had, so the file is streamed. */
export async function parseRepodata(
  chunks: AsyncIterable<Buffer>,
  subdir: string,
  wants: PackageFilter,
): Promise<IndexEntry[]> {
  const candidates: Candidate[] = []
  let baseUrl: string | undefined
  let sinceLastEntry = 0
  const parser = new JSONParser({ paths: ['$.*.*'], keepStack: false })
  parser.onValue = ({ key, value, stack }) => {
    sinceLastEntry = 0
    const section = stack[1]?.key
    if (section === 'info' && key === 'base_url' && typeof value === 'string') baseUrl = value
    if (section !== 'packages' && section !== 'packages.conda') return
    const stated = (value ?? {}) as Record<string, unknown>
    if (typeof stated.name === 'string' && stated.name && !wants(stated.name, null, listedAs(stated, subdir))) return
    const { data, error } = record.safeParse(value)
    if (!data) throw new InputError(`the entry of ${quoted(String(key))} has no valid ${error.issues[0]?.path.join()}`)
    candidates.push({ ...data, file: String(key), architecture: subdir, release: data.build_number })
  }
  for await (const chunk of chunks) {
    checkLimit('manifestBytes', sinceLastEntry)
    sinceLastEntry += chunk.length
    asJson(() => parser.write(chunk))
  }
  if (!parser.isEnded) throw new InputError('not valid JSON (it is cut short)')

  // CEP 15: `base_url` moves the packages, and may be relative to the index.
  const base = baseUrl && (/^(\w+:|\/)/.test(baseUrl) ? baseUrl : `${subdir}/${baseUrl}`)
  return newestOfEach(candidates, compare).map(({ file, sha256, md5, size, release, ...rest }) => ({
    ...indexEntry({
      ...rest,
      file: base ? file : `${subdir}/${file}`,
      base,
      algorithm: sha256 ? 'sha256' : 'md5',
      checksum: sha256 ?? md5 ?? undefined,
      size,
    }),
    release,
  }))
}

function asJson(write: () => void): void {
  try {
    write()
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`not valid JSON (${messageOf(error)})`)
  }
}
