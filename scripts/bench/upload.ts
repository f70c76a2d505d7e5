import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadBuilds, storeBuild } from '@/lib/db/builds'
import { findRelease } from '@/lib/db/releases'
import { indexShortNames } from '@/lib/db/search-index'
import type { Store } from '@/lib/db/store'
import { emptyContents, type Build } from '@/lib/facts'
import { createSnapshot, entriesOf } from '@/lib/use-cases/advance'
import { EMPTY_STATE, MANUAL } from '@/lib/use-cases/next-snapshot'
import { publish } from '@/lib/use-cases/publish'
import { nextVersion } from './generated'
import { percentile, report, ROCM_HEALTH, timed } from './measure'

const RELEASE = ['--distro', 'debian', '--release', 'sid']
const UPLOADS = 3
const SHORT = 30
/** `check` exits with 1 for a blocked release. */
const VERDICT_CODES = [0, 1]

/** The package as a rebuild would give it: with a higher version, and a library of other bytes. */
export function rebuildOf(deb: string, round: number, folder: string): string {
  const tree = join(folder, `rebuild-${round}`)
  execFileSync('dpkg-deb', ['--raw-extract', deb, tree])
  const control = join(tree, 'DEBIAN', 'control')
  writeFileSync(control, readFileSync(control, 'utf8').replace(/^Version: .*/m, `$&+b${round}`))
  execFileSync('find', [tree, '-type', 'f', '-name', '*.so.*', '-exec', 'truncate', `--size=+${round}`, '{}', '+'])
  execFileSync('dpkg-deb', ['--root-owner-group', '--build', tree, `${tree}.deb`])
  return `${tree}.deb`
}

/** Gives sid as many snapshots, each with one package changed. They are not judged, which would take an hour. */
async function growHistory({ db, pool }: Store, count: number): Promise<void> {
  const { id: releaseId, current } = await findRelease(db, 'debian', 'sid')
  const held = await db.snapshotBuild.findMany({ where: { snapshotId: current.id, shadowed: false } })
  const ids = held.map(({ buildId }) => buildId)
  const small = await db.build.findFirstOrThrow({ where: { id: { in: ids }, name: 'librocrand1' } })
  const [build] = await loadBuilds(db, [small.id], ['exports'])
  for (let made = await db.snapshot.count({ where: { releaseId } }); build && made < count; made++) {
    const changed = ids.with(ids.indexOf(small.id), await storeBuild(db, nextVersion(build, made)))
    const entries = (await entriesOf(db, changed)).map((entry) => ({ ...entry, source: 'sid' }))
    const snapshotId = await createSnapshot(
      db,
      { releaseId, createdAt: new Date(), sample: false, baseId: null },
      { ...EMPTY_STATE, entries },
    )
    const counts = { blockers: 1, warnings: 0, waived: 0 }
    await db.verdictEntry.create({ data: { releaseId, snapshotId, verdict: 'blocked', cause: 'snapshot', ...counts } })
  }
  await db.release.update({ where: { id: releaseId }, data: { currentId: current.id } })
  await indexShortNames(db)
  await pool.query('VACUUM ANALYZE')
}

/** `store` holds all of sid, which took `pull` seconds. It is judged against `baseline`, as a real release would be. */
export async function benchUpload(
  store: Store,
  deb: string,
  folder: string,
  pull: number,
  baseline: Build[],
): Promise<void> {
  const contents = { ...emptyContents(), builds: baseline }
  await publish(store, { distro: 'debian', release: 'trixie', source: MANUAL, complete: true, contents })
  await timed([...ROCM_HEALTH, 'releases', 'move', '--distro', 'debian', '--release', 'trixie', '--position', '1'])
  let round = 0
  const upload = async (snapshots: number): Promise<number> => {
    await growHistory(store, snapshots)
    const times: number[] = []
    while (times.length < UPLOADS) {
      const ingest = await timed([...ROCM_HEALTH, 'ingest', rebuildOf(deb, ++round, folder), ...RELEASE])
      const check = await timed([...ROCM_HEALTH, 'check', ...RELEASE], VERDICT_CODES)
      times.push(ingest.seconds + check.seconds)
    }
    return percentile(times, 0.5)
  }
  for (const snapshots of [SHORT, SHORT * 10]) {
    const seconds = await upload(snapshots)
    report(
      `one small upload into sid of ${snapshots} snapshots, from ingest to verdict`,
      `${seconds.toFixed(1)} s, 1/${(pull / seconds).toFixed(0)}`,
      `the pull ${pull.toFixed(1)} s`,
      '1/20',
      seconds / pull <= 1 / 20,
    )
  }
}
