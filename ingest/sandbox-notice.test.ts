import { spawnSync } from 'node:child_process'
import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { scratchSpace } from '@/test/fixtures/files'
import { findAbidw } from './dwarf/abidw'
import { findCastxml, findProgram } from './headers/castxml'
import { sandboxNotice } from './sandbox-notice'

const scratch = scratchSpace()
afterEach(() => vi.unstubAllEnvs())

function onlyCompilerAnd(programs: Record<string, string>) {
  const folder = scratch.folder({ 'g++': { symlink: findProgram('g++')! }, ...programs })
  for (const name of Object.keys(programs)) chmodSync(join(folder, name), 0o755)
  vi.stubEnv('ROCM_HEALTH_CASTXML', findCastxml()!)
  vi.stubEnv('ROCM_HEALTH_ABIDW', findAbidw()!)
  vi.stubEnv('PATH', folder)
}

test('there is a notice exactly where bubblewrap does not work', async () => {
  const works = spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', '/bin/true']).status === 0
  expect((await sandboxNotice()) === null).toBe(works)
})

test.each([
  [{}, /^Reading headers and DWARF without a sandbox: .*apt install bubblewrap/],
  [{ bwrap: '#!/bin/sh\nexit 1\n' }, /^Reading headers and DWARF without a sandbox: .*make user namespaces/],
])('it names the cause: %j', async (programs, notice) => {
  onlyCompilerAnd(programs)
  expect(await sandboxNotice()).toMatch(notice)
})

test('tools that are absent need no sandbox', async () => {
  onlyCompilerAnd({})
  vi.stubEnv('ROCM_HEALTH_CASTXML', '/nowhere')
  vi.stubEnv('ROCM_HEALTH_ABIDW', '/nowhere')
  expect(await sandboxNotice()).toBeNull()
})
