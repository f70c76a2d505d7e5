import { z } from 'zod'
import { foundIn, mergedInputs, type Inputs } from '@/lib/release/inputs'
import { SCANNER_VERSION, type Build } from '@/lib/facts'
import { Attachments } from '@/lib/facts/schema'
import { distinct } from '@/lib/collections'
import { ALL_ROLES, loadBuilds, storeBuild, storedBuild } from '@/lib/db/builds'
import type { PrismaClient, ScanRecord } from '@/lib/db/generated/client'
import { currentBuild } from '@/lib/db/snapshots'
import { asJson } from '@/lib/db/values'
import { InputError } from '@/lib/errors'
import type { ScanLimits } from '../config'
import { isWorthScanningAgain, knownBuild } from '../known-build'
import { inputFault } from '../located'
import type { ScanOptions } from '../scan'
import type { Item, Source } from '../sources/source'
import { withTemporaryFile } from '../temporary-file'
import type { Arrival } from './scanner/messages'

const Recorded = Attachments.extend({
  passedOver: z.array(z.object({ file: z.string(), reason: z.string() })),
}).partial()

type Retry = Pick<ScanRecord, 'retryFor' | 'limits'>

/** What this scanner version found in an item, or null if it must be scanned. */
export async function recorded(db: PrismaClient, { key, file }: Item): Promise<Inputs | null> {
  const record = await db.scanRecord.findUnique({ where: { key_scanner: { key, scanner: SCANNER_VERSION } } })
  if (!record) {
    // A package that was uploaded or ingested by hand has no record, but its build goes by the same SHA-256.
    const build = key.startsWith('sha256:') && (await knownBuild(db, key.slice('sha256:'.length)))
    return build ? foundIn(file, { builds: [build] }) : null
  }
  const builds: Build[] = []
  for (const [at, hash] of record.buildHashes.entries()) {
    const build = await storedBuild(db, { hash, scanner: record.buildScanners[at] ?? SCANNER_VERSION })
    if (!build || isWorthScanningAgain(build)) return null
    builds.push(build)
  }
  return foundIn(file, { ...Recorded.parse(record.attachments), builds })
}

function limitsText({ memory, timeout }: ScanLimits): string {
  return `${memory} MiB, ${timeout} s`
}

/** Forgets patches that did not apply, and packages that were too much for a scanner with other limits. */
export async function forgetWhatMayPassNow(db: PrismaClient, source: Source, limits: ScanLimits): Promise<void> {
  await db.scanRecord.deleteMany({
    where: { retryFor: source.name, OR: [{ limits: null }, { limits: { not: limitsText(limits) } }] },
  })
}

/** A file that arrived whole and cannot be read is a result like any other. A fault of this machine is thrown. */
export async function scanAndRecord(
  db: PrismaClient,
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
        return baseOfPatch(db, source, arrival.item, name)
      },
    })
    for (const build of found.builds ?? []) await storeBuild(db, build)
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    // A TMPDIR that is missing or closed fails with the same codes as such an input.
    await withTemporaryFile(async () => undefined)
    found = unreadable(arrival, inputFault(error.cause ?? error))
  }
  await record(db, arrival, found, { retryFor: isPatch && found.unreadable?.length ? source.name : null, limits: null })
}

/** Records an item that the scanner did not survive. */
export function recordFatal(
  db: PrismaClient,
  source: Source,
  arrival: Arrival,
  cause: string,
  limits: ScanLimits,
): Promise<void> {
  return record(db, arrival, unreadable(arrival, cause), { retryFor: source.name, limits: limitsText(limits) })
}

function unreadable({ item: { name, file } }: Arrival, cause: string): Partial<Inputs> {
  return { unreadable: [{ name, file, cause }] }
}

async function record(db: PrismaClient, arrival: Arrival, found: Partial<Inputs>, retry: Retry): Promise<void> {
  const { builds, files, ...attachments } = mergedInputs([found])
  const keys = distinct([arrival.item.key, ...arrival.otherKeys])
  const row = {
    ...retry,
    scanner: SCANNER_VERSION,
    buildHashes: builds.map(({ id }) => id),
    buildScanners: builds.some(({ scanner }) => scanner !== SCANNER_VERSION)
      ? builds.map(({ scanner }) => scanner)
      : [],
    attachments: asJson(attachments),
  }
  await db.$transaction([
    db.scanRecord.deleteMany({ where: { key: { in: keys }, scanner: { lte: SCANNER_VERSION } } }),
    db.scanRecord.createMany({ data: keys.map((key) => ({ key, ...row })), skipDuplicates: true }),
  ])
}

/** The release's build of a package. At a rescan that can be the patch's own result, and then it is the one before. */
async function baseOfPatch(db: PrismaClient, source: Source, { key }: Item, name: string): Promise<Build | null> {
  const current = await currentBuild(db, source.distro, source.release, name)
  const results = (await db.scanRecord.findMany({ where: { key } })).flatMap(({ buildHashes }) => buildHashes)
  if (!current || !results.includes(current.id)) return current
  const release = { name: source.release, distro: { name: source.distro } }
  const before = await db.snapshotBuild.findFirst({
    where: { build: { name, hash: { notIn: results } }, snapshot: { release } },
    orderBy: [{ snapshotId: 'desc' }, { buildId: 'desc' }],
  })
  return before && ((await loadBuilds(db, [before.buildId], ALL_ROLES))[0] ?? null)
}
