import { afterEach, beforeEach, expect, test } from 'vitest'
import { scratchStore } from '@/test/support/database'
import { library } from '@/test/support/facts'
import { put } from '@/test/support/publishing'
import type { WaiverTerms } from '../db/waivers'
import { readinessOf } from '../views/readiness'
import { moveRelease, setPolicy } from './decisions'
import { reassess } from './verdict-log'
import { createWaivers, revokeWaivers, type ChosenFinding } from './waive'

const NEW = { distro: 'd', release: 'new' }
const fft = (...targets) => [library('librocfft.so.0', { targets })]

let store
beforeEach(async () => {
  store = await scratchStore()
  await put(store, 'd/old', fft('gfx803', 'gfx900', 'gfx906'))
  await put(store, 'd/new', fft('gfx900', 'gfx906'))
})
afterEach(() => store.close())

const verdict = async (more = {}) => (await readinessOf(store, { ...NEW, ...more })).verdict
const history = async () => {
  const entries = await store.db.verdictEntry.findMany({ where: { release: { name: 'new' } }, orderBy: { id: 'asc' } })
  return entries.map((entry) => `${entry.verdict} by ${entry.cause}`)
}
const waive = ({
  findingId = 'target-lost:rocfft:x86_64:librocfft',
  ...more
}: Partial<ChosenFinding & WaiverTerms> = {}) =>
  createWaivers(store, NEW, [{ findingId }], {
    reason: 'dropped',
    author: 'ci',
    createdBy: 'ci',
    expiresAt: new Date('2099-01-01'),
    ...more,
  })

test('any snapshot can be the baseline', async () => {
  await put(store, 'd/new', fft('gfx900', 'gfx906', 'gfx1100'))
  await put(store, 'other/x', fft('gfx942'))
  const baselines = [undefined, 'old', '@previous', '@none', 'other/x', '@2']
  expect(await Promise.all(baselines.map((baseline) => verdict({ baseline })))).toEqual([
    'blocked',
    'blocked',
    'ready',
    'ready',
    'blocked',
    'ready',
  ])
})

test('a waiver clears a blocker until it expires or is revoked, and each change is logged', async () => {
  const [first] = await waive()
  expect(await verdict()).toBe('ready')
  await store.db.waiver.update({ where: { id: first.id }, data: { expiresAt: new Date() } })
  expect(await verdict()).toBe('blocked')
  await reassess(store)
  await revokeWaivers(store, (await waive())[0]!.id, 'ci', 'a mistake')
  await reassess(store)
  expect(await history()).toEqual([
    'blocked by snapshot',
    'ready by waiver',
    'blocked by waiver',
    'ready by waiver',
    'blocked by waiver',
  ])
})

test('a target lost after the waiver blocks again, and is a new event', async () => {
  await waive()
  await put(store, 'd/new', fft('gfx906'))
  expect(await verdict()).toBe('blocked')
  const events = await store.db.event.findMany({ where: { type: 'blocker.appeared' }, orderBy: { id: 'asc' } })
  expect(events.map(({ data }) => data.targets)).toEqual([['gfx803'], ['gfx803', 'gfx900']])
})

test('a waiver needs a finding, a reason and a future expiry', async () => {
  await expect(waive({ findingId: 'nothing' })).rejects.toThrow('has no finding')
  await expect(waive({ reason: ' ' })).rejects.toThrow('needs a reason')
  await expect(waive({ expiresAt: new Date(0) })).rejects.toThrow('in the future')
})

test('a policy, a new baseline and a new order each update the verdict without a rescan', async () => {
  await setPolicy(store, 'd', { text: 'set', policy: { releases: { new: { exclude: { rocfft: ['gfx803'] } } } } })
  await put(store, 'd/old', fft('gfx900', 'gfx906', 'gfx908'))
  await moveRelease(store, 'd', 'new', 1)
  expect(await history()).toEqual([
    'blocked by snapshot',
    'ready by policy',
    'blocked by baseline',
    'ready by baseline',
  ])
})
