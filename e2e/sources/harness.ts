import { onTestFinished, vi } from 'vitest'
import { readConfig, type Config } from '@/ingest/config'
import type { ListContext } from '@/ingest/sources/source'
import { runWorker } from '@/ingest/worker'
import type { Outcome } from '@/ingest/worker/pull'
import { pullOnce } from '@/ingest/worker/pull-once'
import type { PrismaClient } from '@/lib/db/generated/client'
import type { Store } from '@/lib/db/store'
import { scratchStore } from '@/test/support/database'
import { scratch } from './tools'

export async function newStore(): Promise<Store> {
  const store = await scratchStore()
  onTestFinished(() => store.close())
  return store
}

/** JSON is YAML too. Each source gets a name, a distro and a release unless it has its own. */
export function configFile(sources: object[], rest: object = {}): string {
  const named = sources.map((source) => ({ name: 'test', distro: 'linux', release: 'stable', ...source }))
  return scratch.file('rocm-health.yaml', JSON.stringify({ sources: named, ...rest }))
}

export async function configOf(sources: object[], rest: object = {}): Promise<Config> {
  return (await readConfig(configFile(sources, rest)))!
}

/** What a source lists, with no store and no download of packages. */
export async function listingsOf(source: object, notes: ListContext['notes'] = { last: {}, next: {} }) {
  const context = { notes, cursor: null, signal: AbortSignal.timeout(60_000), progress() {}, async keep() {} }
  return (await configOf([source])).sources[0]!.list(context)
}

export function flat(url: string, more: object = {}): object {
  return { type: 'apt', url, suite: './', trusted: true, ...more }
}

/** The outcome of the config's last source. */
export async function pull(store: Store, source: object | Config, accept = false): Promise<Outcome> {
  const config = 'sources' in source ? source : await configOf([source])
  const outcomes: Outcome[] = []
  const { signal } = new AbortController()
  await pullOnce(store, {
    config,
    names: [],
    accept,
    jobs: 1,
    signal,
    log() {},
    report: (_, each) => outcomes.push(each),
  })
  return outcomes.at(-1)!
}

/** A worker in this process, until the test ends or it is stopped. */
export function startWorker(store: Store, config: Config | null): { logs: string[]; stop(): Promise<void> } {
  const controller = new AbortController()
  const logs = [] as string[]
  const running = runWorker(store, { config, jobs: 1, signal: controller.signal, log: (line) => logs.push(line) })
  const stop = () => (controller.abort(), running)
  onTestFinished(stop)
  return { logs, stop }
}

export function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 90_000, interval: 50 })
}

export function sourceRow({ db }: { db: PrismaClient }, name = 'test') {
  return db.source.findUniqueOrThrow({ where: { name } })
}

/** Every snapshot, oldest first, as its packages' names and versions. */
export async function snapshots({ db }: { db: PrismaClient }): Promise<string[][]> {
  const rows = await db.snapshot.findMany({ orderBy: { id: 'asc' }, include: { builds: { include: { build: true } } } })
  return rows.map(({ builds }) => builds.map(({ build }) => `${build.name} ${build.version}`).sort())
}
