import { hash } from 'node:crypto'
import { afterAll, describe, expect, test } from 'vitest'
import { tar, zip } from '@/test/fixtures/archives'
import { debPackage } from '@/test/fixtures/deb'
import { scratchSpace } from '@/test/fixtures/files'
import { hipLibrary } from '@/test/fixtures/hip'
import {
  archPackage,
  condaPackage,
  debPackageByDpkg,
  eopkgPackage,
  rpmPackage,
  wheelPackage,
} from '@/test/fixtures/packages'
import type { Build } from '@/lib/facts'
import { scanFile, scanPaths } from '../scan'

const scratch = scratchSpace()
afterAll(scratch.remove)

const library = hipLibrary({ soname: 'librocrand.so.1', exports: ['rocrand_generate'], targets: ['gfx1030', 'gfx90a'] })
const path = 'usr/lib/librocrand.so.1.1'
const files = { [path]: library, 'usr/lib/librocrand.so.0': { symlink: 'librocrand.so.1.1' } }
const options = { name: 'rocm-rand', version: '6.10', files }
const debOptions = { ...options, fields: { Depends: 'rocm-core', License: 'MIT' } }

const scan = async (name: string, bytes: Buffer) => (await scanPaths([scratch.file(name, bytes)])).builds[0]!
const libraryFacts = ({ libraries }: Build) => JSON.stringify(libraries)

describe.each([
  ['deb', 'rocm-rand_6.10_amd64.deb', '6.10', debPackageByDpkg(debOptions)],
  ['deb', 'rocm-rand_6.10_amd64.deb', '6.10', debPackageByDpkg({ ...debOptions, compression: 'zstd' })],
  ['deb', 'rocm-rand_6.10_amd64.deb', '6.10', debPackage({ ...debOptions, compression: 'none' })],
  ['rpm', 'rocm-rand-6.10-1.x86_64.rpm', '6.10-1', rpmPackage(options, 'w6.gzdio')],
  ['rpm', 'rocm-rand-6.10-1.x86_64.rpm', '6.10-1', rpmPackage(options, 'w6.xzdio')],
  ['rpm', 'rocm-rand-6.10-1.x86_64.rpm', '6.10-1', rpmPackage(options, 'w3.zstdio')],
  ['eopkg', 'rocm-rand-6.10-7-1-x86_64.eopkg', '6.10-7', eopkgPackage(options, 7)],
  ['arch', 'rocm-rand-6.10-1-x86_64.pkg.tar.zst', '6.10-1', archPackage({ ...options, version: '6.10-1' })],
  ['conda', 'rocm-rand-6.10-0.conda', '6.10', condaPackage(options)],
  ['conda', 'rocm-rand-6.10-0.tar.bz2', '6.10', condaPackage(options, 'tar.bz2')],
  ['wheel', 'rocm_rand-6.10-py3-none-linux_x86_64.whl', '6.10', wheelPackage(options)],
])('%s (%#)', (format, fileName, version, bytes) => {
  test('gives the manifest, and the same library facts as any other format', async () => {
    const build = await scan(fileName, bytes)
    expect(build).toMatchObject({ format, name: 'rocm-rand', version, architecture: 'x86_64', evidence: 'measured' })
    expect(build.id).toBe(hash('sha256', bytes))
    expect(build.manifest).toMatchObject({
      licenses: ['MIT'],
      dependencies: [format === 'eopkg' ? 'rocm-core (release >= 2)' : 'rocm-core'],
    })
    expect(build.binaries[0]!.targets.map(({ target }) => target)).toEqual(['gfx90a', 'gfx1030'])
    expect(libraryFacts(build)).toBe(libraryFacts(await scan('plain.tar', tar(files))))
    expect(build.links).toEqual(format === 'wheel' ? [] : [{ name: 'librocrand.so.0', library: path }])
  })

  test('is recognised by its content, unless it is a wheel', async () => {
    const scanning = scanFile(scratch.file('upload', bytes), 'download')
    expect((await scanning).builds[0]!.format).toBe(format === 'wheel' ? 'zip' : format)
  })

  test('is refused when cut short, and is then listed under its own name', async () => {
    const cut = bytes.subarray(0, -20)
    await expect(scan(fileName, cut)).rejects.toThrow(new RegExp(`${fileName}: .*cut short`))
    const { unreadable } = await scanPaths([scratch.folder({ [fileName]: cut, 'good.deb': debPackage(options) })])
    expect(unreadable.map(({ name }) => name)).toEqual(['rocm-rand'])
  })
})

test("reads a control file's source, dependencies and declared targets", async () => {
  const fields = {
    Source: 'rocrand (6.4.3-1)',
    Depends: 'libc6 (>= 2.38),\n libamdhip64-6 | hip-runtime-amd',
    Description: 'random numbers\n A longer text.',
    'X-ROCm-GPU-Architecture': 'gfx1030 gfx90a:xnack-',
  }
  const build = await scan('a.deb', debPackage({ ...options, architecture: 'ppc64el', fields }))
  expect(build).toMatchObject({ architecture: 'ppc64le' })
  expect(build.manifest).toMatchObject({
    source: 'rocrand',
    summary: 'random numbers',
    dependencies: ['libc6 (>= 2.38)', 'libamdhip64-6 | hip-runtime-amd'],
    declaredTargets: ['gfx90a:xnack-', 'gfx1030'],
  })
})

test('reads hard links in an RPM as one library with another name', async () => {
  const build = await scan(
    'a.rpm',
    rpmPackage({ ...options, files: { [path]: library, 'usr/lib/libold.so.0': { hardLink: path } } }),
  )
  expect(build.binaries.map((each) => each.path)).toEqual([path])
  expect(build.links).toEqual([{ name: 'libold.so.0', library: path }])
})

test("names a plain tarball after its file, and reads TheRock's declared targets", async () => {
  const info = { 'share/therock/dist_info.json': '{"dist_amdgpu_targets": "gfx1100;gfx1101"}' }
  const build = await scan('therock-dist-linux-gfx110X-dgpu-7.0.0rc1.tar.gz', tar({ ...files, ...info }, 'gzip'))
  expect(build).toMatchObject({ name: 'therock-dist-linux-gfx110X-dgpu', version: '7.0.0rc1', format: 'tarball' })
  expect(build.manifest.declaredTargets).toEqual(['gfx1100', 'gfx1101'])
})

test.each([
  ['sources-1.0.tar.gz', tar({ 'main.c': 'int main;', 'include/a.h': '' }, 'gzip'), 'holds no shared library'],
  ['a.whl', zip({ 'a.py': '' }), 'it has no .dist-info/METADATA'],
  ['b.eopkg', zip({ 'metadata.xml': '<PISI>\n</Source>', 'install.tar.xz': tar({}, 'xz') }), 'metadata.xml: line 2'],
  ['a.eopkg', zip({ 'metadata.xml': '<PISI/>' }), 'it lacks metadata.xml or install.tar.xz'],
  ['a-1-1-any.pkg.tar.zst', tar(files, 'zstd'), '.PKGINFO states no pkgname'],
  ['a.rpm', Buffer.from('<html>Not found</html>'), 'not an RPM package'],
])('says what %s lacks', async (fileName, bytes, cause) => {
  await expect(scan(fileName, bytes)).rejects.toThrow(cause)
})
