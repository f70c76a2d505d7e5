import { execFile } from 'node:child_process'
import { hash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { followedSources } from '@/ingest/sources/following'
import { once } from '@/lib/collections'
import { seeded } from '@/test/support/random-packages'
import { configOf, listingsOf, newStore, pull, snapshots } from './harness'
import { cut, garble, listen, serveFolder, status, type Fault, type Mirror } from './mirror'
import { library, rpmRepository } from './repositories'
import { lacks, newSigner, scratch } from './tools'

const signer = once(newSigner)
/** Three states of one repository, oldest first. */
const states = once(() =>
  [1, 2, 3].map((at) =>
    rpmRepository(
      scratch.folder({}),
      [library('rocblas', `1.${at}`)],
      signer(),
      '--revision',
      `${at}`,
      '--set-timestamp-to-revision',
    ),
  ),
)
const state = (at: number): string => states()[at - 1]!
const digest = (algorithm: string, at: number): string =>
  hash(algorithm, readFileSync(join(state(at), 'repodata/repomd.xml')))

function metalink3(mirrors: string[], [current, ...alternates]: number[], preferences: number[] = []): string {
  const stated = (at: number): string =>
    `<mm0:timestamp>${at}</mm0:timestamp><verification>${['md5', 'sha512', 'sha1'].map((type) => `<hash type="${type}">${digest(type, at)}</hash>`).join('')}</verification>`
  const urls = mirrors.map(
    (url, at) => `<url preference="${preferences[at] ?? 100 - at}">${url}/repodata/repomd.xml</url>`,
  )
  return `<?xml version="1.0"?><metalink version="3.0" xmlns="http://www.metalinker.org/" xmlns:mm0="http://fedorahosted.org/mirrormanager">
    <files><file name="repomd.xml">${current ? stated(current) : ''}
    <mm0:alternates>${alternates.map((at) => `<mm0:alternate>${stated(at)}</mm0:alternate>`).join('')}</mm0:alternates>
    <resources maxconnections="1">${urls.join('\n')}</resources></file></files></metalink>`
}

async function sourceOf(text: () => string, more: object = { trusted: true }) {
  const url = await listen((_, response) => response.end(text()))
  return { type: 'rpm-md', metalink: `${url}/metalink?repo=rawhide&arch=x86_64`, ...more }
}

async function mirrorOf(at: number, file?: RegExp, fault?: Fault): Promise<Mirror> {
  const mirror = await serveFolder(state(at))
  if (file && fault) mirror.faults.set(file, fault)
  return mirror
}

const urlsOf = (mirrors: Mirror[]): string[] => mirrors.map(({ url }) => url)

describe.skipIf(lacks('createrepo_c', 'gpg'))('a metalink', () => {
  test('leads past stale and broken mirrors by preference, and none of them gets its credentials', async () => {
    const mirrors = [
      await mirrorOf(3),
      await mirrorOf(1),
      await mirrorOf(3, /primary/, cut),
      await mirrorOf(3, /\.rpm$/, garble),
      await mirrorOf(3),
    ]
    const urls = [...urlsOf(mirrors), 'rsync://127.0.0.1/a', 'ftp://127.0.0.1/a']
    const asked: unknown[] = []
    const front = await listen(({ headers }, response) => {
      asked.push(headers.authorization)
      response.end(metalink3(urls, [3, 2], [10, 99, 98, 97, 96, 100, 100]))
    })
    const source = { type: 'rpm-md', metalink: `${front.replace('//', '//me:secret@')}/m?key=secret`, trusted: true }
    const store = await newStore()
    expect(await pull(store, source)).toMatchObject({ status: 'done', packages: 1, unreadable: 0 })
    expect(await snapshots(store)).toEqual([['rocblas 1.3-1']])
    expect(mirrors.map(({ requests }) => requests.length)).toEqual([0, 1, 2, 2, 1])
    expect(asked).toEqual([`Basic ${btoa('me:secret')}`])
    for (const { headers, response } of mirrors.flatMap(({ requests }) => requests))
      expect([headers.authorization, response.req.url?.includes('?')]).toEqual([undefined, false])

    expect(await pull(store, source)).toMatchObject({ status: 'done', snapshots: 0 })
    expect(mirrors[4]!.requests).toHaveLength(1)
  })

  test("leads each of Fedora's releases to its packages", async () => {
    const { url } = await mirrorOf(3)
    const asked: unknown[] = []
    const front = await listen((request, response) => {
      asked.push(request.url)
      response.end(metalink3([url], [3]))
    })
    const sources = followedSources('fedora', { trusted: true }).map((each) => ({
      ...each,
      metalink: String(each.metalink).replace(/^https:\/\/[^/]+/, front),
    }))
    const store = await newStore()
    for (const source of sources) expect(await pull(store, source)).toMatchObject({ status: 'done', packages: 1 })
    expect(asked).toContain('/metalink?repo=updates-released-f45&arch=x86_64')
    expect(new Set(asked).size).toBe(5)
  })

  test('allows an alternate, but none from before the last pull', async () => {
    const urls = urlsOf([await mirrorOf(2), await mirrorOf(3)])
    const source = await sourceOf(() => metalink3(urls, [3, 1, 2]))
    const store = await newStore()
    for (let turn = 0; turn < 3; turn++, urls.reverse())
      expect(await pull(store, source)).toMatchObject({ status: 'done' })
    expect(await snapshots(store)).toEqual([['rocblas 1.2-1'], ['rocblas 1.3-1']])
  })

  test('of version 4 goes by priority, and a mirror must have a good signature too', async () => {
    const mirrors = [await mirrorOf(3), await mirrorOf(3), await mirrorOf(3, /\.asc$/, status(404))]
    const text = `<metalink xmlns="urn:ietf:params:xml:ns:metalink"><file name="repomd.xml">
      <hash type="sha-256">${digest('sha256', 3)}</hash><pieces length="9" type="sha-512"><hash>00</hash></pieces>
      ${mirrors.map(({ url }, at) => `<url priority="${3 - at}">${url}/repodata/repomd.xml</url>`).join('')}</file></metalink>`
    const source = await sourceOf(() => text, { keyring: signer().keyring })
    expect(await pull(await newStore(), source)).toMatchObject({ status: 'done', packages: 1 })
    expect(mirrors.map((each) => each.downloads().length)).toEqual([0, 1, 0])
    expect(await pull(await newStore(), { ...source, keyring: newSigner().keyring })).toMatchObject({
      cause: expect.stringMatching(/all 3 mirrors failed.*404.*not in the keyring/),
    })
  })

  test('that cannot be used says why', async () => {
    const urls = urlsOf([await mirrorOf(1), await mirrorOf(3, /repomd/, status(503))])
    const store = await newStore()
    for (const [text, cause] of [
      [metalink3(urls, [3]), /^repodata\/repomd.xml: all 2 mirrors failed. 127.*stale or altered.*; 127.*503/],
      [metalink3(urls, []), /no hash of repomd.xml/],
      [metalink3(['rsync://127.0.0.1/a'], [3]), /no http or https mirror/],
      [metalink3(urls, [3]).slice(0, -30), /not well-formed/],
      ['<metalink><!-- error: invalid repo or arch --></metalink>', /does not list repomd.xml/],
      ['<html></html>', /is no metalink/],
    ] as const)
      expect(await pull(store, await sourceOf(() => text))).toEqual({
        status: 'failed',
        cause: expect.stringMatching(cause),
      })
  })

  const LIBREPO = `import librepo, sys
handle = librepo.Handle()
handle.metalinkurl, handle.destdir = sys.argv[1:]
handle.repotype, handle.checksum, handle.yumdlist = librepo.YUMREPO, True, ['primary']
try: print('rocblas 1.' + handle.perform().yum_repomd['revision'], end='')
except librepo.LibrepoException: pass`

  test.skipIf(!existsSync('/usr/lib/python3/dist-packages/librepo'))('gives the state that librepo gets', async () => {
    const faults = fc.constantFrom<[RegExp?, Fault?]>(
      [],
      [],
      [/repomd/, garble],
      [/repomd/, status(404)],
      [/primary/, garble],
      [/primary/, status(404)],
    )
    const mirrors = fc.array(fc.tuple(fc.integer({ min: 1, max: 3 }), faults), { minLength: 1, maxLength: 4 })
    const property = fc.asyncProperty(mirrors, fc.subarray([3, 2, 1], { minLength: 1 }), async (plan, listed) => {
      const urls = urlsOf(await Promise.all(plan.map(([at, fault]) => mirrorOf(at, ...fault))))
      const source = await sourceOf(() => metalink3(urls, listed))
      const { stdout } = await promisify(execFile)('/usr/bin/python3', [
        '-c',
        LIBREPO,
        source.metalink,
        scratch.folder({}),
      ])
      const ours = await listingsOf(source).then(
        ([first]) => first!.items[0]!.file.replace(/.*\/(\w+)-([\d.]+)-.*/, '$1 $2'),
        () => '',
      )
      expect(ours).toBe(stdout)
    })
    await fc.assert(property, seeded(15))
  })
})

test.each([
  [{ metalink: 'http://example.org/m', trusted: true }, 'the metalink must be an https URL'],
  [{ metalink: 'https://example.org/m' }, 'give a "keyring", or "trusted: true"'],
  [{ metalink: 'https://example.org/m', url: 'https://example.org', trusted: true }, 'either a "url" or a "metalink"'],
  [{ trusted: true }, 'either a "url" or a "metalink"'],
])('%j is refused', async (settings, message) => {
  await expect(configOf([{ type: 'rpm-md', ...settings }])).rejects.toThrow(message)
})
