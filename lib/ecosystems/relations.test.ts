import { execFileSync, spawnSync } from 'node:child_process'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { zip } from '@/test/fixtures/archives'
import { scratchSpace } from '@/test/fixtures/files'
import { release } from '@/test/support/facts'
import { seeded } from '@/test/support/random-packages'
import { notInstallable, related } from '@/test/support/related'
import { isExpected } from '@/test/support/version-oracle'
import { ecosystemOf } from '.'
import { isNewer } from './version-order'

const scratch = scratchSpace()
afterAll(scratch.remove)

const PYTHON = '/usr/bin/python3'
const isMet = (format, relation, title, more = {}) =>
  ecosystemOf({ format }).relations.isMetBy(relation, related(title, { format, ...more }))

test.each([
  ['deb', 'a (> 1)', 'a 1', true],
  ['deb', 'a (>= 2)', 'a 1:1', true],
  ['rpm', 'a = 1', 'a 1:1-1', false],
  ['conda', 'a=1', 'a 1.5', true],
  ['conda', 'conda-forge::a 1.*', 'a 1!1.5', false],
  ['conda', "a[version='>=2|1.*,<1.4', build=*]", 'a 2.1', true],
  ['wheel', 'A_b (>=2)', 'a-b 1!1', true],
  ['eopkg', 'a (release >= 3)', 'a 9.0-2', false],
  ['eopkg', 'a (version >= 1.9, release <= 3) | b', 'a 1.10-3', true],
  ['eopkg', 'a (release = 3)', 'a 1-4', false],
])('%s: %s is met by %s: %s', (format, relation, title, expected) => {
  expect(isMet(format, relation, title)).toBe(expected)
})

test('as for dpkg, a conflict or a Replaces with `:any` hits every package, and one for another architecture none', () => {
  expect(['a:any', 'a:amd64', 'a:i386'].map((each) => isMet('deb', each, 'a 1'))).toEqual([true, true, false])
})

test.each([
  ['deb', 'a (>= )'],
  ['rpm', '(a or b and c)'],
  ['rpm', '('.repeat(100_000)],
  ['conda', 'a >=1,'],
  ['wheel', 'a; python_version'],
])('%s: a malformed relation is not parsed (%#)', (format, relation) => {
  expect(ecosystemOf({ format }).relations.parse(relation)).toBeNull()
})

test.each([
  ['arch', 'a=1', 'a'],
  ['arch', 'liba.so=1-64', null],
  ['conda', 'a 1.0 h12_0', 'a'],
  ['rpm', 'a(x86-64) = 1-1', 'a'],
])('%s: %s pins %s', (format, relation, name) => {
  expect(ecosystemOf({ format }).relations.pinnedBy(relation)).toBe(name)
})

test("conda's build number orders the builds of one version", () => {
  const [first, second] = [0, 1].map((buildNumber) => related('a 1', { format: 'conda', buildNumber }))
  expect([isNewer(second, first), isNewer(first, second)]).toEqual([true, false])
})

test.skipIf(!isExpected('pacman', '--version'))('pacman agrees on what meets a dependency', () => {
  const version = fc.stringMatching(/^(1:)?[12](\.[01a])?$/)
  const revised = fc.tuple(version, fc.constantFrom('', '-1', '-2')).map((parts) => parts.join(''))
  const cases = fc.sample(
    fc.tuple(
      version,
      fc.option(revised),
      fc.constantFrom('a', 'v'),
      fc.constantFrom('<', '<=', '=', '>=', '>'),
      revised,
    ),
    seeded(300),
  )
  const packages = cases.map(([own, provided, name, sign, wanted], at) => ({
    title: `a${at} ${own}-1`,
    provides: [`v${at}${provided ? `=${provided}` : ''}`],
    relation: `${name}${at}${sign}${wanted}`,
  }))
  const entries = packages.map(({ title, provides }) => [
    `local/${title.replace(' ', '-')}/desc`,
    `%NAME%\n${title.replace(' ', '\n\n%VERSION%\n')}\n\n%PROVIDES%\n${provides}\n\n`,
  ])
  const folder = scratch.folder({ ...Object.fromEntries(entries), 'local/ALPM_DB_VERSION': '9\n', conf: '' })
  const flags = ['--config', `${folder}/conf`, '--dbpath', folder, '-T']
  const { stdout } = spawnSync('pacman', [...flags, ...packages.map(({ relation }) => relation)], { encoding: 'utf8' })
  const unmet = packages.filter(({ title, provides, relation }) => !isMet('arch', relation, title, { provides }))
  expect(unmet.map(({ relation }) => relation)).toEqual(stdout.trim().split('\n'))
})

const hasPip = isExpected(PYTHON, '-c', 'import pip')

test.skipIf(!hasPip)('pip agrees on what meets a specifier', () => {
  const version = fc.stringMatching(/^(1!)?[12](\.[01]){1,2}(rc[01])?(\.post[01])?(\.dev0)?(\+a)?$/)
  const specifier = fc.oneof(
    fc.tuple(fc.constantFrom('==', '!=', '==='), version).map((parts) => parts.join('')),
    fc.tuple(fc.constantFrom('<', '<=', '>', '>=', '~='), version).map((parts) => parts.join('').replace('+a', '')),
    fc.stringMatching(/^[=!]=[12](\.[01])?\.\*$/),
  )
  // pip departs from the specification for `>1.0rc1` and `1.0+a`, and for a prefix longer than the version.
  const pairs = fc.tuple(specifier, version).filter((pair) => !/^>\d.*\+/.test(pair.join()))
  const cases = fc.sample(pairs, seeded(3_000))
  const script = `
import sys
from pip._vendor.packaging.specifiers import Specifier
for line in sys.stdin:
    specifier, version = line.split()
    if Specifier(specifier).contains(version, prereleases=True): print(specifier, version)`
  const input = cases.map((each) => `${each.join(' ')}\n`).join('')
  const met = execFileSync(PYTHON, ['-c', script], { input, encoding: 'utf8' }).trim().split('\n')
  const { covers } = ecosystemOf({ format: 'wheel' }).relations
  const ours = cases.filter(([specifier, version]) => covers(`a${specifier}`, { name: 'a', version }))
  expect(ours.map((each) => each.join(' '))).toEqual(met)
})

test.skipIf(!hasPip)('pip agrees on which wheels install', { timeout: 600_000 }, () => {
  const NAMES = ['rocm-a@x', 'rocm-b@x', 'rocm-c@x']
  const MARKERS = ['extra == "x"', 'sys_platform == "win32"', '"linux" in sys_platform and python_version >= "3.8"']
  const requirement = fc
    .tuple(
      fc.constantFrom(...NAMES, ...NAMES, 'ROCm_b@x', 'rocm-gone@x'),
      fc.constantFrom('', '[x]'),
      fc.constantFrom('', '', '>=1', '==2.*', ' (<2,!=1.5)'),
      fc.constantFrom('', '', ...MARKERS.map((each) => `; ${each}`), `; os_name != 'posix' or (extra == 'x')`),
    )
    .map((parts) => parts.join(''))
  const wheel = fc.tuple(fc.constantFrom('1.0', '2.0'), fc.array(requirement, { maxLength: 3 }))
  const wheels = fc.sample(fc.tuple(wheel, wheel, wheel), seeded(6)).flatMap((three, number) =>
    three.map(([version, needs], at) => ({
      name: NAMES[at].replace('@', number),
      version,
      depends: needs.map((each) => each.replace('@', number)),
    })),
  )
  const files = wheels.map(({ name, version, depends }) => {
    const stem = `${name.replaceAll('-', '_')}-${version}`
    const requires = depends.map((each) => `Requires-Dist: ${each}\n`).join('')
    const entries = {
      [`${stem}.dist-info/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\nProvides-Extra: x\n${requires}`,
      [`${stem}.dist-info/WHEEL`]: 'Wheel-Version: 1.0\n',
    }
    return [`${stem}-py3-none-any.whl`, zip(entries)]
  })
  const script = `
import sys
from pip._internal.cli.main import main
flags = '--isolated install -qqq --dry-run --no-index --ignore-installed --break-system-packages --no-cache-dir -f'.split()
for title in sys.argv[2:]:
    if main([*flags, sys.argv[1], title.replace(' ', '==')]): print(title)`
  const titles = wheels.map(({ name, version }) => `${name} ${version}`)
  const refused = execFileSync(PYTHON, ['-c', script, scratch.folder(Object.fromEntries(files)), ...titles], {
    encoding: 'utf8',
    stdio: 'pipe',
  })
  const builds = wheels.map(({ depends }, at) => related(titles[at], { format: 'wheel', depends }))
  expect(notInstallable(release(builds)).sort()).toEqual(refused.trim().split('\n').sort())
})
