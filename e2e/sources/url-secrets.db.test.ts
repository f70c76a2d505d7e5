import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { importBackup } from '@/ingest/import-backup'
import { writeBackup } from '@/ingest/transfer/write-backup'
import { openStore } from '@/lib/db/store'
import { readinessOf } from '@/lib/views/readiness'
import { tar } from '@/test/fixtures/archives'
import { hipLibrary } from '@/test/fixtures/hip'
import { newStore, pull, snapshots } from './harness'
import { serveFolder } from './mirror'
import { scratch } from './tools'

const old = vi.hoisted(() => ({ isOn: false }))
vi.mock('@/ingest/transfer/write-lines', async (original) => {
  const { writeTransfer } = await original()
  async function* unmarked(records) {
    for await (const { namesNoUrls, ...record } of records) yield record
  }
  return {
    writeTransfer: (path, builds, records) => writeTransfer(path, builds, old.isOn ? unmarked(records) : records),
  }
})

const library = hipLibrary({ soname: 'libextra.so.1', execStack: true })
const FILES = { junk: 'Zq7SecretA', bundle: 'Zq7SecretB.tar', bare: 'Zq7SecretC', gone: 'Zq7SecretD' }

/** With `isNamed`, each file is called as version 0.1.0 called it. */
async function pulled(isNamed) {
  const store = await newStore()
  const served = {
    [FILES.junk]: '\0junk',
    [FILES.bundle]: tar({ 'lib/libextra.so.1': library }),
    [FILES.bare]: library,
  }
  const { url } = await serveFolder(scratch.folder(served))
  const outcomes = []
  for (const [name, file] of Object.entries(FILES)) {
    const source = { name, release: name, type: 'url', url: `${url}/${file}?key=Zq7SecretE`, trusted: true }
    outcomes.push(await pull(store, isNamed ? { ...source, file } : source))
  }
  return { store, outcomes }
}

async function everythingIn(store) {
  const { rows } = await store.pool.query(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`)
  const tables = await Promise.all(
    rows.map(({ tablename }) => store.pool.query(`SELECT t::text FROM "${tablename}" t`)),
  )
  const answers = ['junk', 'bundle', 'bare'].map((release) => readinessOf(store, { distro: 'linux', release }))
  return JSON.stringify([tables.map((table) => table.rows), await Promise.all(answers)])
}

async function restored(store, isOld) {
  const path = join(scratch.folder({}), 'backup.rhx')
  old.isOn = isOld
  await writeBackup(path, store, {})
  const other = await newStore()
  await importBackup(other, path)
  return other
}

const PACKAGES = [[], ['bundle '], ['libextra.so.1 ']]

test('no part of a URL is stored or shown', async () => {
  const { store, outcomes } = await pulled(false)
  expect(outcomes.map(({ status }) => status)).toEqual(['done', 'done', 'done', 'failed'])
  expect(JSON.stringify(outcomes) + (await everythingIn(store))).not.toMatch(/Zq7Secret/i)
  expect(await snapshots(store)).toEqual(PACKAGES)
})

test('what was stored is scrubbed from a database and from an old backup, and a new backup keeps its names', async () => {
  const { store } = await pulled(true)
  expect(await everythingIn(await restored(store, false))).toContain(FILES.junk)
  const imported = await restored(store, true)
  await store.pool.query(`DELETE FROM _prisma_migrations WHERE migration_name LIKE '%_url_names'`)
  const upgraded = await openStore(store.url)
  onTestFinished(() => upgraded.close())
  for (const each of [imported, upgraded]) {
    expect((await everythingIn(each)).match(/.{60}Zq7Secret.{20}/gi)).toBeNull()
    expect(await snapshots(each)).toEqual(PACKAGES)
    expect(await readinessOf(each, { distro: 'linux', release: 'junk' })).toMatchObject({ verdict: 'unknown' })
  }
})
