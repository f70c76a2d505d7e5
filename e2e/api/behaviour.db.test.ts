import { once } from 'node:events'
import { request } from 'node:http'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { revokeToken, createToken } from '@/lib/db/tokens'
import { library } from '@/test/support/facts'
import { put } from '@/test/support/publishing'
import { FINDING, MANGLED, ODD, seededServer, UPLOAD } from './seeded-server'

let server
beforeAll(async () => void (server = await seededServer('--rate-limit', '300', '--trust-proxy', '1')))
afterAll(() => server.close())

const url = (path) => (path.startsWith('R/') ? `${server.release}${path.slice(1)}` : `${server.api}${path}`)
const get = async (path) => (await fetch(url(path))).json()
const post = (path, body, headers = {}) =>
  fetch(url(path), { method: 'POST', body, headers: { ...server.authorization, ...headers } })

describe('answers', () => {
  test('a target names the library that is the gap, through the chain and by mode', async () => {
    expect(await get('R/targets/gfx803')).toMatchObject({
      answer: 'partly',
      summary: expect.stringContaining('gfx803 in 1 of 3 libraries'),
      gaps: [{ library: 'librocfft.so.0', affects: ['libhipfft.so.0'] }],
    })
    expect(await get('R/targets/gfx1151')).toMatchObject({
      answer: 'partly',
      summary: expect.stringContaining('libhipfft.so.0 cannot load'),
    })
    expect((await get('/distros/d/releases/old/targets/gfx803')).answer).toBe('yes')
    expect((await get('R/targets/gfx90a:xnack+')).answer).toBe('no')
    expect((await get('R/targets/gfx90a:xnack-')).answer).toBe('partly')
  })

  test("rocminfo's output gives the card behind an override, or why there is no GPU", async () => {
    const find = (text) => get(`/targets?q=${encodeURIComponent(text)}`)
    expect(await find('Name: gfx1030\nChip ID: 29663(0x73df)')).toMatchObject({
      items: [{ processor: 'gfx1031', override: { reportedAs: 'gfx1030' } }],
    })
    expect(await find('Agent 1\nName: AMD Ryzen 7 7700X')).toMatchObject({
      items: [],
      noGpu: { message: expect.stringContaining('ROCm sees no GPU') },
    })
  })

  test('an unreadable package makes a target unknown', async () => {
    const unreadable = [{ name: 'librocfft0', file: 'librocfft0.deb', cause: 'cut short' }]
    await put(server.store, 'other/cut', [library('librccl.so.1', { targets: ['gfx803'] })], { unreadable })
    expect(await get('/distros/other/releases/cut/targets/gfx803')).toMatchObject({
      answer: 'unknown',
      summary: expect.stringContaining('librocfft0'),
    })
  })

  test('the matrix marks changes, and a host-only library inherits', async () => {
    const row = async (target, name, release = 'R') =>
      (await get(`${release}/matrix?target=${target}`)).rows.find((each) => each.library === name).cells[0]
    expect(await row('gfx803', 'librocfft.so.0')).toMatchObject({ state: 'missing', change: 'lost', before: 'native' })
    expect(await row('gfx1100', 'librocfft.so.0')).toMatchObject({ state: 'generic', change: 'gained' })
    expect(await row('gfx803', 'libhipfft.so.0')).toMatchObject({ state: 'cannot-load', change: null })
    expect(await row('gfx1100', 'libhipfft.so.0', '/distros/d/releases/old')).toMatchObject({
      state: 'missing',
      via: 'librocfft.so.0',
      change: null,
    })
  })

  test('drift is filtered by component and by a target with an unescaped plus', async () => {
    const { items } = await get('/distros/d/drift?component=librocfft0&target=gfx90a:xnack+')
    expect(items).toMatchObject([
      { baseline: null, exports: null },
      { exports: { removed: 1 }, targets: [{ target: 'gfx90a', narrowedBy: ['librocfft.so.0'] }] },
    ])
  })

  test('search takes % and _ literally, and finds C++ names in either spelling', async () => {
    const names = async (q) => (await get(`/symbols?q=${encodeURIComponent(q)}`)).items.map(({ name }) => name)
    expect(await Promise.all(['fft_setup', '100%', 'ro%', 'rocfft::plan<float>::RUN(', MANGLED].map(names))).toEqual([
      ['rocfft_setup'],
      ['rocfft_100%'],
      [],
      [MANGLED],
      [MANGLED],
    ])
  })

  test('the timeline and the graph tell who breaks, and since when', async () => {
    expect((await get('/symbols/timeline?name=rocfft_gone')).releases).toMatchObject([
      { presence: 'present', change: null },
      { presence: 'absent', change: 'vanished', importers: [{ package: 'hipfft' }] },
      { presence: 'unknown', snapshot: { distro: 'other' } },
    ])
    expect(await get('R/graph')).toMatchObject({
      edges: [{ from: 'hipfft', to: 'rocfft', broken: true }],
      rebuildOrder: ['hipfft'],
    })
  })
})

describe('HTTP', () => {
  test.each([
    ['/distros/nope/releases', 404, undefined],
    ['/distros/d/releases/nope/readiness', 404, undefined],
    ['R/readiness?baseline=nope', 404, undefined],
    ['R/readiness?baseline=@99999999999', 404, undefined],
    ['R/packages/nope', 404, undefined],
    ['/nope', 404, undefined],
    ['R/findings?limit=0', 400, 'limit'],
    ['R/findings?cursor=junk', 400, 'cursor'],
    ['R/matrix?target=navi', 400, 'target'],
    ['/symbols?q=a%00b', 400, 'q'],
    ['/comparison?from=old&to=d/old', 400, 'from'],
  ])('%s is a %i problem', async (path, status, parameter) => {
    const response = await fetch(url(path))
    expect([response.status, response.headers.get('Content-Type')]).toEqual([status, 'application/problem+json'])
    const problem = await response.json()
    expect([problem.status, problem.parameter]).toEqual([status, parameter])
  })

  test('reads are compressed and open to any origin, and an ETag holds until the answer changes', async () => {
    const first = await fetch(url('R/readiness'))
    expect(['Content-Encoding', 'Access-Control-Allow-Origin'].map((name) => first.headers.get(name))).toEqual([
      'gzip',
      '*',
    ])
    const again = () => fetch(url('R/readiness'), { headers: { 'If-None-Match': first.headers.get('ETag') } })
    expect((await again()).status).toBe(304)
    const waived = await post(
      'R/waivers',
      JSON.stringify({ findingId: FINDING, reason: 'dropped', expiresAt: '2099-01-01' }),
      { 'Content-Type': 'application/json' },
    )
    expect([waived.status, waived.headers.get('Access-Control-Allow-Origin')]).toEqual([201, null])
    expect((await (await again()).json()).counts.waived).toBe(1)
    await server.store.db.waiver.updateMany({ data: { expiresAt: new Date() } })
    expect((await again()).status).toBe(304)
  })

  test('data turns stale without a write, and its badge is not green', async () => {
    const badge = async () => (await fetch(url('/distros/d/releases/old/badge.svg'))).text()
    expect(await badge()).toMatch(/: ready<[^]*#1a7f37/)
    await server.store.db.source.updateMany({ data: { staleAt: new Date() } })
    expect(await badge()).toMatch(/: ready \(stale\)<(?![^]*#1a7f37)/)
  })

  test('cursors stay right during an ingest', async () => {
    const all = await get('R/packages')
    const first = await get('R/packages?limit=2')
    const { cursor } = await get('/events?limit=500')
    await put(server.store, `d/${ODD}`, [library('libaaa.so.1')])
    const rest = await get(`R/packages?cursor=${first.nextCursor}`)
    expect([...first.items, ...rest.items]).toEqual(all.items)
    expect((await get(`/events?cursor=${cursor}&type=snapshot.published`)).items).toMatchObject([{ release: ODD }])
  })

  test('the rate limit counts by the address that the proxy adds', async () => {
    const ask = (forwarded) => fetch(url('/checks?limit=1'), { headers: { 'X-Forwarded-For': forwarded } })
    const statuses = await Promise.all(
      Array.from({ length: 301 }, async (_, at) => (await ask(`forged-${at}, client-a`)).status),
    )
    expect(statuses.filter((status) => status === 429)).toHaveLength(1)
    expect(Number((await ask('client-a')).headers.get('Retry-After'))).toBeGreaterThan(0)
    expect((await ask('client-b')).status).toBe(200)
  })
})

describe('writes', () => {
  test('an upload makes a release, and a bad one gets its cause and changes nothing', async () => {
    const bad = await post('/distros/d/releases/pushed/uploads?name=../cut.deb', UPLOAD.subarray(0, 400))
    expect([bad.status, (await bad.json()).detail]).toEqual([400, expect.stringMatching(/^cut\.deb: .*cut short/)])
    expect((await get('/distros/d/releases/pushed')).status).toBe(404)
    expect(await (await post('/distros/d/releases/pushed/uploads', UPLOAD)).json()).toMatchObject({
      changed: true,
      packages: 1,
    })
  })

  test('a candidate is judged, and the release does not change', async () => {
    const { snapshot } = await get('/distros/d/releases/old')
    expect(await (await post('/distros/d/releases/old/candidates', UPLOAD)).json()).toMatchObject({
      candidates: [{ name: 'librocrand1', replaces: null }],
    })
    expect((await get('/distros/d/releases/old')).snapshot).toEqual(snapshot)
  })

  test('a policy cannot make the server read a file', async () => {
    const response = await fetch(url('/distros/d/policy'), {
      method: 'PUT',
      headers: server.authorization,
      body: 'exportLists: {libx: package.json}',
    })
    expect([response.status, (await response.json()).detail]).toEqual([
      400,
      expect.stringContaining('in place of the file'),
    ])
  })

  test('a body past its limit is refused before it is read', async () => {
    const statusOf = async (path, bytes) => {
      const sent = request(url(path), { method: 'POST', headers: { ...server.authorization, 'Content-Length': bytes } })
      sent.on('error', () => {}).write('{')
      const [{ statusCode }] = await once(sent, 'response')
      sent.destroy()
      return statusCode
    }
    expect([await statusOf('R/uploads', 2 ** 34), await statusOf('R/waivers', 2 ** 23)]).toEqual([413, 413])
  })

  test('a revoked token is refused, and only hashes are stored', async () => {
    const secret = await createToken(server.store.db, 'old')
    await revokeToken(server.store.db, 'old')
    expect((await post('/sources/mirror/pull', null, { Authorization: `Bearer ${secret}` })).status).toBe(401)
    expect(JSON.stringify(await server.store.db.token.findMany())).not.toContain(secret.slice(3))
  })
})
