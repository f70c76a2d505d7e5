import { SCANNER_VERSION, type Build } from '../../facts'
import { ALL_ROLES, loadBuilds } from '../builds'
import type { ScanRecord } from '../generated/client'
import { currentBuild } from '../snapshots'
import type { Database, Db } from '../store'
import { asJson } from '../values'

type Limits = { memory: number; timeout: number }

/** The source whose next pull tries a file again, and with `limits`, only under others. */
export interface Retry {
  source: string
  limits?: Limits
}

function limitsText({ memory, timeout }: Limits): string {
  return `${memory} MiB, ${timeout} s`
}

export function lookUpScanRecord(db: Db, key: string): Promise<ScanRecord | null> {
  return db.scanRecord.findUnique({ where: { key_scanner: { key, scanner: SCANNER_VERSION } } })
}

export async function storeScanRecord(
  db: Database,
  keys: string[],
  builds: Build[],
  attachments: object,
  retry: Retry | null,
): Promise<void> {
  const scanners = builds.map(({ scanner }) => scanner)
  const row = {
    retryFor: retry?.source,
    limits: retry?.limits && limitsText(retry.limits),
    scanner: SCANNER_VERSION,
    buildHashes: builds.map(({ id }) => id),
    buildScanners: scanners.some((scanner) => scanner !== SCANNER_VERSION) ? scanners : [],
    attachments: asJson(attachments),
  }
  await db.$transaction([
    db.scanRecord.deleteMany({ where: { key: { in: keys }, scanner: { lte: SCANNER_VERSION } } }),
    db.scanRecord.createMany({ data: keys.map((key) => ({ key, ...row })), skipDuplicates: true }),
  ])
}

/** Forgets patches that did not apply, DWARF that abidw failed on, and packages that were too much for a scanner with other limits. */
export async function forgetRetryableScans(db: Db, source: string, limits: Limits): Promise<void> {
  await db.scanRecord.deleteMany({
    where: { retryFor: source, OR: [{ limits: null }, { limits: { not: limitsText(limits) } }] },
  })
}

/** Marks the records of what a source lists as still in use. */
export async function keepScanRecords(db: Db, keys: string[]): Promise<void> {
  await db.$executeRaw`UPDATE "ScanRecord" SET "recordedAt" = ${new Date()} WHERE key = ANY (${keys}::text[])`
}

/** The release's build of a package. At a rescan that can be the patch's own result, and then it is the one before. */
export async function baseOfPatch(
  db: Db,
  source: { distro: string; release: string },
  key: string,
  name: string,
): Promise<Build | null> {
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
