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
