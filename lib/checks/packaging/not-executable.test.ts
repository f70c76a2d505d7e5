import { afterAll, expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { zip } from '@/test/fixtures/archives'
import { scratchSpace } from '@/test/fixtures/files'
import { BLAS, remedies } from '@/test/support/checks'
import { findings, program } from '@/test/support/facts'
import { packed } from '@/test/support/installed'

const scratch = scratchSpace()
afterAll(scratch.remove)

const binaries = [program('usr/bin/rocminfo')]
const files = { 'usr/bin/rocminfo': 'of mode 644' }
const found = async (options) => findings('not-executable', [await packed('rocminfo', { binaries, ...options })])

test('fires for a program of mode 644, unless a script may change that', async () => {
  expect(await found({ files })).toMatchObject([{ items: ['usr/bin/rocminfo'] }])
  expect(await found({})).toEqual([])
  expect(await found({ files, postinst: 'chmod +x /usr/bin/rocminfo\n' })).toEqual([])
})

test("in an environment, only ROCm's own programs and links count", async () => {
  const faulty = async (more) => {
    const files = {
      'bin/ksu': 'of mode 644',
      'bin/hipconfig': 'of mode 644',
      'lib/libkrb5.so': { symlink: 'libkrb5.so.3' },
      'lib/librocblas.so': { symlink: BLAS },
      ...more,
    }
    const binaries = [program('bin/ksu'), program('bin/hipconfig')]
    const builds = [await packed('folder', { format: 'folder', files, binaries })]
    return ['not-executable', 'dangling-link'].flatMap((check) => findings(check, builds).flatMap(({ items }) => items))
  }
  expect(await faulty({ 'conda-meta/history': 'text' })).toEqual(['bin/hipconfig', 'lib/librocblas.so'])
  expect(await faulty({})).toHaveLength(4)
})

test('says what to do', async () => {
  expect(remedies(await found({ files }))).toEqual({
    'no-execute-bit': 'Install usr/bin/rocminfo with mode 755, as `install(PROGRAMS …)` does in CMake.',
  })
})

test.each([
  ['kit.cli', 'kit/cli.py', '', 0],
  ['kit.cli', 'kit/cli/__init__.py', '', 0],
  ['kit.cli', 'amdsmi-1.data/platlib/kit/cli.cpython-312-x86_64-linux-gnu.so', '', 0],
  ['kit.cli', 'kit/other.py', '', 1],
  ['kit.cli', 'kit/cli/other.py', '', 1],
  ['kit.cli', 'kit/__init__.py', 'numpy', 1],
  ['amdsmi.cli', 'kit/cli.py', 'numpy', 1],
  ['numpy.f2py', 'kit/cli.py', 'numpy', 0],
  ['core', 'kit/cli.py', 'rocm-sdk-core', 0],
  ['core', 'kit/cli.py', '', 1],
  ['kit.cli', 'kit/__init__.py', 'rocm-sdk-devel', 0],
  ['kit.cli', 'kit.pth', '', 0],
  ['json.tool', 'kit/cli.py', '', 0],
])('a command that imports %s, in a wheel with %s that requires "%s"', async (module, path, required, count) => {
  const wheel = (name, files, more = '') =>
    scratch.file(
      `${name}-1-py3-none-any.whl`,
      zip({ [`${name}-1.dist-info/METADATA`]: `Name: ${name}\nVersion: 1\n${more}`, ...files }),
    )
  const entryPoints = `[plugins]\na = gone:a\n\n[console_scripts]\r\n# b = gone:b\namd-smi = ${module}:main [x]\n`
  const own = { [path]: 'main = int', 'amdsmi-1.dist-info/entry_points.txt': entryPoints }
  const { builds } = await scanPaths([
    wheel('amdsmi', own, required && `Requires-Dist: ${required}\n`),
    wheel('rocm_sdk_core', { 'core.py': 'main = int' }),
  ])
  expect(findings('not-executable', builds).map(({ items }) => items)).toEqual(Array(count).fill(['amd-smi']))
})
