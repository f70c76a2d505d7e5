import { expect, test } from 'vitest'
import type { Diagnosis } from '@/lib/output/doctor'
import { text } from '@/test/fixtures/files'
import { askOf, LIB, rocrand, rpmDatabase } from './support'

function ownerIn({ libraries: [library] }: Diagnosis): string {
  return `${library?.manager} ${library?.package} ${library?.version}`
}

const system = { [`${LIB}/librocrand.so.1.1`]: rocrand, lib: { symlink: 'usr/lib' } }

test("a file of no package has its name's version", async () => {
  expect(ownerIn(await askOf(system))).toBe('null null 1.1')
})

test('dpkg, which knows the file by a path with a link in it', async () => {
  const stanza = (architecture: string, version: string): string =>
    text('Package: librocrand1', `Architecture: ${architecture}`, `Version: ${version}`, '')
  const files = {
    'var/lib/dpkg/status': stanza('i386', '5.0-1') + stanza('amd64', '5.7.1-6'),
    'var/lib/dpkg/info/a-copy.list': text('/srv/librocrand.so.1.1'),
    'var/lib/dpkg/info/librocrand1:amd64.list': text('/.', '/lib/x86_64-linux-gnu/librocrand.so.1.1'),
  }
  expect(ownerIn(await askOf({ ...system, ...files }))).toBe('dpkg librocrand1 5.7.1-6')
})

test('pacman', async () => {
  const files = {
    'var/lib/pacman/local/rocrand-6.4.1-1/desc': text('%NAME%', 'rocrand', '', '%VERSION%', '6.4.1-1', ''),
    'var/lib/pacman/local/rocrand-6.4.1-1/files': text('%FILES%', 'usr/', `${LIB}/librocrand.so.1.1`, ''),
  }
  expect(ownerIn(await askOf({ ...system, ...files }))).toBe('pacman rocrand 6.4.1-1')
})

test('rpm, from a database that rpm wrote, and a damaged one', async () => {
  const database = rpmDatabase()
  const withDatabase = (bytes: Buffer): Promise<Diagnosis> => askOf({ ...system, 'var/lib/rpm/rpmdb.sqlite': bytes })
  expect(ownerIn(await withDatabase(database))).toBe('rpm rocrand 6.4.1-2')
  expect((await withDatabase(database.subarray(0, 5000))).notChecked.at(-1)).toMatch(
    /^Which files rpm installed.*cut short/,
  )
})

test('conda', async () => {
  const record = JSON.stringify({ name: 'rocrand', version: '6.3.3', files: ['lib/librocrand.so.1'] })
  expect(ownerIn(await askOf({ 'lib/librocrand.so.1': rocrand, 'conda-meta/rocrand.json': record }))).toBe(
    'conda rocrand 6.3.3',
  )
})

test('a wheel', async () => {
  const site = 'lib/python3.12/site-packages'
  const files = {
    [`${site}/torch/lib/librocrand.so`]: rocrand,
    [`${site}/torch-2.8.0.dist-info/RECORD`]: 'torch/lib/librocrand.so,sha256=abc,12\r\n',
    [`${site}/torch-2.8.0.dist-info/METADATA`]: 'Name: torch\r\nVersion: 2.8.0+rocm6.4\r\n',
  }
  expect(ownerIn(await askOf(files))).toBe('pip torch 2.8.0+rocm6.4')
})
