import { expect, test } from 'vitest'
import { scratchStore } from '@/test/support/database'
import { library } from '@/test/support/facts'
import { put } from '@/test/support/publishing'
import { select } from '../db/selection'
import { JUDGED_ROLES } from '../db/snapshots'
import { loadStack } from '../db/stacks'
import { findingsFor } from './assess'
import { watchesOf } from './open-drift'

const UPLOADS = 70

test('more watched snapshots than a process keeps releases crowd out none, and are resolved once', async ({
  onTestFinished,
}) => {
  const store = await scratchStore()
  onTestFinished(() => store.close())
  await put(store, 'other/one', [library('libother.so.1')])
  for (let at = 0; at <= UPLOADS; at++)
    await put(store, 'd/rolling', [library('libdemo.so.1', { exports: [`demo_${at}`] })])
  const other = await select(store.db, { distro: 'other', release: 'one' })
  const rolling = await select(store.db, { distro: 'd', release: 'rolling' })
  const kept = await loadStack(store.db, other.snapshot, JUDGED_ROLES)

  await store.db.openDrift.deleteMany()
  const walked = await watchesOf(store.db, rolling)
  const again = await watchesOf(store.db, rolling)
  expect(walked).toHaveLength(UPLOADS)
  expect(again.filter(({ since }, at) => since.stack === walked[at].since.stack)).toHaveLength(UPLOADS)
  expect((await loadStack(store.db, other.snapshot, JUDGED_ROLES)) === kept).toBe(true)
  const { findings } = await findingsFor(store, { ...rolling, withUploads: true })
  expect(findings.find(({ check }) => check === 'symbol-removed').symbols).toHaveLength(UPLOADS)
})
