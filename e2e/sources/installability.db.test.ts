import { expect, test } from 'vitest'
import { importBackup } from '@/ingest/import-backup'
import { writeBackup } from '@/ingest/transfer/write-backup'
import { listReleases } from '@/lib/db/releases'
import { loadFacts } from '@/lib/db/snapshots'
import { outsideVersion } from '@/lib/release/solving/indexes'
import { judgeSelection } from '@/lib/use-cases/verdict-log'
import { newStore, pull, snapshots } from './harness'
import { serveFolder } from './mirror'
import { aptRepository, debs } from './repositories'
import { lacks, newSigner, scratch } from './tools'

const named = (name, version, Depends = '') => ({ name, version, files: {}, fields: { Depends } })

async function judged(store, name) {
  const release = (await listReleases(store.db)).find((each) => each.name === name)
  const { findings } = await judgeSelection(store, { release, snapshot: release.current, baseline: null })
  const glibc = outsideVersion(await loadFacts(store.db, release.current), 'glibc')
  return { glibc, messages: findings.map(({ message }) => message) }
}

test.skipIf(lacks('apt-ftparchive', 'gpg'))('the index is kept, in overlays and backups too', async () => {
  const store = await newStore()
  const signer = newSigner()
  const root = scratch.folder({})
  const rocblas = named('rocblas', '1', 'libfoo (<< 3)')
  const write = (...packages) => aptRepository(root, debs(rocblas, ...packages), signer)
  const source = { type: 'apt', url: (await serveFolder(root)).url, suite: 'stable', trusted: true }
  write(named('libc6', '2.40'), named('libfoo', '1', 'libc6'))
  await pull(store, source)
  const extra = aptRepository(scratch.folder({}), debs(named('hipblas', '1', 'rocblas')), signer)
  await pull(store, { ...source, url: (await serveFolder(extra)).url, name: 'ppa', release: 'ppa', base: 'stable' })

  // What changes no answer makes no snapshot, and is known all the same.
  write(named('libc6', '2.41'), named('libfoo', '2', 'libc6'))
  expect(await pull(store, source)).toMatchObject({ snapshots: 0 })
  expect(await snapshots(store)).toHaveLength(2)
  for (const name of ['stable', 'ppa']) expect(await judged(store, name)).toEqual({ glibc: '2.41', messages: [] })

  write(named('libc6', '2.41'), named('libfoo', '2', 'libc6 (>= 2.42)'))
  expect(await pull(store, source)).toMatchObject({ snapshots: 1 })
  const broken = await judged(store, 'ppa')
  expect(broken.messages).toContain(
    'hipblas cannot be installed: it needs rocblas, which needs libfoo (<< 3), which needs libc6 (>= 2.42); the release has libc6 2.41.',
  )

  const backup = scratch.file('backup.rhx', '')
  const restored = await newStore()
  await writeBackup(backup, store, {})
  await importBackup(restored, backup)
  expect(await judged(restored, 'ppa')).toEqual(broken)
})
