import { join } from 'node:path'
import { expect, test } from 'vitest'
import { importBackup } from '@/ingest/import-backup'
import { writeBackup } from '@/ingest/transfer/write-backup'
import { setPolicy } from '@/lib/use-cases/decisions'
import { readinessOf } from '@/lib/views/readiness'
import { debPackage } from '@/test/fixtures/deb'
import { solusPackage } from '@/test/support/solus-package'
import { BROKEN, CLUTTER, DOUBTFUL, OLD, SOUND } from '@/test/support/thunk'
import { configOf, newStore, pull, snapshots } from '../sources/harness'
import { scratch } from '../sources/tools'

const folder = (release, files) => ({ type: 'folder', name: release, release, path: scratch.folder(files) })
const readiness = (store, release) => readinessOf(store, { distro: 'linux', release, baseline: 'old' })
const together = (kinds) => Object.assign({}, ...Object.values(kinds).map(([, files]) => files))

test('a folder source accounts for its files as diff does', async () => {
  const store = await newStore()
  const releases = {
    old: { 'old.deb': OLD },
    broken: { 'new.deb': BROKEN, ...together(CLUTTER) },
    sound: { 'new.deb': SOUND, ...together(CLUTTER) },
    beside: { 'new.deb': BROKEN, ...solusPackage('rocrand') },
    rivals: { 'a.deb': SOUND, 'b.deb': BROKEN },
    doubtful: { 'new.deb': SOUND, ...together(DOUBTFUL) },
  }
  await pull(store, await configOf(Object.entries(releases).map(([name, files]) => folder(name, files))))
  await setPolicy(store, 'linux', { text: '…', policy: { provided: ['libamdhip64.so.*'] } })
  const verdict = async (release) => (await readiness(store, release)).verdict
  expect(await Promise.all(['broken', 'sound', 'beside', 'doubtful'].map(verdict))).toEqual([
    'blocked',
    'ready',
    'blocked',
    'unknown',
  ])
  expect(await verdict('rivals')).not.toBe('ready')
  const account = JSON.stringify((await readiness(store, 'doubtful')).notChecked)
  for (const [named] of Object.values(DOUBTFUL)) expect(account).toContain(named)
})

test("a package whose file's name has no version is selected by its own name", async () => {
  const store = await newStore()
  const other = debPackage({ name: 'zlib1g', version: '1', files: {} })
  await pull(store, folder('old', { 'build-1234.deb': OLD, 'rocblas.deb': other, 'zlib1g_1_amd64.deb': other }))
  expect(await snapshots(store)).toEqual([['libhsakmt1 5.2-1']])
})

test('a needed library is lacking only where the source takes every ROCm package', async () => {
  const store = await newStore()
  const files = Object.entries(solusPackage('rocrand')).map(([name, text]) => [`rocrand/${name}`, text])
  const source = folder('old', Object.fromEntries(files))
  const verdictWith = async (selection) => {
    await pull(store, { ...source, ...selection })
    return (await readinessOf(store, { distro: 'linux', release: 'old' })).verdict
  }
  expect(await verdictWith({ include: ['rocrand*'] })).toBe('ready')
  expect(await verdictWith({ include: ['default', 'magma*'] })).toBe('blocked')
  expect(await verdictWith({ exclude: ['rocm-clr'] })).toBe('ready')
})

test('a release whose source is failing stays unknown in a backup', async () => {
  const store = await newStore()
  const restored = async () => {
    const backup = join(scratch.folder({}), 'backup.rhx')
    await writeBackup(backup, store, {})
    const elsewhere = await newStore()
    await importBackup(elsewhere, backup)
    return (await readiness(elsewhere, 'old')).verdict
  }
  await pull(store, folder('old', { 'old.deb': OLD }))
  expect(await restored()).toBe('ready')
  await pull(store, { type: 'folder', name: 'typo', release: 'old', path: 'nowhere' })
  expect(await restored()).toBe('unknown')
})
