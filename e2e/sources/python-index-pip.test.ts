import { execFile } from 'node:child_process'
import { existsSync, readdirSync } from 'node:fs'
import { promisify } from 'node:util'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { InputError } from '@/lib/errors'
import { seeded } from '@/test/support/random-packages'
import { listingsOf } from './harness'
import { servePythonIndex, type Listed } from './python-index'
import { scratch } from './tools'

const PROJECTS = ['torch', 'rocm_sdk_core', 'rocm_sdk_libraries']
const VERSIONS = [
  '1.0',
  '1.0+rocm6.4',
  '1.0+rocm6.10',
  '1.0.post1',
  '1.9',
  '1.10',
  '2.0a20251101',
  '2.0.dev20251102+rocm7.0',
  '2.0rc1',
]
const SPECIFIERS = [
  '',
  '',
  '',
  '',
  '==1.0',
  '==1.0+rocm6.4',
  '>=1.9',
  '<1.10',
  '!=1.9',
  '~=1.0',
  '==1.*',
  '>=2.0.dev0',
  '==2.0a20251101',
]
/** pip judges a marker by the Python that it runs on, whatever `--python-version` says, so these hold alike for all. */
const MARKERS = ['', '', '; extra == "libraries"', '; python_version < "3.9"', '; sys_platform == "win32"']
const INTERPRETERS = ['cp311-cp311', 'cp312-cp312', 'cp39-abi3', 'cp312-abi3', 'py3-none', 'py2.py3-none', 'py311-none']
const PLATFORMS = [
  'any',
  'linux_x86_64',
  'manylinux_2_28_x86_64',
  'manylinux_2_35_x86_64',
  'manylinux1_x86_64',
  'manylinux_2_17_x86_64.manylinux2014_x86_64',
  'linux_aarch64',
]

const oneOf = <T>(values: T[]): fc.Arbitrary<T> => fc.noBias(fc.constantFrom(...values))
const joined = (...parts: string[][]): fc.Arbitrary<string> =>
  fc.tuple(...parts.map(oneOf)).map((each) => each.join(''))
const EXTRAS = ['', '[libraries]']

/** A project requires only later ones, so that pip has one order in which to decide. */
function filesOf(name: string, at: number): fc.Arbitrary<Listed[]> {
  const next = PROJECTS.slice(at + 1, at + 2)
  const listed = fc.record({
    file: joined([`${name}-`], VERSIONS, ['-', '-', '-2-', '-10-'], INTERPRETERS, ['-'], PLATFORMS, ['.whl']),
    requires: next.length > 0 ? fc.array(joined(next, EXTRAS, SPECIFIERS, MARKERS), { maxLength: 1 }) : fc.constant([]),
    requiresPython: oneOf([undefined, undefined, '>=3.9', '>=3.12', '<3.12']),
    isYanked: oneOf([false, false, false, true]),
  })
  return fc.uniqueArray(listed, { minLength: 12, maxLength: 25, selector: ({ file }) => file })
}

const cases = fc.record({
  listed: fc.tuple(...PROJECTS.map(filesOf)).map((each) => each.flat()),
  style: fc.record({
    page: oneOf(['html', 'base', 'moved', 'json'] as const),
    hashes: fc.boolean(),
    metadata: fc.boolean(),
    ranges: fc.boolean(),
  }),
  projects: fc
    .tuple(joined(['Torch'], EXTRAS, SPECIFIERS), oneOf([[], [], ['rocm.sdk-core']]))
    .map((each) => each.flat()),
  python: oneOf(['3.11', '3.12']),
  prereleases: fc.boolean(),
})

/** pip does not count down from a `manylinux_2_28`, as it does on such a machine. */
const OF_GLIBC_2_28 = ['manylinux_2_28', 'manylinux_2_17', 'manylinux2014', 'linux'].flatMap((each) => [
  '--platform',
  `${each}_x86_64`,
])

test.skipIf(!existsSync('/usr/lib/python3/dist-packages/pip'))(
  'the wheels are those that pip downloads',
  async () => {
    let compared = 0
    const property = fc.asyncProperty(cases, async ({ listed, style, ...settings }) => {
      const { url } = await servePythonIndex(listed, style)
      const folder = scratch.folder({})
      const flags = `-m pip --isolated download --no-cache-dir --disable-pip-version-check --only-binary :all: --index-url ${url} --python-version ${settings.python}`
      const args = [
        ...flags.split(' '),
        ...OF_GLIBC_2_28,
        ...(settings.prereleases ? ['--pre'] : []),
        ...settings.projects,
      ]
      await promisify(execFile)('/usr/bin/python3', args, { cwd: folder, env: { PIP_CONFIG_FILE: '/dev/null' } }).catch(
        (error) => expect(error.stderr).toMatch(/No matching distribution|ResolutionImpossible/),
      )
      const source = {
        type: 'python-index',
        url,
        trusted: true,
        platform: 'manylinux_2_28_x86_64',
        ...settings,
      }
      const ours = await listingsOf(source).then(
        ([listing]) => listing!.items.map(({ file }) => file),
        (error) => (expect(error).toBeInstanceOf(InputError), []),
      )
      const theirs = readdirSync(folder).map(decodeURIComponent)
      // PEP 440 allows a pre-release where nothing else meets a range. Debian's pip is from before it did so too.
      const tookPrerelease = ours.some((file) => file.includes('-2.0') && !theirs.includes(file))
      const hasRange = [
        ...settings.projects,
        ...listed.flatMap(({ file, requires }) => (ours.includes(file) ? requires! : [])),
      ].some((each) => />=1\.9|!=/.test(each))
      if (!settings.prereleases && tookPrerelease && hasRange) return
      expect(ours.sort()).toEqual(theirs.sort())
      compared += ours.length
    })
    await fc.assert(property, seeded(12))
    expect(compared).toBeGreaterThan(5)
  },
  900_000,
)
