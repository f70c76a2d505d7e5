import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { debControl } from '@/test/fixtures/deb'
import { scratchSpace } from '@/test/fixtures/files'
import { findings, release } from '@/test/support/facts'
import { aptIn } from '@/test/support/package-managers'
import { hasPip, python } from '@/test/support/pip'
import { seeded } from '@/test/support/random-packages'
import { notInstallable, related } from '@/test/support/related'
import { isExpected } from '@/test/support/version-oracle'

const scratch = scratchSpace()
afterAll(scratch.remove)

const messages = (...builds) =>
  findings('uninstallable', builds).flatMap(({ severity, message }) => (severity === 'blocker' ? message : []))
const refuses = (format, one, other) =>
  messages(related('amdsmi', { format, depends: ['rocm-smi', one] }), related('rocm-smi', { format, depends: [other] }))
    .length > 0

test.each([
  ['deb', 'python3 (>= 3.13~)', 'python3:any (<< 3.12)', true],
  ['deb', 'x (>> 1~a)', 'x (<< 1~b)', false],
  ['deb', 'x (>= 2) | y', 'x (<< 2)', false],
  ['rpm', 'x(x86-64) >= 2', 'x(x86-64) < 2', true],
  ['rpm', 'x = 2', 'x > 2-1', false],
  ['rpm', 'python(abi) = 3.9', 'python(abi) = 3.11', false],
  ['arch', 'x>=2', 'x<2', true],
  ['arch', 'libx.so=1-64', 'libx.so=2-64', false],
  ['conda', 'python_abi 3.12.* *_cp312', 'python_abi 3.11.* *_cp311', true],
  ['conda', 'x >=1.3.1,<2.0a0', 'x >=2.1,<3.0a0', true],
  ['conda', 'x 1.2.* *_a', 'x 1.2.3 1_*', false],
  ['conda', 'x 1.*|3.*', 'x >=2', false],
  ['wheel', 'numpy>=2', 'numpy<2', true],
  ['wheel', 'numpy>=2; python_version >= "3.12"', 'numpy<2; python_version < "3.12"', false],
  ['wheel', 'numpy>=2', 'numpy<2; extra == "old"', false],
])('%s: %s beside %s', (format, one, other, isRefused) => {
  expect([refuses(format, one, other), refuses(format, other, one)]).toEqual([isRefused, isRefused])
})

test('the message names both, and another choice leads out', () => {
  const others = [related('rocm-smi', { depends: ['x (<< 2)'] }), related('rocminfo')]
  expect(messages(related('amdsmi', { depends: ['rocm-smi', 'x (>= 2)'] }), ...others)).toEqual([
    'amdsmi cannot be installed: it needs rocm-smi, which needs x (<< 2), while amdsmi needs x (>= 2).',
  ])
  expect(messages(related('amdsmi', { depends: ['rocm-smi | rocminfo', 'x (>= 2)'] }), ...others)).toEqual([])
})

test('a thousand packages may share a few ranges, and too many ranges are not checked', () => {
  const leaves = Array.from({ length: 1000 }, (_, at) =>
    related(`rocm-p${at}`, { depends: [`x (<< ${50 + (at % 30)})`, `x (>= ${at % 30})`] }),
  )
  expect(notInstallable(release([related('rocm', { depends: leaves.map(({ name }) => name) }), ...leaves]))).toEqual([])
  const depends = Array.from({ length: 5000 }, (_, at) => `x (<< ${at + 1})`)
  expect(notInstallable(release([related('rocm', { depends })]))).toEqual(['rocm 1 too-hard'])
})

const pairsOf = (range, runs) => fc.sample(fc.tuple(range, range), seeded(runs) as fc.Parameters<never>)

test.skipIf(!isExpected('apt-get', '--version'))('agrees with apt, given every version', { timeout: 600_000 }, () => {
  const named = ['1', '1-1', '2~', '2', '1:1']
  const versions = ['0', '1-0.1', '1.5', '2~1', '3', '2:1', ...named]
  const range = fc
    .tuple(fc.constantFrom('<<', '<=', '=', '>=', '>>'), fc.constantFrom(...named))
    .map(([sign, version]) => `x (${sign} ${version})`)
  const stanza = (name, version, fields = {}) =>
    `${debControl({ name, version, files: {}, fields })}Filename: ./${name}.deb\nSize: 1\n`
  const pairs = pairsOf(range, 8)
  const Packages = [
    ...versions.map((version) => stanza('x', version)),
    ...pairs.map((pair, at) => stanza(`a${at}`, '1', { Depends: pair.join(', ') })),
  ].join('\n')
  const apt = aptIn(scratch, { Packages })
  for (const [at, pair] of pairs.entries()) {
    const installs = versions.some((version) => apt('--simulate', 'install', `a${at}`, `x=${version}`))
    expect(refuses('deb', ...pair), pair.join()).toBe(!installs)
  }
})

const SHARES_NONE = `
import json, sys
from pip._vendor.packaging.specifiers import SpecifierSet
versions = [f'{a}.{b}{c}' for a in range(4) for b in range(5) for c in ('', 'rc1', 'rc2', '.0.1', '.1', '.1.1', '.2', '+rocm')]
fits = lambda *texts: any(SpecifierSet(','.join(texts)).contains(each, prereleases=True) for each in versions)
print(json.dumps([not fits(a, b) if fits(a) and fits(b) else None for a, b in json.load(sys.stdin)]))`

test.skipIf(!hasPip)("agrees with pip's specifiers", { timeout: 600_000 }, () => {
  const specifier = fc.oneof(
    fc
      .tuple(
        fc.constantFrom('<', '<=', '==', '!=', '~=', '>=', '>'),
        fc.constantFrom('1.0', '1.2', '1.2.1', '2.0', '2.0rc1'),
      )
      .map((each) => each.join('')),
    fc.constantFrom('==1.*', '==1.2.*', '!=1.2.*', '==1.2+rocm', '<2', '>=2'),
  )
  const pairs = pairsOf(fc.array(specifier, { minLength: 1, maxLength: 2 }).map(String), 200)
  const theirs = python(SHARES_NONE, pairs)
  const ours = pairs.map(([one, other]) => refuses('wheel', `x${one}`, `x${other}`))
  expect(pairs.filter((_, at) => ours[at] && theirs[at] === false)).toEqual([])
  expect(ours.filter(Boolean).length).toBeGreaterThan(0.9 * theirs.filter(Boolean).length)
})
