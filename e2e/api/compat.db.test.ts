import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { findCompatTable } from '@/lib/db/compat-tables'
import { createToken } from '@/lib/db/tokens'
import { scratchStore } from '@/test/support/database'
import { hiprand, rocmIn, scratch } from '../doctor/support'
import { rocmHealth, startServer } from '../support/product'

let store, server, env
const input = scratch.file('libhiprand.so.1', hiprand)
const run = (line: string, more = {}) => rocmHealth(line.split(' '), { ...env, ...more })

beforeAll(async () => {
  store = await scratchStore()
  env = { DATABASE_URL: store.url, ROCM_HEALTH_DATA: scratch.folder({}) }
  const without = { 'librocrand.so.1': null, 'libhiprand.so.1': null }
  await run(`ingest ${scratch.folder(rocmIn('lib'))} --distro a --release whole --complete`)
  await run(`ingest ${scratch.folder(rocmIn('lib', without))} --distro a --release lacking --complete`)
  await run(`ingest ${scratch.folder(rocmIn('lib', without))} --distro b --release partial`)
  server = await startServer(['--no-sample', '--no-worker', '--reads', 'token'], env)
}, 120_000)
afterAll(async () => {
  await server.stop()
  await store.close()
})

test.each([
  ['whole gfx1030,gfx90a', 0, ''],
  ['a/whole:gfx1201', 1, 'gfx1201 on a whole is required, and the answer is "no"'],
  ['whole lacking', 1, 'needs librocrand.so.1, which the release does not hold'],
  ['partial', 3, 'which was not ingested'],
  ['wohle', 2, 'neither a release nor a processor'],
  ['gfx9999', 2, 'not a known GPU'],
])('--require %s ends with %i', async (promises, code, said) => {
  expect(await run(`compat ${input} --require ${promises}`)).toMatchObject({
    code,
    stderr: expect.stringContaining(said),
  })
})

test('a server gives the same table, at a link that keeps to its readers and survives a backup', async () => {
  const ROCM_HEALTH_TOKEN = await createToken(store.db, 'all')
  const { releases } = JSON.parse((await run(`compat ${input} --json`)).stdout)
  expect(releases.map(({ loads }) => loads)).toEqual(['yes', 'no', 'unknown'])
  const remote = await run(`compat ${input} --json --server ${server.url}`, {
    ROCM_HEALTH_TOKEN,
    DATABASE_URL: 'postgres:unused',
  })
  const { id, ...table } = JSON.parse(remote.stdout)
  expect(table).toMatchObject({ releases, url: `${server.url}/compat?id=${id}` })

  const ofB = (await run('token create b --scope candidates --distro b')).stdout.trim()
  const headers = { Authorization: `Bearer ${ofB}` }
  const read = await fetch(`${server.api}/compat/${id}`, { headers })
  const sent = await fetch(`${server.api}/compat?name=libhiprand.so.1`, { method: 'POST', headers, body: hiprand })
  for (const answer of [read, sent]) expect((await answer.json()).releases).toEqual(releases.slice(2))

  const backup = join(scratch.folder({}), 'backup.rhx')
  const other = await scratchStore()
  onTestFinished(() => other.close())
  await run(`export ${backup}`)
  await run(`import ${backup}`, { DATABASE_URL: other.url })
  expect(await findCompatTable(other.db, id)).toEqual(await findCompatTable(store.db, id))
}, 120_000)
