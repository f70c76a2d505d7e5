import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { scratchSpace } from '@/test/fixtures/files'
import { findings } from '@/test/support/facts'
import { hasPip, PIP, pureWheel, python } from '@/test/support/pip'
import { seeded } from '@/test/support/random-packages'
import { related } from '@/test/support/related'

const scratch = scratchSpace()
afterAll(scratch.remove)

const wheel = (name, files, ...requires) => pureWheel(scratch, name, files, requires)
const found = async (...paths) => findings('file-conflict', (await scanPaths(paths)).builds)
const severities = async (...paths) => (await found(...paths)).map(({ severity }) => severity)

const EXTEND = `'''A part.'''\n__path__ = __import__('pkgutil').extend_path(__path__, __name__)\n`

test.each([
  ['kit/lib/data', 'a', 'b', ['blocker'], ['blocker']],
  ['kit/lib/data', 'a', 'a', [], []],
  ['kit/__init__.py', EXTEND, '# Copyright\n', [], []],
  ['kit/__init__.py', 'a = 1\n', 'a = 2\n', ['blocker'], ['warning']],
  ['tests/conftest.py', 'a', 'b', ['warning'], ['warning']],
])('%s as %j and %j, where one wheel requires the other and where not', async (path, a, b, required, apart) => {
  const core = wheel('rocm_sdk_core', { [path]: a })
  expect(await severities(core, wheel('rocm_sdk_devel', { [path]: b }, 'rocm-sdk-core'))).toEqual(required)
  expect(await severities(core, wheel('rocm_sdk_devel', { [path]: b }))).toEqual(apart)
})

test('alternatives block once a third wheel needs both, but not if its extras choose', async () => {
  const both = ['hipblas', 'rocblas'].map((name) => wheel(name, { 'kit/__init__.py': `name = "${name}"\n` }))
  expect(await severities(...both, wheel('rocm', {}, 'hipblas', 'rocblas'))).toEqual(['blocker'])
  expect(await severities(...both, wheel('rocm', {}, 'hipblas; extra == "a"', 'rocblas; extra == "b"'))).toEqual([
    'warning',
  ])
})

test('two builds of one version of a Python package are alternatives, and the parts of a namespace are not', async () => {
  const builds = (start) =>
    ['hipblas', 'rocblas'].map((name) => wheel(name, { 'kit/__init__.py': start, 'kit/a': name }))
  expect(await severities(...builds('version = 1\n'))).toEqual(['warning'])
  expect(await severities(...builds(''))).toEqual(['blocker'])
})

test('alternatives that two versions of one wheel require do not come together', async () => {
  const paths = [
    ...['hipblas', 'rocblas'].map((name) => wheel(name, { 'kit/__init__.py': `name = "${name}"\n` })),
    wheel('rocm', {}, 'rocfft'),
  ]
  const users = [
    related('rocfft 1', { format: 'wheel', depends: ['hipblas'] }),
    related('rocfft 2', { format: 'wheel', depends: ['rocblas'] }),
  ]
  expect(findings('file-conflict', [...(await scanPaths(paths)).builds, ...users])).toMatchObject([
    { severity: 'warning' },
  ])
})

test('a clash with an application is told, whichever comes first', async () => {
  for (const name of ['apex', 'torch'])
    expect(await found(wheel(name, { 'kit/a': 'a' }, 'rocblas'), wheel('rocblas', { 'kit/a': 'b' }))).toMatchObject([
      { message: `rocblas and ${name} overwrite each other with different contents in kit/a.` },
    ])
})

const ORDER_MATTERS = `${PIP}
import pathlib
def installed(folder, *wheels):
    for wheel in wheels: assert pip('--ignore-installed', '--prefix', folder, wheel)
    return {str(path.relative_to(folder)): path.read_bytes() for path in pathlib.Path(folder).rglob('*') if path.is_file() and '.dist-info' not in str(path)}
print(json.dumps([installed(top + '/1', a, b) != installed(top + '/2', b, a) for top, a, b in json.load(sys.stdin)]))`

test.skipIf(!hasPip)("wheels clash just if the order of pip's installing matters", { timeout: 600_000 }, async () => {
  const place = fc.constantFrom(
    'kit/a',
    '@.data/purelib/kit/a',
    '@.data/platlib/kit/a',
    '@.data/data/kit/a',
    '@.data/scripts/a',
    '@.data/data/bin/a',
    'command',
  )
  const file = fc.tuple(place, fc.constantFrom('x', 'x', 'y'))
  const pairs = fc.sample(fc.tuple(file, file), seeded(12) as fc.Parameters<never>).map((pair) =>
    pair.map(([path, text], at) => {
      const name = at ? 'rocblas' : 'hipblas'
      const list = { [`${name}-1.dist-info/entry_points.txt`]: `[console_scripts]\na = kit:${text}\n` }
      return wheel(name, path === 'command' ? list : { [path.replace('@', `${name}-1`)]: text })
    }),
  )
  const theirs = python(
    ORDER_MATTERS,
    pairs.map((pair) => [scratch.folder({}), ...pair]),
  )
  expect(await Promise.all(pairs.map(async (pair) => (await found(...pair)).length > 0))).toEqual(theirs)
  expect(new Set(theirs).size).toBe(2)
})
