// What an upload costs: judged as a candidate, and for the first readers after it is published.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { startServer } from '@/e2e/support/product'
import { findRelease } from '@/lib/db/releases'
import { indexShortNames, updateSearchIndex } from '@/lib/db/search-index'
import { earlierSnapshotIds } from '@/lib/db/snapshot-history'
import type { Store } from '@/lib/db/store'
import { createToken } from '@/lib/db/tokens'
import { emptyContents, type Build } from '@/lib/facts'
import { MANUAL } from '@/lib/use-cases/next-snapshot'
import { publish } from '@/lib/use-cases/publish'
import { withScratchStore } from '../scratch-store'
import { nextVersion, sampleBuilds, tenfold } from './generated'
import { packageFile, percentile, report, ROCM_HEALTH, timed } from './measure'
import { pageTimes } from './pages'
import { inRounds, medianSeconds, ratioOf } from './rounds'
import { rebuildOf } from './upload'

const SMALL = 'libroctx64-4'
const ROUNDS = 7
const READERS = 40
const VERDICT_CODES = [0, 1, 3]

function put(store: Store, distro: string, release: string, builds: Build[]): Promise<unknown> {
  return publish(store, { distro, release, source: MANUAL, complete: true, contents: { ...emptyContents(), builds } })
}

async function secondsOf(url: string): Promise<number> {
  const started = performance.now()
  const answer = await fetch(url)
  if (!answer.ok) throw new Error(`${url} answered ${answer.status}`)
  await answer.arrayBuffer()
  return (performance.now() - started) / 1_000
}

/** The large release has a server of its own, since it takes all the memory that one keeps releases in. */
async function benchCandidates(url: string, rebuilt: () => string): Promise<void> {
  const large = await startServer(['--no-worker', '--no-sample'], {})
  const run = async (...args: string[]): Promise<number> =>
    (await timed([...ROCM_HEALTH, ...args], VERDICT_CODES)).seconds
  const check = (distro: string) => (): Promise<number> =>
    run(
      'check',
      '--server',
      distro === 'tenfold' ? large.url : url,
      '--distro',
      distro,
      '--release',
      'sid',
      '--with',
      rebuilt(),
    )
  const first = await check('debian')()
  await check('tenfold')()
  const rounds = await inRounds(ROUNDS, {
    diff: () => run('diff', rebuilt(), rebuilt()),
    sid: check('debian'),
    tenfold: check('tenfold'),
  }).finally(() => large.stop())
  const line = (work: string, over: 'sid' | 'tenfold', under: 'diff' | 'sid', goal: number): void => {
    const { value, words } = ratioOf(rounds, over, under)
    report(
      work,
      `${medianSeconds(rounds, over)}, ${words}`,
      `${under} ${medianSeconds(rounds, under)}`,
      `${goal}×`,
      value <= goal,
    )
  }
  line('a small candidate into sid', 'sid', 'diff', 4)
  line('the same into a release ten times as large', 'tenfold', 'sid', 1.5)
  report('the first candidate after the server starts', `${first.toFixed(2)} s`, '', '', true)
}

async function benchFirstReaders(url: string, rebuilt: () => string): Promise<void> {
  await pageTimes(url)
  const ingest = await timed([...ROCM_HEALTH, 'ingest', rebuilt(), '--distro', 'debian', '--release', 'sid'])
  report('ingest of a small package into sid', `${ingest.seconds.toFixed(2)} s`, '', '', true)
  const [slowest] = (await pageTimes(url)).sort((a, b) => b.taken - a.taken)
  const figure = `${slowest?.taken.toFixed(0)} ms (${slowest?.path.split('?')[0]})`
  report('the slowest first page after it', figure, '', '1 s', (slowest?.taken ?? NaN) < 1_000)
  const seconds = await secondsOf(`${url}/api/v1/distros/rolling/drift/targets`)
  report(`the first chart of ${READERS} snapshots`, `${seconds.toFixed(2)} s`, '', '1 s', seconds < 1)
}

async function benchCrowd(store: Store, api: string): Promise<void> {
  const readiness = (query: string): Promise<number> =>
    secondsOf(`${api}/distros/debian/releases/sid/readiness?${query}`)
  const { current } = await findRelease(store.db, 'rolling', 'main')
  const crowd = (await earlierSnapshotIds(store.db, current)).map((id) => readiness(`baseline=@${id}`))
  await Promise.race(crowd)
  const [usual, other] = await Promise.all([readiness('baseline=trixie'), readiness(`baseline=@${current.id}`)])
  const last = percentile(await Promise.all(crowd), 1)
  const baseline = `the last of them ${last.toFixed(2)} s`
  report(`a reader behind ${READERS} who ask for other baselines`, `${usual.toFixed(2)} s`, baseline, '1 s', usual < 1)
  report('one who asks for yet another', `${other.toFixed(2)} s`, baseline, '1 s', other < 1)
}

export async function benchGate(downloads: string): Promise<void> {
  const trixie = await sampleBuilds('trixie')
  const sid = await sampleBuilds('sid')
  const [small, other] = [SMALL, 'libhiprand1'].map((name) => sid.find((build) => build.name === name))
  if (!small || !other) throw new Error(`The sample's sid has no ${SMALL}`)

  const folder = mkdtempSync(join(tmpdir(), 'rocm-health-gate-'))
  await withScratchStore(async (store) => {
    for (const [release, builds] of Object.entries({ trixie, sid })) await put(store, 'debian', release, builds)
    for (let at = 0; at <= READERS; at++) await put(store, 'rolling', 'main', [other, nextVersion(small, at)])
    await updateSearchIndex(store.db)
    await indexShortNames(store.db)

    await store.pool.query('VACUUM ANALYZE')
    process.env.ROCM_HEALTH_TOKEN = await createToken(store.db, 'bench')
    const server = await startServer(['--no-worker', '--no-sample'], {})
    try {
      // Each rebuild is another, so that no result for it is stored.
      let round = 0
      const rebuilt = (): string => rebuildOf(packageFile(downloads, 'sid', SMALL), ++round, folder)
      await benchFirstReaders(server.url, rebuilt)
      await benchCrowd(store, server.api)
      await put(store, 'tenfold', 'trixie', tenfold(trixie))
      await put(store, 'tenfold', 'sid', tenfold(sid))
      await store.pool.query('VACUUM ANALYZE')
      await benchCandidates(server.url, rebuilt)
    } finally {
      await server.stop()
    }
  }).finally(() => rmSync(folder, { recursive: true }))
}
