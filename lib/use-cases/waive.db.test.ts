import { afterAll, beforeAll, expect, test } from 'vitest'
import { scratchStore } from '@/test/support/database'
import { build, library } from '@/test/support/facts'
import { put } from '@/test/support/publishing'
import { readBackup } from '../db/backup/read'
import { loadBuilds, ALL_ROLES } from '../db/builds'
import { Prisma } from '../db/generated/client'
import { findRelease } from '../db/releases'
import { ConflictError } from '../errors'
import { printoutOf } from '../output/readiness'
import { listVerdicts } from '../views/history'
import { readinessOf } from '../views/readiness'
import { listWaivers } from '../views/waivers'
import { restoreBackup } from './restore'
import { reassess } from './verdict-log'
import { createWaivers, revokeWaivers } from './waive'

const SYMBOLS = 'symbol-removed:rocfft:x86_64:librocfft'
const TARGETS = 'target-lost:rocfft:x86_64:librocfft'
const TERMS = { reason: 'Dropped', author: 'team', createdBy: 'ci', expiresAt: new Date('2099-01-01') }
const exports = Array.from({ length: 300 }, (_, at) => `rocfft_f${at}`)
const fft = (lost, targets = ['gfx900']) => [library('librocfft.so.0', { exports: exports.slice(lost), targets })]

let store
beforeAll(async () => void (store = await scratchStore()))
afterAll(() => store.close())

/** A distro of its own, whose new release has lost a symbol and a target. */
async function blocked(distro) {
  await put(store, `${distro}/old`, fft(0, ['gfx803', 'gfx900']))
  await put(store, `${distro}/new`, fft(1))
  const query = { distro, release: 'new' }
  const release = (from = store) => findRelease(from.db, distro, 'new')
  return {
    query,
    lose: (count) => put(store, `${distro}/new`, fft(count)),
    read: (more = {}, from = store) => readinessOf(from, { ...query, ...more }),
    waive: (chosen, more = {}) =>
      createWaivers(
        store,
        query,
        chosen.map((each) => (each.findingId ? each : { findingId: each })),
        { ...TERMS, ...more },
      ),
    waivers: async () => listWaivers(store, await release()),
    history: async (from = store) => (await listVerdicts(from.db, (await release(from)).id, { take: 50 })).reverse(),
  }
}

test('a finding that grew since it was seen is refused with its growth, and nothing is waived', async () => {
  const { read, lose, waive, waivers } = await blocked('grown')
  const seen = async () => (await read()).findings.map(({ id, extent }) => ({ findingId: id, extent }))
  const before = await seen()
  await lose(297)
  const refusal = await waive(before).catch((error) => error)
  expect(refusal).toBeInstanceOf(ConflictError)
  expect(refusal.message).toContain(`${SYMBOLS} was a blocker of 1 symbol, and is now a blocker of 297 symbols`)
  await expect(waive([TARGETS, 'nothing'])).rejects.toThrow('has no finding "nothing"')
  await expect(waive([TARGETS], { bugUrl: 'javascript:alert(1)' })).rejects.toThrow('http')
  expect(await waivers()).toEqual([])
  await waive(await seen())
  expect((await read()).verdict).toBe('ready')
})

test('a double click makes one waiver, and one revocation undoes the waivers of two people', async () => {
  const { read, waive, waivers } = await blocked('twice')
  const [[first], [second]] = await Promise.all([
    waive([SYMBOLS]),
    waive([SYMBOLS]),
    waive([SYMBOLS, TARGETS], { author: 'other' }),
  ])
  expect(second.id).toBe(first.id)
  expect(await waivers()).toHaveLength(3)
  expect((await revokeWaivers(store, first.id, 'ci', null)).ids).toHaveLength(2)
  expect(await read()).toMatchObject({ verdict: 'blocked', counts: { blockers: 1, waived: 1 } })
})

test('revoking an outgrown waiver leaves its successor', async () => {
  const { read, lose, waive } = await blocked('successor')
  const [narrow] = await waive([SYMBOLS])
  await lose(2)
  await waive([SYMBOLS, TARGETS])
  expect((await revokeWaivers(store, narrow.id, 'ci', null)).ids).toHaveLength(1)
  expect((await read()).verdict).toBe('ready')
})

test("revoking a sibling's waiver leaves the one for the soname that stays", async () => {
  const query = { distro: 'siblings', release: 'new' }
  const hip = (major, execStack) => build(`libamdhip64-${major}`, [library(`libamdhip64.so.${major}`, { execStack })])
  const waiveAll = async (builds) => {
    await put(store, 'siblings/new', builds, { complete: true })
    const { verdict, findings } = await readinessOf(store, query)
    expect(verdict).toBe('blocked')
    return createWaivers(store, query, [{ findingId: findings[0].id }], TERMS)
  }
  const [sibling] = await waiveAll([hip(5, true), hip(6, false)])
  await waiveAll([hip(6, true)])
  expect((await revokeWaivers(store, sibling.id, 'ci', null)).ids).toHaveLength(1)
  expect((await readinessOf(store, query)).verdict).toBe('ready')
})

test('a root is waived with what follows from it only when that is asked for', async () => {
  await put(
    store,
    'chain/new',
    [
      library('librocfft.so.0', { needed: ['librocrand.so.9'] }),
      library('libhipfft.so.0', { needed: ['librocfft.so.0'] }),
    ],
    { complete: true },
  )
  const query = { distro: 'chain', release: 'new' }
  const follower = (await readinessOf(store, query)).findings.find(({ causes }) => causes.length > 0)
  const root = [{ findingId: follower.causes[0] }]
  expect(await createWaivers(store, query, root, TERMS)).toHaveLength(1)
  const all = await createWaivers(store, query, root, TERMS, { withFollowers: true })
  expect(all.map(({ findingId }) => findingId)).toEqual([follower.causes[0], follower.id])
})

test('the history names who did what, and marks a waiver that is outgrown or left', async () => {
  const { lose, waive, waivers, history } = await blocked('story')
  const bugUrl = 'https://bugs.example.org/1'
  const [symbols] = await waive([SYMBOLS], { bugUrl })
  await lose(2)
  expect(await waivers()).toMatchObject([{ fit: 'outgrown', growth: ['1 symbol (rocfft_f1)'], bugUrl }])
  await lose(0)
  expect(await waivers()).toMatchObject([{ fit: 'unmatched' }])
  await revokeWaivers(store, symbols.id, 'admin', 'Mended')
  const [targets] = await waive([TARGETS])
  await store.db.waiver.update({ where: { id: targets.id }, data: { expiresAt: new Date() } })
  await reassess(store, 'story')
  expect((await history()).map(({ actions }) => actions)).toMatchObject([
    [],
    [{ action: 'waived', findingId: SYMBOLS, by: 'team', token: 'ci', note: 'Dropped', bugUrl }],
    [{ action: 'outgrown', findingId: SYMBOLS, by: null, note: '1 symbol (rocfft_f1)' }],
    [{ action: 'left', findingId: SYMBOLS }],
    [{ action: 'revoked', findingId: SYMBOLS, by: 'admin', note: 'Mended' }],
    [{ action: 'waived', findingId: TARGETS }],
    [{ action: 'expired', findingId: TARGETS }],
  ])
})

test('each entry opens the state of its time, after an import and without details too', async () => {
  const { read, lose, waive, history } = await blocked('past')
  const [first] = await waive([SYMBOLS, TARGETS])
  await revokeWaivers(store, first.id, 'ci', null)
  const states = async (from = store) => {
    const all = await Promise.all((await history(from)).map(({ id }) => read({ entry: id }, from)))
    return all.map(({ verdict, counts, past }) => `${verdict} ${counts.waived} ${past ? 'past' : 'now'}`)
  }
  const expected = ['blocked 0 past', 'ready 2 past', 'blocked 1 now']
  expect(await states()).toEqual(expected)

  const copy = await scratchStore()
  const { buildIds, distros } = await readBackup(store.db, { distro: 'past' })
  const builds = await Promise.all(buildIds.map(async (id) => (await loadBuilds(store.db, [id], ALL_ROLES))[0]))
  await restoreBackup(copy, builds, distros)
  expect(await states(copy)).toEqual(expected)
  await copy.db.verdictEntry.updateMany({ data: { detail: Prisma.DbNull } })
  expect(await states(copy)).toEqual(expected)
  await copy.close()

  const { snapshot, baseline } = await read()
  await lose(2)
  await waive([SYMBOLS])
  await put(store, 'past/old', fft(2))
  const old = await read({ snapshot: snapshot.id })
  expect(old).toMatchObject({ verdict: 'blocked', baseline, past: { logged: { blockers: 1, waived: 1 } } })
  expect(JSON.stringify(printoutOf(old))).toContain('This is a past state')
  expect(await read()).toMatchObject({ verdict: 'ready', past: null })
  await expect(read({ entry: 1 })).rejects.toThrow('has no entry 1')
})
