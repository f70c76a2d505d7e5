import { z } from 'zod'
import { distinct } from '@/lib/collections'
import { storeBuild, storedBuild, underOwnId } from '@/lib/db/builds'
import { baseOfPatch, lookUpScanRecord, storeScanRecord, type Retry } from '@/lib/db/pulls/scan-records'
import type { Database } from '@/lib/db/store'
import { InputError } from '@/lib/errors'
import { SCANNER_VERSION, type Build } from '@/lib/facts'
import { Attachments } from '@/lib/facts/schema'
import { abidwFault } from '@/lib/facts/wants'
import { foundIn, mergedInputs, type Inputs } from '@/lib/release/inputs'
import type { ScanLimits } from '../config'
import { findAbidw } from '../dwarf/abidw'
import { knownBuild } from '../known-build'
import { inputFault } from '../located'
import type { ScanOptions } from '../scan'
import type { Item, Source } from '../sources/source'
import { withTemporaryFile } from '../temporary-file'
import type { Arrival } from './scanner/messages'

const Recorded = Attachments.extend({
  passedOver: z.array(z.object({ file: z.string(), reason: z.string() })),
}).partial()

/** What this scanner version found in an item, or null if it must be scanned. */
export async function recorded(db: Database, { key, file }: Item): Promise<Inputs | null> {
  const record = await lookUpScanRecord(db, key)
  if (!record) {
    // A package that was uploaded or ingested by hand has no record, but its build goes by the same SHA-256.
    const build = key.startsWith('sha256:') && (await knownBuild(db, key.slice('sha256:'.length)))
    return build ? foundIn(file, { builds: [build] }) : null
  }
  const builds: Build[] = []
  for (const [at, hash] of record.buildHashes.entries()) {
    const build = await storedBuild(db, { hash, scanner: record.buildScanners[at] ?? SCANNER_VERSION })
    if (!build || (abidwFault(build) === 'absent' && findAbidw())) return null
    builds.push(build)
  }
  return foundIn(file, { ...Recorded.parse(record.attachments), builds })
}

/** A file that arrived whole and cannot be read is a result like any other. A fault of this machine is thrown. */
export async function scanAndRecord(
  db: Database,
  source: Source,
  arrival: Arrival,
  scan: (options: Required<Pick<ScanOptions, 'knownBuild' | 'baseBuild'>>) => Promise<Partial<Inputs>>,
): Promise<void> {
  let isPatch = false
  let found: Partial<Inputs>
  try {
    found = await scan({
      knownBuild: (hash) => knownBuild(db, hash),
      baseBuild(name) {
        isPatch = true
        return baseOfPatch(db, source, arrival.item.key, name)
      },
    })
    found.builds = found.builds?.map(underOwnId) ?? []
    for (const build of found.builds) await storeBuild(db, build)
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    // A TMPDIR that is missing or closed fails with the same codes as such an input.
    await withTemporaryFile(async () => undefined)
    found = unreadable(arrival, inputFault(error.cause ?? error))
  }
  const mayDoBetter =
    (isPatch && found.unreadable?.length) || found.builds?.some((each) => abidwFault(each) === 'failed')
  await record(db, arrival, found, mayDoBetter ? { source: source.name } : null)
}

/** Records an item that the scanner did not survive. */
export function recordFatal(
  db: Database,
  source: Source,
  arrival: Arrival,
  cause: string,
  limits: ScanLimits,
): Promise<void> {
  return record(db, arrival, unreadable(arrival, cause), { source: source.name, limits })
}

function unreadable({ item: { name, file } }: Arrival, cause: string): Partial<Inputs> {
  return { unreadable: [{ name, file, cause }] }
}

async function record(db: Database, arrival: Arrival, found: Partial<Inputs>, retry: Retry | null): Promise<void> {
  const { builds, files, ...attachments } = mergedInputs([found])
  await storeScanRecord(db, distinct([arrival.item.key, ...arrival.otherKeys]), builds, attachments, retry)
}
