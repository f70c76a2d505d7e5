import { realpath } from 'node:fs/promises'
import { listOverlays, NO_BASE, refuseCycle } from '@/lib/db/bases'
import { underOwnId } from '@/lib/db/builds'
import { keepingBuilds } from '@/lib/db/builds-in-use'
import { currentSnapshotRow } from '@/lib/db/publishing'
import { checkBase, checkName, findRelease } from '@/lib/db/releases'
import { isSample } from '@/lib/db/sample'
import { updateSearchIndex } from '@/lib/db/search-index'
import { currentBuild } from '@/lib/db/snapshots'
import type { Db, Store } from '@/lib/db/store'
import { followUp } from '@/lib/db/write'
import { isNewer, slotOf } from '@/lib/ecosystems/version-order'
import { InputError } from '@/lib/errors'
import type { Build, Unreadable } from '@/lib/facts'
import { holdsImage } from '@/lib/release/image'
import { areRivals, onePerPackage, withoutStaleReports, type PassedOver } from '@/lib/release/inputs'
import type { Published } from '@/lib/use-cases/advance'
import { MANUAL } from '@/lib/use-cases/next-snapshot'
import { publish } from '@/lib/use-cases/publish'
import { dateAfter, readSnapshotDate } from '@/lib/use-cases/snapshot-date'
import { currentVerdict } from '@/lib/use-cases/verdict-log'
import type { Verdict } from '@/lib/verdict/verdict'
import type { Scan } from './candidate'
import { catchUpFor } from './catch-up'
import { knownBuild } from './known-build'
import { storedTypeReader } from './stored-types'

interface IngestTarget {
  distro: string
  release: string
  complete?: boolean
  base?: string | undefined
  /** When the packages were current, as an ISO date or time. */
  date?: string | undefined
  /** The library that export lists hold. */
  library?: string
  /** The paths that are read. What could not be read in them before is forgotten. */
  paths?: string[]
}

interface Ingested extends Published {
  scanned: number
  known: number
  unreadable: Unreadable[]
  passedOver: PassedOver[]
  /** Inputs that were left out for a newer version of the same package, as `name version`. */
  outdated: string[]
  replacedSample: boolean
  verdict: Verdict
  summary: string
}

/** A release holds one build of a package, and with equal versions nothing says which. */
function refuseRivals(kept: Build[], given: Build[]): void {
  const rival = kept.find((build) => given.some((other) => areRivals(build, other)))
  if (!rival) return
  const name = `${rival.name} ${rival.version}`.trim()
  throw new InputError(
    `Two different inputs are both "${name}". A folder or tarball is named after itself: rename one, or leave one out.`,
  )
}

/** The sample is no part of a release's own history. */
async function dateFor(db: Db, { distro, release }: IngestTarget, text: string): Promise<Date> {
  const date = readSnapshotDate(text)
  const newest = await currentSnapshotRow(db, distro, release)
  return dateAfter(newest && !newest.sample ? newest.createdAt : undefined, date)
}

const NOT_JUDGED = { verdict: 'unknown', summary: 'The snapshot is stored, and has not been judged yet.' } as const

/** Everything is read before anything is stored, so bad input changes nothing. */
export const ingestInto: typeof scanAndPublish = (store, ...rest) =>
  keepingBuilds(store, () => scanAndPublish(store, ...rest))

async function scanAndPublish(
  store: Store,
  target: IngestTarget,
  scan: Scan,
  progress?: (message: string) => void,
): Promise<Ingested> {
  const { db } = store
  const { distro, release, library, base } = target
  checkName('distro', distro)
  checkName('release', release)
  if (base !== undefined && base !== NO_BASE) {
    checkBase(base)
    refuseCycle(await listOverlays(db, distro), { distro, release, base })
    await findRelease(db, distro, base)
  }
  const at = target.date === undefined ? undefined : await dateFor(db, target, target.date)
  let known = 0
  const given = await scan({
    baseBuild: async (name) =>
      (await currentBuild(db, distro, release, name)) ?? (base ? currentBuild(db, distro, base, name) : null),
    async knownBuild(hash) {
      const build = await knownBuild(db, hash)
      if (build) known++
      return build
    },
  })
  const complete = target.complete || holdsImage(given.builds)
  const reports = complete ? [] : given.builds.filter(({ evidence }) => evidence !== 'measured')
  const held = await Promise.all(reports.map(({ name }) => currentBuild(db, distro, release, name)))
  const contents = withoutStaleReports(
    onePerPackage(given),
    held.filter((build) => build !== null),
  )
  if (complete && contents.builds.length === 0)
    throw new InputError('A complete ingest needs at least one readable package')
  refuseRivals(contents.builds, given.builds)
  contents.builds = contents.builds.map(underOwnId)
  if (library) contents.exportLists = contents.exportLists.map((list) => ({ ...list, library }))

  progress?.('Storing and judging the snapshot')
  const wasSample = await isSample(db, target)
  const reread = await Promise.all(target.paths?.map((path) => realpath(path)) ?? [])
  const withTypes = storedTypeReader(db, progress)
  const published = await publish(store, {
    distro,
    release,
    source: MANUAL,
    contents,
    complete,
    base,
    reread,
    at,
    withTypes,
  })
  progress?.('Indexing symbols for search')
  const judged = await followUp(store, 'judging it', async () => {
    await catchUpFor(store, { distro, release }, progress)
    return currentVerdict(store, await findRelease(db, distro, release))
  })
  const { verdict, summary } = judged ?? NOT_JUDGED
  const buildHashes = contents.builds.map(({ id }) => id)
  await followUp(store, 'indexing its symbols', () => updateSearchIndex(db, { buildHashes }))
  const scanned = given.builds.length - known
  const outdated = given.builds
    .filter((build) => contents.builds.some((kept) => slotOf(kept) === slotOf(build) && isNewer(kept, build)))
    .map(({ name, version }) => `${name} ${version}`)
  return {
    ...published,
    scanned,
    known,
    unreadable: contents.unreadable.map(({ realPath, ...named }) => named),
    passedOver: contents.passedOver,
    outdated,
    replacedSample: wasSample && contents.builds.length > 0,
    verdict,
    summary,
  }
}
