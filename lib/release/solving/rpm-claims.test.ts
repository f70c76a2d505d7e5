// What an RPM requires or claims, against rpm, libsolv and the loader, on packages that rpmbuild made.
import { execFileSync, spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { scratchSpace } from '@/test/fixtures/files'
import { findings } from '@/test/support/facts'
import { rpmsOf } from '@/test/support/package-managers'
import { seeded } from '@/test/support/random-packages'
import { isExpected } from '@/test/support/version-oracle'

const scratch = scratchSpace()
afterAll(scratch.remove)

const isHere = isExpected('rpmbuild', '--version') && isExpected('rpmmd2solv', '-h')

const built = (packages) => rpmsOf(scratch, packages)

const rpmInstalls = (paths) =>
  spawnSync('rpm', ['--dbpath', scratch.folder({}), '--noplugins', '--install', '--test', '--justdb', ...paths])
    .status === 0

function libsolvInstalls(paths): boolean {
  const solv = scratch.file('a.solv', execFileSync('rpms2solv', paths))
  const machine = execFileSync('rpm', ['--eval', '%{_arch}'], { encoding: 'utf8' }).trim()
  return spawnSync('installcheck', [machine, solv]).status === 0
}

const scanned = async (paths) => (await scanPaths(paths)).builds

test.skipIf(!isHere)(
  'a required path outside the distro blocks just if rpm and libsolv refuse it',
  { timeout: 600_000 },
  async () => {
    const path = fc.constantFrom(
      '/usr/local/bin/python@',
      '/usr/local/lib/a@/liba.so.1',
      '/home/a/venv@/bin/python',
      '/opt/rocm/lib/a@/liba.so.1',
      '/opt/venv/bin/python@',
    )
    const holding = fc.constantFrom('nothing', 'nothing', 'file', 'link', 'provide', 'ghost', 'folder', 'neighbour')
    const cases = fc.sample(fc.tuple(path, holding), seeded(16) as fc.Parameters<never>)
    const paths = built(
      cases.flatMap(([template, holds], at) => {
        const wanted = template.replace('@', `${at}`)
        const holder = {
          nothing: {},
          file: { files: { [wanted]: 'a' } },
          link: { files: { [wanted]: { symlink: '/usr/bin/python3' } } },
          provide: { tags: [`Provides: ${wanted}`] },
          ghost: { files: { [wanted]: 'a' }, listed: [`%ghost ${wanted}`] },
          folder: { files: { [`${wanted}/a`]: 'a' }, listed: [wanted] },
          neighbour: { files: { [`${wanted}x`]: 'a' } },
        }[holds]
        return [
          { name: `rocm-a${at}`, tags: [`Requires: ${wanted}`] },
          { name: `rocm-b${at}`, ...holder },
        ]
      }),
    )
    const answers = new Set()
    for (const [at, each] of cases.entries()) {
      const pair = paths.slice(2 * at, 2 * at + 2)
      const installs = findings('uninstallable', await scanned(pair)).length === 0
      expect([rpmInstalls(pair), libsolvInstalls(pair)], each.join(' ')).toEqual([installs, installs])
      answers.add(installs)
    }
    expect(answers.size).toBe(2)
  },
)

test.skipIf(!isHere).each([
  ['libhsakmt.so.1', 'libhsakmt.so.1'],
  ['libhsakmt.so.1', 'libhsakmt.so.2'],
  ['libhelper.so.1', 'libhelper.so.1'],
  ['libhelper.so.1', null],
])('with %s claimed and %s shipped, all install, and the loader decides', async (claimed, shipped) => {
  const top = scratch.folder({
    'a.c': 'int a(void) { return 0; }',
    'main.c': 'int a(void); int main(void) { return a(); }',
  })
  const compiled = (name, ...args) => {
    execFileSync('gcc', ['-o', name, ...args], { cwd: top })
    return readFileSync(join(top, name))
  }
  const library = (soname) => compiled(soname, '-shared', '-fPIC', `-Wl,-soname,${soname}`, 'a.c')
  library(claimed)
  const claim = `${claimed}()(64bit)`
  const paths = built([
    {
      name: 'rocm-runtime',
      tags: [`Provides: ${claim}`],
      files: shipped ? { [`/usr/lib64/${shipped}`]: library(shipped) } : {},
    },
    {
      name: 'rocminfo',
      tags: [`Requires: ${claim}`],
      files: { '/usr/bin/rocminfo': compiled('main', 'main.c', claimed) },
    },
  ])
  const builds = await scanned(paths)
  expect([rpmInstalls(paths), libsolvInstalls(paths), findings('uninstallable', builds)]).toEqual([true, true, []])
  const env = { LD_LIBRARY_PATH: scratch.folder(shipped ? { [shipped]: library(shipped) } : {}) }
  const runs = spawnSync(join(top, 'main'), { env }).status === 0
  expect(runs).toBe(claimed === shipped)
  const blockers = ['dependency-unresolved', 'private-soname']
    .flatMap((check) => findings(check, builds))
    .filter(({ severity }) => severity === 'blocker')
  expect(blockers.map((each) => each.package)).toEqual(runs ? [] : ['rocminfo'])
})
