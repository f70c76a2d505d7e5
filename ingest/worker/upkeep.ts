import { copyFile, lstat, readdir, rm, truncate } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { logFile } from '@/lib/db/postgres/cluster'
import { listReleases } from '@/lib/db/releases'
import { storeRetention } from '@/lib/db/retention'
import { sourceRows } from '@/lib/db/sources'
import type { Store } from '@/lib/db/store'
import { contentHash } from '@/lib/facts/fact-set'
import { dataFolder } from '@/lib/paths'
import { prunedInWords } from '@/lib/pruning-words'
import type { RetentionSetting } from '@/lib/resources/retention'
import { prune } from '@/lib/use-cases/prune'
import { parserIdentity, scannerIdentity } from '../cache/readers'
import { catchUp, keepUpWithBases } from '../catch-up'
import type { Session } from './session'

const HOUR_MS = 3_600_000
const DAY_MS = 24 * HOUR_MS
const CATCH_UP_EVERY_MS = 15_000
const LARGEST_LOG = 16 * 2 ** 20

/** Deletes this user's entries of a folder that match and have lain untouched for so long. */
async function sweep(folder: string, ageMs: number, matches: (name: string) => boolean): Promise<void> {
  for (const name of (await readdir(folder).catch(() => [])).filter(matches)) {
    const entry = await lstat(join(folder, name)).catch(() => null)
    if (entry && entry.uid === process.getuid?.() && entry.mtimeMs < Date.now() - ageMs)
      await rm(join(folder, name), { recursive: true, force: true })
  }
}

/** Deletes what killed processes and removed sources left on this machine, and keeps the embedded database's log short. */
export async function sweepFolders(
  { db }: Store,
  data: string = dataFolder(),
  temporary: string = tmpdir(),
): Promise<void> {
  const sources = (await sourceRows(db)).map(({ name }) => name)
  await sweep(join(data, 'git'), 30 * DAY_MS, (name) => !sources.includes(name))
  await sweep(join(data, 'uploads'), DAY_MS, () => true)
  await sweep(temporary, DAY_MS, (name) => /^rocm-health-(headers|dwarf|candidate)-(\w{6}|[\w-]{36})$/.test(name))
  const log = logFile(join(data, 'postgres'))
  if (((await lstat(log).catch(() => null))?.size ?? 0) <= LARGEST_LOG) return
  // Postgres keeps the file open and appends, so a renamed one would go on growing.
  await copyFile(log, `${log}.1`)
  await truncate(log)
}

export function keepTidy({ store, repeat, log }: Session, retention: RetentionSetting | null): void {
  repeat(HOUR_MS, async () => {
    await storeRetention(store.db, retention)
    const pruned = prunedInWords(await prune(store, retention))
    if (pruned.length > 0) log(`Pruned ${pruned.join(', ')}.`)
  })
  repeat(HOUR_MS, () => sweepFolders(store))
}

/** A tool that fails may take minutes to do so, so a snapshot waits ever longer for its next try, until the tools change. */
export function keepCatchingUp({ store, repeat }: Session): void {
  let tries = new Map<string, { pause: number; dueAt: number }>()
  repeat(CATCH_UP_EVERY_MS, async () => {
    await keepUpWithBases(store)
    const tools = parserIdentity() + scannerIdentity()
    const releases = new Map(
      (await listReleases(store.db)).map((release) => [contentHash(tools + JSON.stringify(release.current)), release]),
    )
    tries = new Map([...tries].filter(([key]) => releases.has(key)))
    for (const [key, release] of releases) {
      const { pause = CATCH_UP_EVERY_MS, dueAt = 0 } = tries.get(key) ?? {}
      if (dueAt > Date.now()) continue
      // Set first, so that a release whose reading throws does not keep the others waiting.
      const next = { pause: Math.min(2 * pause, DAY_MS), dueAt: Date.now() + pause }
      tries.set(key, next)
      next.dueAt = (await catchUp(store, release)) ? Date.now() + pause : Infinity
    }
  })
}
