import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { createToken, revokeToken } from '@/lib/db/tokens'
import { library } from '@/test/support/facts'
import { put } from '@/test/support/publishing'
import { rocmHealth } from '../support/product'
import { FINDING, seededServer } from './seeded-server'

let server, site, secretId
const tokens = {}
beforeAll(async () => {
  server = await seededServer('--reads', 'token', '--trust-proxy', '1')
  site = new URL(server.api).origin
  secretId = (await put(server.store, 'secret/one', [library('libhidden.so.1')])).snapshotId
  await server.store.db.source.create({ data: { name: 'hidden', type: 'apt', distro: 'secret', release: 'one' } })
  for (const scope of ['read', 'candidates', 'uploads', 'waivers'])
    tokens[scope] = await createToken(server.store.db, scope, { scopes: [scope] })
  tokens.all = await createToken(server.store.db, 'all')
  tokens.d = await createToken(server.store.db, 'only-d', { distro: 'd' })
  tokens.secret = await createToken(server.store.db, 'only-secret', { distro: 'secret' })
})
afterAll(() => server.close())

const ask = (path, token, method = 'GET', headers = {}, body = undefined) =>
  fetch(server.api + path, {
    method,
    body,
    headers: { ...(token && { Authorization: `Bearer ${token}` }), ...headers },
  })
const status = async (...request) => (await ask(...request)).status
const refusal = async (...request) => {
  const { status: code, detail } = await (await ask(...request)).json()
  return `${code} ${detail}`
}
const signIn = async (token, headers = {}) => (await ask('/session', token, 'POST', headers)).headers.get('Set-Cookie')
const cookieOf = async (token) => ({ Cookie: (await signIn(token)).split(';')[0] })

async function operations() {
  const { paths } = await (await ask('/openapi.json', tokens.all)).json()
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { security, operationId }]) => ({
      operationId,
      method: method.toUpperCase(),
      path: path.replaceAll(/{\w+}/g, '999'),
      scope: security[0]?.token[0],
    })),
  )
}

describe('scopes', () => {
  test('each write states its scope, and takes no token without it', async () => {
    const writes = (await operations()).filter(({ method, scope }) => method !== 'GET' && scope !== 'read')
    expect(Object.fromEntries(writes.map(({ operationId, scope }) => [operationId, scope]))).toMatchObject({
      createWaiver: 'waivers',
      revokeWaiver: 'waivers',
      setPolicy: 'admin',
      upload: 'uploads',
      pullSource: 'uploads',
      judgeCandidate: 'candidates',
    })
    for (const { path, method, scope } of writes) {
      for (const held of ['read', 'candidates', 'uploads', 'waivers', 'all']) {
        // The empty body of a policy is a valid one.
        if (held === 'all' && method === 'PUT') continue
        const isRefused = (await refusal(path, tokens[held], method)).startsWith(`403 This needs the scope "${scope}"`)
        expect(isRefused, `${held} ${method} ${path}`).toBe(held !== 'all' && held !== scope)
      }
    }
  })

  test('a token of one distro writes there alone', async () => {
    const waiver = JSON.stringify({ findingId: FINDING, reason: 'r', expiresAt: '2099-01-01' })
    const path = `${server.release.replace(server.api, '')}/waivers`
    const waive = (token) => ask(path, token, 'POST', { 'Content-Type': 'application/json' }, waiver)
    expect((await waive(tokens.secret)).status).toBe(403)
    const { id } = await (await waive(tokens.d)).json()
    expect(await refusal(`/waivers/${id}`, tokens.secret, 'DELETE')).toMatch(/^403 .*only the distro "secret"/)
    expect(await status(`/waivers/${id}`, tokens.d, 'DELETE')).toBe(200)
    expect(await status('/sources/hidden/pull', tokens.d, 'POST')).toBe(403)
    expect(await status('/sources/mirror/pull', tokens.d, 'POST')).toBe(202)
  })

  test('the command makes a token with its rights, which ends at its expiry and binds the command line too', async () => {
    const run = (...args) => rocmHealth(args, { DATABASE_URL: server.store.url })
    const token = (
      await run(...'token create ci --scope candidates,read --distro d --expires 90d'.split(' '))
    ).stdout.trim()
    expect((await (await ask('/session', token)).json()).token).toMatchObject({
      scopes: ['candidates', 'read'],
      distro: 'd',
      expiresAt: expect.any(String),
    })
    expect((await run('waiver', 'revoke', '1', '--token', token)).stderr).toContain('needs the scope "waivers"')
    await server.store.db.token.updateMany({ where: { name: 'ci' }, data: { expiresAt: new Date('2020-01-01') } })
    expect(await refusal('/distros', token)).toMatch(/^401 The token "ci" expired at 2020-01-01/)
  })
})

describe('reads that need a token', () => {
  test('only /health is open, even for an answer that is in the cache', async () => {
    const answer = await ask('/distros/d/releases/old/badge.svg', tokens.read)
    expect([
      answer.status,
      answer.headers.get('Cache-Control'),
      answer.headers.get('Access-Control-Allow-Origin'),
    ]).toEqual([200, 'private, no-cache', null])
    expect(await status('/distros/d/releases/old/badge.svg', null, 'GET', { 'If-None-Match': '*' })).toBe(401)
    for (const { path, method } of await operations())
      expect(await status(path, null, method), path).toBe(path === '/health' ? 200 : 401)
  })

  test('a feed reader may give the token as a password, for reads alone', async () => {
    const basic = { Authorization: `Basic ${btoa(`any:${tokens.all}`)}` }
    expect([
      await status('/feed.atom', null, 'GET', basic),
      await status('/sources/mirror/pull', null, 'POST', basic),
    ]).toEqual([200, 401])
  })

  test('the cookie reads, never writes, holds no secret, and ends with its token', async () => {
    const token = await createToken(server.store.db, 'browser')
    expect(await signIn(token)).toMatch(/; HttpOnly; SameSite=Lax$/)
    expect(await signIn(token, { 'X-Forwarded-Proto': 'https' })).toContain('; Secure')
    const cookie = await cookieOf(token)
    const withCookie = (path, method = 'GET', headers = cookie) => status(path, null, method, headers)
    expect(cookie.Cookie).not.toContain(token.slice(3))
    expect([
      await withCookie('/metrics'),
      await withCookie('/sources/mirror/pull', 'POST'),
      await withCookie('/session', 'POST'),
    ]).toEqual([200, 401, 401])
    expect(await withCookie('/metrics', 'GET', { Cookie: `${cookie.Cookie}9` })).toBe(401)
    await revokeToken(server.store.db, 'browser')
    expect(await withCookie('/metrics')).toBe(401)
  })

  test('a session ends on signing out, on signing in again and with time, and others go on', async () => {
    const [out, replaced, other] = await Promise.all([1, 2, 3].map(() => cookieOf(tokens.read)))
    const reads = () => Promise.all([out, replaced, other].map((cookie) => status('/distros', null, 'GET', cookie)))
    expect(await reads()).toEqual([200, 200, 200])
    expect((await ask('/session', null, 'DELETE', out)).headers.get('Set-Cookie')).toContain('Max-Age=0')
    await signIn(tokens.read, replaced)
    expect(await reads()).toEqual([401, 401, 200])
    await server.store.db.session.updateMany({ data: { expiresAt: new Date() } })
    expect(await reads()).toEqual([401, 401, 401])
  })

  test('a page leads to the sign-in page and back', async () => {
    const place = async (path, headers = {}) =>
      (await fetch(site + path, { redirect: 'manual', headers })).headers.get('Location')
    expect(await place('/matrix?distro=d')).toBe('/sign-in?next=%2Fmatrix%3Fdistro%3Dd')
    expect([await place('/sign-in'), await place('/matrix', await cookieOf(tokens.read))]).toEqual([null, null])
  })

  test('a token of one distro reads nothing of another, whatever is in the cache', async () => {
    const cursor = Buffer.from(JSON.stringify([secretId, secretId, 0])).toString('base64url')
    const pinned = Buffer.from(JSON.stringify([1, secretId, 0])).toString('base64url')
    for (const path of [
      '/distros/secret/releases/one/readiness',
      '/distros/d/releases/old/readiness?baseline=secret/one',
      `/distros/d/releases/old/matrix?baseline=@${secretId}`,
      `/distros/d/releases/old/findings?cursor=${pinned}`,
      '/comparison?from=d/old&to=secret/one',
      '/events?distro=secret',
      '/symbols?q=rocfft',
      '/components',
      '/metrics',
      '/retention',
    ])
      expect([await status(path, tokens.all), await status(path, tokens.d)], path).toEqual([200, 403])
    expect(await status(`/comparison/symbols?from=d/old&to=d/old&library=x&cursor=${cursor}`, tokens.d)).toBe(403)
    for (const path of ['/distros', '/events?limit=500', '/sources', '/targets/gfx90a/releases']) {
      const tells = async (token) =>
        (await (await ask(path, token)).json()).items.some((item) => JSON.stringify(item).includes('secret'))
      expect([await tells(tokens.all), await tells(tokens.d)], path).toEqual([true, false])
    }
    expect([await status('/comparison?from=d/old&to=d/old', tokens.d), await status('/checks', tokens.d)]).toEqual([
      200, 200,
    ])
  })
})
