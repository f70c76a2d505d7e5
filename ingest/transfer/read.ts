import { sum } from '@/lib/collections'
import type { PackedCandidate } from '@/lib/db/backup/candidates'
import type { DistroBackup } from '@/lib/db/backup/read'
import { toBlob, type Blob } from '@/lib/db/blobs'
import { packedTable, type CompatTable } from '@/lib/db/compat-tables'
import { withBlobs, type SetBlobs } from '@/lib/db/packed-sets'
import type { Store } from '@/lib/db/store'
import { InputError } from '@/lib/errors'
import type { Attachments, Build, Contents, HeaderTexts } from '@/lib/facts'
import { contentHash } from '@/lib/facts/fact-set'
import type { Inputs } from '@/lib/release/inputs'
import { packCandidate } from '@/lib/use-cases/candidate-backup'
import { restoreBackup } from '@/lib/use-cases/restore'
import { checkLimit } from '../limits'
import { located } from '../located'
import { expect, parsed } from './parse-line'
import { linesOf } from './read-lines'
import { TransferRecord } from './records'
import { scrubbed } from './scrub'
import { SetChecker } from './set-checker'

const SETS_AHEAD = 8

interface Transfer {
  builds: Build[]
  scan: (Attachments & Partial<Pick<Inputs, 'passedOver'>>) | null
  distros: DistroBackup[]
  candidates: PackedCandidate[]
  tables: CompatTable[]
}

interface ReadOptions {
  progress?: ((message: string) => void) | undefined
  /** The file came with this program, so xz's checksum stands in for the checks of its sets, which take most of the time. */
  isOurs?: boolean
}

/** Each text goes by its own hash, so none can pass for that of another header. */
function textsOf(build: Build, given: string[]): HeaderTexts {
  checkLimit(
    'headerBytes',
    sum(given, ({ length }) => length),
  )
  const texts = new Map(given.map((text) => [contentHash(text), text]))
  const isWhole = build.headers.items().every(({ hash }) => hash === null || texts.has(hash))
  expect(isWhole, `the text of a header of ${build.name} does not match its hash`)
  return texts
}

/** Reads and checks a whole export. Its sets stay compressed in memory. */
async function readTransfer(path: string, { progress, isOurs }: ReadOptions = {}): Promise<Transfer> {
  const result: Transfer = { builds: [], scan: null, distros: [], candidates: [], tables: [] }
  const checker = isOurs ? null : new SetChecker()
  const lists = new Map<string, Promise<Blob>>()
  const blobs = new Map<string, SetBlobs>()
  // Other threads compress the last few sets while this one reads on.
  const packing: Promise<unknown>[] = []
  const lines = linesOf(path)
  const next = async (): Promise<Buffer> => {
    const { value } = await lines.next()
    expect(value, 'it is cut short')
    return value
  }
  try {
    for (let record; (record = parsed(TransferRecord, String(await next()))).type !== 'end';) {
      if (record.type === 'names') {
        const names = await next()
        checker?.names(record.hash, names.toString())
        lists.set(record.hash, toBlob(names))
      } else if (record.type === 'set') {
        const { hash, names: namesHash } = record
        const list = lists.get(namesHash)
        const columns = await next()
        expect(list, 'a set does not match its hash')
        checker?.set(record, columns.toString())
        packing.push(
          Promise.all([list, toBlob(columns)]).then(([names, packed]) =>
            blobs.set(hash, { namesHash, names, columns: packed }),
          ),
        )
        if (packing.length > SETS_AHEAD) await packing.shift()
      } else if (record.type === 'build') {
        const build = withBlobs(record.build, blobs)
        checker?.build(build)
        progress?.(`Reading ${build.name}`)
        if (record.headerTexts) {
          await Promise.all(packing)
          build.headerTexts = textsOf(build, record.headerTexts)
        }
        result.builds.push(build)
      } else if (record.type === 'scan') {
        const { type, ...scan } = record
        result.scan = scan
      } else if (record.type === 'candidate') {
        const { type, ...candidate } = record
        result.candidates.push(await packCandidate(candidate))
      } else if (record.type === 'compat') {
        const { type, ...table } = record
        result.tables.push(await packedTable(table))
      } else result.distros.push(record)
    }
    await Promise.all(packing)
    // Reading to the end has xz verify its checksum.
    expect((await lines.next()).done, 'it goes on after its end')
  } finally {
    await lines.return(undefined)
  }
  return result
}

export async function readScan(path: string): Promise<Contents> {
  const { builds, scan } = await readTransfer(path)
  if (!scan) throw new InputError('it is an export of whole releases: load it with `rocm-health import`')
  return { builds, ...scan }
}

/** Stores an export's releases without judging them, and gives their names. */
export function loadBackup(store: Store, path: string, options: ReadOptions = {}): Promise<string[]> {
  return located(path, async () => {
    const { scan, tables, ...backup } = await readTransfer(path, options)
    if (scan) throw new InputError('it holds a scan and no release: add it to one with `rocm-health ingest`')
    const { builds, distros, candidates } = await scrubbed(backup)
    options.progress?.('Storing and judging the releases')
    return restoreBackup(store, builds, distros, candidates, tables)
  })
}
