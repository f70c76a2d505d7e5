// Two packages with something at one path, against the programs that would install them.
import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { debPackage } from '@/test/fixtures/deb'
import { scratchSpace } from '@/test/fixtures/files'
import { findings } from '@/test/support/facts'
import { AREA, dpkg, rpmsOf } from '@/test/support/package-managers'
import { seeded } from '@/test/support/random-packages'
import { isExpected } from '@/test/support/version-oracle'

const scratch = scratchSpace()
afterAll(scratch.remove)

const NAMES = ['rocm-a', 'rocm-b']
const SHAPES = ['file', 'other file', 'folder', 'folder', 'link to one', 'link to one', 'link to two', 'link to file']

/** Both packages have something in the folders `one` and `two`. */
function filesOf(name, shape) {
  const own = { [`one/${name}`]: 'a', [`two/${name}`]: 'a' }
  if (shape === 'folder') return { ...own, [`x/in-${name}`]: 'a' }
  const target = shape.replace('link to ', '').replace('file', `one/${name}`)
  return { ...own, x: shape.startsWith('link') ? { symlink: target } : shape }
}
const below = (top, files) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${top}/${path}`, content]))

async function expectAgreement(arbitrary, make, isRefused) {
  const answers = new Set()
  for (const pair of fc.sample(fc.tuple(arbitrary, arbitrary), seeded(10) as fc.Parameters<never>)) {
    const paths = pair.map((each, at) => make(NAMES[at], each))
    const blocks = findings('file-conflict', (await scanPaths(paths)).builds).length > 0
    expect(blocks, JSON.stringify(pair)).toBe(isRefused(paths) || isRefused(paths.toReversed()))
    answers.add(blocks)
  }
  expect(answers.size).toBe(2)
}

const shape = fc.oneof(fc.constant('folder'), fc.constantFrom(...SHAPES))

test.skipIf(!dpkg.isHere)('agrees with dpkg', { timeout: 600_000 }, () =>
  expectAgreement(
    shape,
    (name, each) => dpkg.make(scratch, { name, version: '1', files: filesOf(name, each) }),
    (paths) => dpkg.system(scratch).install(...paths) !== null,
  ),
)

test.skipIf(!isExpected('rpmbuild', '--version'))('agrees with rpm', { timeout: 600_000 }, () =>
  expectAgreement(
    fc.tuple(
      fc.constantFrom('folder', 'folder', 'file', ...SHAPES),
      fc.constantFrom('755,root', '755,root', '775,root', '755,daemon'),
    ),
    (name, [each, access]) => {
      const listed = [
        `${AREA}/one`,
        `${AREA}/two`,
        `${each.startsWith('link') ? '' : `%attr(${access},root) `}${AREA}/x`,
      ]
      return rpmsOf(scratch, [{ name, files: below(AREA, filesOf(name, each)), listed }])[0]
    },
    (paths) =>
      spawnSync('rpm', ['--dbpath', scratch.folder({}), '--noplugins', '--install', '--test', ...paths]).status !== 0,
  ),
)

function archPackage(name, files) {
  const PKGINFO = `pkgname = ${name}\npkgver = 1-1\narch = any\n`
  const path = `${scratch.folder({})}/${name}-1-1-any.pkg.tar`
  const folder = scratch.folder({ '.PKGINFO': PKGINFO, ...files })
  spawnSync('sh', ['-c', 'tar -cf "$0" .PKGINFO *', path], { cwd: folder })
  return path
}

// It installs only for root.
test.skipIf(!isExpected('pacman', '--version') || process.getuid?.() !== 0)(
  'agrees with pacman',
  { timeout: 600_000 },
  () =>
    expectAgreement(
      shape,
      (name, each) => archPackage(name, below('opt', filesOf(name, each))),
      (paths) => {
        const root = scratch.folder({ 'pacman.conf': '[options]\nSigLevel = Never\n', 'db/none': '' })
        const flags = [
          '--root',
          root,
          '--dbpath',
          `${root}/db`,
          '--config',
          `${root}/pacman.conf`,
          '--logfile',
          '/dev/null',
          '--cachedir',
          root,
          '--hookdir',
          root,
        ]
        return paths.some((path) => spawnSync('pacman', [...flags, '--noconfirm', '-U', path]).status !== 0)
      },
    ),
)

test("a pacman package cannot ship below the system's links", async () => {
  const items = async (path) =>
    findings('file-conflict', (await scanPaths([archPackage('rocm-core', { [path]: 'a' })])).builds).flatMap(
      (each) => each.items,
    )
  expect(await items('usr/lib64/a')).toEqual(['usr/lib64'])
  expect(await items('opt/rocm/lib64/a')).toEqual([])
})

test.skipIf(!dpkg.isHere)('a link among the commands may lead to a folder, which dpkg follows', async () => {
  const paths = [{ 'tools/a': 'a', 'bin/tools': { symlink: '../tools' } }, { 'bin/tools/b': 'b' }].map((files, at) =>
    dpkg.make(scratch, { name: NAMES[at], version: '1', files }),
  )
  expect(dpkg.system(scratch).install(...paths)).toBeNull()
  expect(findings('file-conflict', (await scanPaths(paths)).builds)).toEqual([])
})

test.skipIf(!dpkg.isHere)('dpkg loses a file that one package has in /lib and another in /usr/lib', async () => {
  const debs = (...paths) =>
    paths.map((path, at) =>
      scratch.file('a.deb', debPackage({ name: NAMES[at], version: '1', files: { [path]: `${at}` } })),
    )
  const kinds = async (paths) => findings('file-conflict', (await scanPaths(paths)).builds).map(({ kind }) => kind)
  const paths = debs('usr/lib/x', 'lib/x')
  const { area, install } = dpkg.system(scratch)
  mkdirSync(`${area}/../usr/lib`, { recursive: true })
  symlinkSync('usr/lib', `${area}/../lib`)
  expect(install('--force-architecture', ...paths)).toBeNull()
  expect(readFileSync(`${area}/../usr/lib/x`, 'utf8')).toBe('1')
  expect(await kinds(paths)).toEqual(['merged-usr'])
  expect(await kinds(debs('usr/etc/x', 'etc/x'))).toEqual([])
})

test.skipIf(!isExpected('rpmbuild', '--version'))('rpm refuses such files if they differ', async () => {
  for (const content of ['a', 'b']) {
    const paths = rpmsOf(scratch, [
      { name: NAMES[0], files: { '/usr/lib/rocm-health-test': 'a' } },
      { name: NAMES[1], files: { '/lib/rocm-health-test': content } },
    ])
    const { status } = spawnSync('rpm', [
      '--dbpath',
      scratch.folder({}),
      '--noplugins',
      '--install',
      '--test',
      ...paths,
    ])
    if (realpathSync('/lib') === '/usr/lib') expect(status !== 0).toBe(content === 'b')
    expect(findings('file-conflict', (await scanPaths(paths)).builds)).toHaveLength(+(content === 'b'))
  }
})
