import { afterAll, expect, test } from 'vitest'
import { diffPaths } from '@/ingest/diff'
import { policyFor } from '@/lib/policy'
import { tar } from '@/test/fixtures/archives'
import { scratchSpace } from '@/test/fixtures/files'
import { hipLibrary } from '@/test/fixtures/hip'
import { archPackage, condaPackage, rpmPackage, wheelPackage } from '@/test/fixtures/packages'

const scratch = scratchSpace()
afterAll(scratch.remove)

const library = hipLibrary({ soname: 'librocrand.so.1', exports: ['rocrand_generate'], targets: ['gfx1030', 'gfx90a'] })
const tarball = ({ files, version }) => tar({ ...files, '.info/version': version })

test.each([
  ['therock-dist-linux-gfx1030-VERSION.tar', '7.0.0rc1', '7.0.0', tarball],
  ['therock-dist-linux-gfx1030-VERSION.tar', '7.0.0a20250901', '7.0.0', tarball],
  ['rocrand-VERSION-py3-none-linux_x86_64.whl', '7.0.0rc1', '7.0.0', wheelPackage],
  ['rocrand-VERSION-0.conda', '7.0.0rc1', '7.0.0', condaPackage],
  ['rocrand-VERSION-x86_64.pkg.tar.zst', '7.0.0rc1-1', '7.0.0-1', archPackage],
  ['rocrand-VERSION-1.x86_64.rpm', '7.0.0~rc1', '7.0.0', rpmPackage],
  ['rocrand-VERSION-1.x86_64.rpm', '7.0.rc1', '7.0.0', rpmPackage],
])('%s: %s is passed over for %s', async (pattern, candidate, final, make) => {
  const fileOf = (version) => pattern.replace('VERSION', version)
  const files = { 'usr/lib/librocrand.so.1': library }
  const inputs = [candidate, final].map((version) => [fileOf(version), make({ name: 'rocrand', version, files })])
  const path = scratch.folder(Object.fromEntries(inputs))

  const result = JSON.stringify(
    (await diffPaths(null, { path, policy: policyFor(null) }, { progress() {} })).notChecked,
  )
  expect(result).toContain('a newer version was given too')
  expect(result).toContain(fileOf(candidate))
  expect(result).not.toContain(fileOf(final))
})
