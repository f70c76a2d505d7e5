import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { afterAll, expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { tar } from '@/test/fixtures/archives'
import { scratchSpace } from '@/test/fixtures/files'
import { condaPackage } from '@/test/fixtures/packages'
import { findings } from '@/test/support/facts'
import { succeeds } from '@/test/support/version-oracle'

const scratch = scratchSpace()
afterAll(scratch.remove)

const PLACEHOLDER = '/home/conda/feedstock_root/build_artifacts/rocblas_1/_h_env_placehold_placehold_pla'
const FILE = 'lib/pkgconfig/rocblas.pc'

test.skipIf(!succeeds('micromamba', '--version')).each([true, false])(
  'a placeholder blocks just if micromamba leaves it: listed %s',
  async (isListed) => {
    const files = { [FILE]: `prefix=${PLACEHOLDER}\nCflags: -I\${prefix}/include\n`, 'include/a.txt': 'a' }
    const paths = Object.entries(files).map(([_path, { length }]) => ({
      ...{ _path, path_type: 'hardlink', size_in_bytes: length },
      ...(isListed && _path === FILE && { file_mode: 'text', prefix_placeholder: PLACEHOLDER }),
    }))
    const info = {
      'info/index.json': JSON.stringify({ name: 'rocblas', version: '1', build: '0', build_number: 0, depends: [] }),
      'info/paths.json': JSON.stringify({ paths_version: 1, paths }),
    }
    const path = scratch.file('rocblas-1-0.tar.bz2', tar({ ...info, ...files }, 'bzip2'))
    const top = scratch.folder({})
    const flags = ['--no-rc', '--no-env', '--offline', '--yes', '-r', `${top}/root`, '-p', `${top}/env`]
    execFileSync('micromamba', ['create', ...flags, path], {
      env: { PATH: process.env.PATH, HOME: top },
      stdio: 'pipe',
    })
    const stays = readFileSync(`${top}/env/${FILE}`, 'utf8').includes(PLACEHOLDER)
    expect(stays).toBe(!isListed)
    expect(findings('broken-path', (await scanPaths([path])).builds)).toHaveLength(Number(stays))
  },
)

test.each([
  [`${PLACEHOLDER}/bin/clang`, 1],
  ['clang', 0],
])('a link to %s', async (symlink, count) => {
  const files = { 'bin/amdclang': { symlink }, 'bin/clang': '#!/bin/sh\n' }
  const { builds } = await scanPaths([scratch.file('a.conda', condaPackage({ name: 'hipcc', version: '1', files }))])
  expect(findings('dangling-link', builds)).toHaveLength(count)
})
