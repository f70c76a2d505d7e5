import { spawn } from 'node:child_process'
import { createPrivateKey, sign, X509Certificate } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { findRelease } from '@/lib/db/releases'
import type { Store } from '@/lib/db/store'
import { currentVerdict } from '@/lib/use-cases/verdict-log'
import { compressed } from '@/test/fixtures/archives'
import { digestOf, ociLayout } from '@/test/fixtures/images'
import { serverPath } from '@/test/support/tools'
import { BASE, deleting, LIB, ROCM } from '../support/rocm-image'
import { configOf, newStore, pull, snapshots } from './harness'
import { listen } from './mirror'
import { lacks, run, scratch } from './tools'

const BROKEN = deleting(`${LIB}/libnuma.so.1`)
const digestOfLayer = (layer: Buffer) => digestOf(compressed(layer, 'gzip'))

/** Signs tokens for one user, as Docker's token specification describes. */
async function tokenService(folder: string): Promise<object> {
  run(folder, 'openssl', 'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test'.split(' '))
  const key = createPrivateKey(readFileSync(join(folder, 'key.pem')))
  const x5c = [new X509Certificate(readFileSync(join(folder, 'cert.pem'))).raw.toString('base64')]
  const encoded = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url')
  const realm = await listen(({ url = '', headers }, response) => {
    if (headers.authorization !== `Basic ${btoa('user:s3cret')}`) return void response.writeHead(401).end()
    const query = new URL(url, 'http://127.0.0.1').searchParams
    const access = query.getAll('scope').map((scope) => {
      const [type, name, actions = ''] = scope.split(':')
      return { type, name, actions: actions.split(',') }
    })
    const claims = { iss: 'test', aud: query.get('service'), exp: Math.floor(Date.now() / 1000) + 300, access }
    const signed = `${encoded({ alg: 'RS256', x5c })}.${encoded(claims)}`
    response.end(
      JSON.stringify({ token: `${signed}.${sign('sha256', Buffer.from(signed), key).toString('base64url')}` }),
    )
  })
  return { token: { realm, service: 'registry', issuer: 'test', rootcertbundle: join(folder, 'cert.pem') } }
}

/** Debian's registry, behind a proxy that counts the blobs that it serves. */
async function startRegistry({ withTokens = false } = {}) {
  const folder = scratch.folder({})
  const auth = withTokens ? await tokenService(folder) : undefined
  const config = {
    version: '0.1',
    storage: { filesystem: { rootdirectory: folder } },
    http: { addr: '127.0.0.1:0' },
    auth,
  }
  writeFileSync(join(folder, 'config.yml'), JSON.stringify(config))
  const child = spawn(serverPath('docker-registry'), ['serve', join(folder, 'config.yml')], {
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  onTestFinished(() => void child.kill())
  const host = await new Promise<string>((resolve) =>
    createInterface({ input: child.stderr }).on('line', (line) => {
      const [, address] = /listening on ([\d.:]+)/.exec(line) ?? []
      if (address) resolve(address)
    }),
  )
  const served: string[] = []
  const url = await listen(({ url: path = '', headers }, response) => {
    request(`http://${host}${path}`, { headers }, (answer) => {
      if (answer.statusCode === 200) served.push(path)
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers))
    }).end()
  })
  return {
    source: { type: 'oci', url, repository: 'team/app', trusted: true },
    reads: (layer: Buffer) => served.filter((path) => path.endsWith(digestOfLayer(layer))).length,
    damage(layer: Buffer) {
      const hex = digestOfLayer(layer).slice('sha256:'.length)
      const path = join(folder, 'docker/registry/v2/blobs/sha256', hex.slice(0, 2), hex, 'data')
      writeFileSync(path, readFileSync(path).reverse())
    },
    async push(tag: string, layers: Buffer[], ...flags: string[]) {
      const layout = scratch.folder(ociLayout({ layers: [BASE], architecture: 'arm64' }, { layers }))
      const copy = ['--insecure-policy', 'copy', '--dest-tls-verify=false', '--dest-creds=user:s3cret', ...flags]
      const skopeo = spawn('skopeo', [...copy, `oci:${layout}`, `docker://${host}/team/app:${tag}`], {
        stdio: 'ignore',
      })
      expect(await once(skopeo, 'close')).toEqual([0, null])
    },
  }
}

async function verdictOf(store: Store, release = 'stable'): Promise<string> {
  return (await currentVerdict(store, await findRelease(store.db, 'linux', release))).verdict
}

describe.skipIf(!serverPath('docker-registry') || lacks('skopeo'))('a source of type oci', { timeout: 180_000 }, () => {
  beforeEach(() => {
    vi.stubEnv('ROCM_HEALTH_DATA', scratch.folder({}))
    return () => void vi.unstubAllEnvs()
  })

  test('follows new and moved tags, and reads each layer once', async () => {
    const [store, registry] = await Promise.all([newStore(), startRegistry()])
    const source = { ...registry.source, tags: '6.*' }
    await registry.push('6.8', [BASE])
    await registry.push('6.9', [BASE, ROCM], '--all')
    await registry.push('nightly', [BASE])
    expect(await pull(store, source)).toMatchObject({ status: 'done', snapshots: 1, unreadable: 0 })
    expect((await snapshots(store))[0]).toContain('librocblas4 6.4.1-1')
    expect(await verdictOf(store)).toBe('ready')
    expect(await pull(store, source)).toMatchObject({ snapshots: 0 })

    await registry.push('6.10', [BASE, ROCM, deleting('usr/bin')], '--format=v2s2')
    await registry.push('6.11', [BASE, ROCM, BROKEN])
    expect(await pull(store, source)).toMatchObject({ snapshots: 2 })
    expect(await verdictOf(store)).toBe('blocked')

    await registry.push('6.11', [BASE, ROCM])
    expect(await pull(store, source)).toMatchObject({ snapshots: 1 })
    expect(await verdictOf(store)).toBe('ready')
    expect([BASE, ROCM, BROKEN].map(registry.reads)).toEqual([1, 1, 1])
    // What was kept of a layer gives the same packages as the layer did.
    expect(await store.db.build.count({ where: { name: 'librocblas4' } })).toBe(1)
  })

  test('gets tokens, and makes a release of each version', async () => {
    const [store, registry] = await Promise.all([newStore(), startRegistry({ withTokens: true })])
    await registry.push('1', [BASE, ROCM])
    await registry.push('2', [BASE, ROCM, BROKEN])
    const as = (password: string) => registry.source.url.replace('//', `//user:${password}@`)
    const source = { ...registry.source, versions: ['1', '2'], tags: '{version}', release: '{version}' }
    expect(await pull(store, await configOf([{ ...source, url: as('wrong') }]))).toEqual({
      status: 'failed',
      cause: "the registry's token service: the server answered 401 Unauthorized",
    })
    await pull(store, await configOf([{ ...source, url: as('s3cret') }]))
    expect([await verdictOf(store, '1'), await verdictOf(store, '2')]).toEqual(['ready', 'blocked'])
    expect([BASE, ROCM].map(registry.reads)).toEqual([1, 1])
  })

  test('fails on a damaged layer, or a tag that is not there', async () => {
    const [store, registry] = await Promise.all([newStore(), startRegistry()])
    await registry.push('latest', [BASE, ROCM])
    registry.damage(ROCM)
    const failure = (cause: string) => ({ status: 'failed', cause: expect.stringContaining(cause) })
    expect(await pull(store, registry.source)).toEqual(failure(`the layer ${digestOfLayer(ROCM)}: wrong checksum`))
    expect(await pull(store, { ...registry.source, tags: '7.*' })).toEqual(failure('no tag of team/app matches 7.*'))
    expect(await pull(store, { ...registry.source, tags: '7' })).toEqual(failure('the tag 7: the server answered 404'))
    expect(await snapshots(store)).toEqual([])
  })
})
