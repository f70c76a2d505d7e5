import { lstatSync } from 'node:fs'
import { expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { scratchSpace } from '@/test/fixtures/files'
import { findings } from '@/test/support/facts'
import { dpkg, rpm } from '@/test/support/package-managers'

for (const [name, manager, hook] of [
  ['dpkg', dpkg, 'preinst'],
  ['rpm', rpm, '%pre'],
] as const)
  test.skipIf(!manager.isHere).each([false, true])(
    `agrees with ${name}, with a script: %s`,
    { timeout: 60_000 },
    async (isHandled) => {
      const scratch = scratchSpace()
      const scripts = isHandled ? { [hook]: 'rm -rf "$P/llvm"' } : {}
      const paths = [
        manager.make(scratch, { name: 'rocm-llvm', version: '1', files: { 'llvm/a': 'text' } }),
        manager.make(scratch, {
          name: 'rocm-llvm',
          version: '2',
          files: { 'lib/a': 'text', llvm: { symlink: 'lib' } },
          scripts,
        }),
      ]
      const [before, after] = await Promise.all(paths.map(async (each) => (await scanPaths([each])).builds))
      const { area, install } = manager.system(scratch)
      expect(install(paths[0])).toBeNull()
      install(paths[1])
      const isLink = lstatSync(`${area}/llvm`, { throwIfNoEntry: false })?.isSymbolicLink() ?? false
      scratch.remove()
      expect(isLink).toBe(isHandled)
      expect(findings('folder-became-link', after, before)).toHaveLength(isHandled ? 0 : 1)
    },
  )

const FOLDER = { 'x/a': 'text' }
const FILE = { x: 'text' }

for (const [name, manager] of [
  ['dpkg', dpkg],
  ['rpm', rpm],
] as const)
  test
    .skipIf(!manager.isHere)
    .each([
      ['rocm-llvm', FOLDER, FILE, {}],
      ['rocm-llvm', FILE, FOLDER, {}],
      ['hipcc', FOLDER, FILE, {}],
      ['hipcc', FILE, FOLDER, {}],
      ...(manager === dpkg
        ? [FILE, FOLDER].map((old) => ['hipcc', old, old === FILE ? FOLDER : FILE, { Replaces: 'rocm-llvm' }])
        : []),
    ])(
    `agrees with ${name} where %s turns %j into %j, with %j`,
    { timeout: 60_000 },
    async (owner, old, files, fields) => {
      const scratch = scratchSpace()
      const paths = [
        manager.make(scratch, { name: 'rocm-llvm', version: '1', files: { ...old, own: 'text' } }),
        manager.make(scratch, { name: owner, version: '2', files, fields }),
      ]
      const [before, after] = await Promise.all(paths.map(async (each) => (await scanPaths([each])).builds))
      const { install } = manager.system(scratch)
      const complaints = paths.map((path) => install(path))
      scratch.remove()
      const found = ['folder-became-link', 'path-taken-over'].flatMap((check) => findings(check, after, before))
      expect([complaints[0], found.length], complaints[1]).toEqual([null, Number(complaints[1] !== null)])
    },
  )
