import { afterAll, expect, test } from 'vitest'
import { scratchSpace } from '@/test/fixtures/files'
import { findings } from '@/test/support/facts'
import { packed } from '@/test/support/installed'
import { hasPip, python } from '@/test/support/pip'
import { related } from '@/test/support/related'

const scratch = scratchSpace()
afterAll(scratch.remove)

const items = (...builds) => findings('python-mismatch', builds).flatMap((each) => each.items)
const plain = (version, top = 'usr/') => `${top}lib/python${version}/site-packages/kit/__init__.py`
const compiled = (tag) => `usr/lib/python3/dist-packages/kit/_c.${tag}-x86_64-linux-gnu.so`
const START = 'usr/lib/python3/dist-packages/kit/__init__.py'
const THIRTEEN = ['python3 (>= 3.13~)', 'python3:any (<< 3.14)']

test.each([
  ['conda', ['python >=3.12,<3.13.0a0', 'python_abi 3.12.* *_cp312'], [plain('3.11', '')], ['kit']],
  ['conda', ['python 3.12.3 h1_cpython', 'python_abi 3.12.* *_cp312'], [plain('3.12', '')], []],
  ['conda', ['python >=3.9'], ['site-packages/kit/__init__.py'], []],
  ['rpm', ['python(abi) = 3.12'], [plain('3.9')], ['kit']],
  ['rpm', ['python(abi) = 3.12', 'python(abi) = 3.9'], [plain('3.9')], []],
  ['rpm', ['python3 < 3.7', 'python39'], [plain('3.9')], []],
  ['rpm', ['python(abi) = 3.12'], [plain('3.9'), plain('3.12')], []],
  ['rpm', ['python(abi) = 3.12'], [plain('3.9', 'opt/rocm/')], []],
  ['arch', ['python>=3.13'], [plain('3.12')], ['kit']],
  ['arch', ['python'], [plain('3.12')], []],
  ['deb', THIRTEEN, [START, compiled('cpython-312')], ['kit._c']],
  ['deb', THIRTEEN, [START, compiled('cpython-312'), compiled('cpython-313')], []],
  ['deb', THIRTEEN, [START, compiled('cpython-312'), 'usr/lib/python3/dist-packages/kit/_c.py'], []],
  ['deb', ['python3 (>= 3.13.5-1)'], [START, compiled('cpython-313')], []],
  ['deb', ['python3 (>= 3.13) | python3.12'], [START, compiled('cpython-312')], []],
])('%s that needs %j and has %j', (format, depends, files, expected) => {
  expect(items(related('amdsmi', { format, depends, files }))).toEqual(expected)
})

const FINDS = `
import importlib.util, json, site, sys
roots = json.load(sys.stdin)
def finds(root):
    sys.path[:] = site.getsitepackages([root + '/usr']) + [root + '/usr/lib/python3.%d/site-packages' % sys.version_info[1]]
    return importlib.util.find_spec('kit') is not None
print(json.dumps([finds(root) for root in roots]))`

test.skipIf(!hasPip)('a module blocks just if the Python that is asked for does not find it', async () => {
  const [minor, ending] = python(
    'import json, sys, sysconfig; print(json.dumps([sys.version_info[1], sysconfig.get_config_var("EXT_SUFFIX")]))',
    null,
  )
  const sites = ['3/dist', `3.${minor}/site`, `3.${minor - 1}/site`]
  const endings = ['.py', '.abi3.so', ending, ending.replace(`3${minor}`, `3${minor - 1}`)]
  const paths = sites.flatMap((site) => endings.map((end) => `usr/lib/python${site}-packages/kit${end}`))
  const theirs = python(
    FINDS,
    paths.map((path) => scratch.folder({ [path]: '\n' })),
  )
  const depends = [`python3 (>= 3.${minor}~)`, `python3 (<< 3.${minor + 1})`]
  const script = `#!/usr/bin/python3.${minor}\nimport sys\nfrom kit import main\nsys.exit(main())\n`
  for (const [at, path] of paths.entries()) {
    expect(items(related('amdsmi', { depends, files: [path] })).length === 0, path).toBe(theirs[at])
    const withCommand = await packed('amdsmi', { files: { 'usr/bin/amd-smi': script, [path]: '\n' } })
    expect(items(withCommand).includes('amd-smi'), path).toBe(!theirs[at])
  }
  expect(new Set(theirs).size).toBe(2)
})
