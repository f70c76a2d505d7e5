import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { notExecutable } from '@/lib/checks/packaging/not-executable'
import { stackOf } from '@/lib/release/stack'
import { scratchSpace } from '@/test/fixtures/files'
import { condaPackage } from '@/test/fixtures/packages'
import { findings, release } from '@/test/support/facts'
import { packed } from '@/test/support/installed'
import { hasPip, PIP, pureWheel, python } from '@/test/support/pip'
import { seeded } from '@/test/support/random-packages'

const scratch = scratchSpace()
afterAll(scratch.remove)

const failing = (builds) => findings('not-executable', builds).flatMap(({ items }) => items)
const MAIN = 'def main():\n    pass\n'

/** With any of these, a module's names can be told without running it. */
const PLAIN = [
  '',
  MAIN,
  'def run():\n    main = 1\n',
  '# main\nx = "main"\n',
  'class Tool:\n    def main(self): pass\n',
  'if __name__ == "__main__":\n    def main(): pass\n    main()\n',
  'if __name__ == "__main__":\n    pass\nelse:\n    def main(): pass\n',
  'from .impl import main\n',
  'from .impl import (\n    other,  # a\n    main as start,\n)\n',
  'from rocmkit@.impl import other as main\n',
  'from .impl import *\n',
  'from gc import enable as main\n',
  'try:\n    from gone import main\nexcept ImportError:\n    main = lambda: 0\n',
  'def setup():\n    global main\n    main = lambda: 0\nsetup()\ndel setup\n',
  'for main in [int]: pass\n',
  '@staticmethod\ndef main(): pass\n',
]
const DYNAMIC = [
  'def __getattr__(name):\n    if name != "main": raise AttributeError\n    return int\n',
  'globals()["ma" + "in"] = int\n',
  'import sys\nsetattr(sys.modules[__name__], "main", int)\n',
  'exec("main = int")\n',
  'from os.path import *\n',
  'from .lazy import __getattr__\n',
  'from .lazy import fill\nfill(__name__)\n',
  'if False:\n    def main(): pass\n',
]

const EXITING = ['import sys\nsys.exit(0)\n', 'def go():\n    raise SystemExit\ngo()\n']
const LAZY = `import sys
def __getattr__(name):
    if name != "main": raise AttributeError
    return int
def fill(name):
    sys.modules[name].main = int
`

const RUN = `${PIP}
import subprocess
wheel, folder, names = json.load(sys.stdin)
assert pip('--target', folder, wheel)
run = lambda name: subprocess.run([sys.executable, '-S', folder + '/bin/' + name], env={'PYTHONPATH': folder}, capture_output=True)
print(json.dumps([name for name in names if run(name).returncode != 0]))`

test.skipIf(!hasPip)(
  'a command blocks only if it fails, and always then if its module is plain',
  { timeout: 600_000 },
  async () => {
    const source = fc.array(fc.constantFrom(...PLAIN, ...PLAIN.slice(2, 6), ...DYNAMIC), { maxLength: 2 })
    const arbitrary = fc.record({
      start: source,
      cli: fc.oneof({ arbitrary: source, weight: 9 }, fc.subarray(EXITING)),
      impl: fc.constantFrom('other = int\n', `other = int\n${MAIN}`),
      target: fc.constantFrom('.cli:main', '.cli:main', ':main', ':cli.main', ':cli', '.gone:main'),
    })
    const cases = fc.sample(arbitrary, seeded(120) as fc.Parameters<never>).slice(0, 1000)
    const names = cases.map((_, at) => `rocmkit${at}`)
    const files = cases.flatMap(({ start, cli, impl }, at) =>
      Object.entries({ __init__: start.join(''), cli: cli.join(''), impl, lazy: LAZY }).map(([module, text]) => [
        `${names[at]}/${module}.py`,
        text.replaceAll('t@', `t${at}`),
      ]),
    )
    const list = `[console_scripts]\n${cases.map(({ target }, at) => `${names[at]} = ${names[at]}${target}\n`).join('')}`
    const wheel = pureWheel(scratch, 'amdsmi', {
      ...Object.fromEntries(files),
      'amdsmi-1.dist-info/entry_points.txt': list,
    })
    const theirs = python(RUN, [wheel, `${scratch.folder({})}/out`, names])
    const ours = failing((await scanPaths([wheel])).builds)
    // An import that fails on the way is not the entry point's fault.
    const isPlain = ({ start, cli, impl }) =>
      [...start, ...cli].every(
        (each) => PLAIN.includes(each) && (impl.includes(MAIN) || !/impl import (main|\()/.test(each)),
      )
    for (const [at, each] of cases.entries())
      if (isPlain(each) || ours.includes(names[at]))
        expect(ours.includes(names[at]), JSON.stringify(each)).toBe(theirs.includes(names[at]))
    const apart = [
      pureWheel(scratch, 'amdsmi', { 'amdsmi-1.dist-info/entry_points.txt': list }, ['rocm-sdk-core']),
      pureWheel(scratch, 'rocm_sdk_core', Object.fromEntries(files)),
    ]
    const across = failing((await scanPaths(apart)).builds)
    expect(across.filter((name) => !theirs.includes(name))).toEqual([])
    expect(across.length).toBeGreaterThan(ours.length / 10)
    expect(ours.length / names.length).toBeGreaterThan(0.2)
    expect(theirs.length / names.length).toBeLessThan(0.9)
  },
)

const SITE = 'usr/lib/python3/dist-packages'
const LIST = { [`${SITE}/kit-1.egg-info/entry_points.txt`]: '[console_scripts]\namd-smi = kit.cli:main\n' }
const moduleOf = (text, site = SITE) => ({ [`${site}/kit/__init__.py`]: '\n', [`${site}/kit/cli.py`]: text })
const BODY = "import sys\nfrom kit.cli import main\nif __name__ == '__main__':\n    sys.exit(main())\n"
const SCRIPT = `#!/usr/bin/python3\n${BODY}`

test.each([
  ["pip's", SCRIPT, true],
  ["setuptools'", "#!/usr/bin/python3\nsys.exit(load_entry_point('kit==1', 'console_scripts', 'amd-smi')())\n", true],
  ['one behind a shell', `#!/bin/sh\n'''exec' /usr/bin/python3 "$0" "$@"\n' '''\n${BODY}`, true],
  ['one that looks elsewhere', SCRIPT.replace('from', 'sys.path.insert(0, "/opt/kit")\nfrom'), false],
])("a distro's command that is a script of %s", async (_, script, isJudged) => {
  const found = async (text) =>
    failing([await packed('amdsmi', { files: { 'usr/bin/amd-smi': script, ...LIST, ...moduleOf(text) } })])
  expect(await found('def run(): pass\n')).toEqual(isJudged ? ['amd-smi'] : [])
  expect(await found(MAIN)).toEqual([])
})

test('the module may be in another package, an extension, or the rest of the distro', async () => {
  const tool = await packed('amd-smi', { files: { 'usr/bin/amd-smi': SCRIPT }, fields: { Depends: 'python3-amdsmi' } })
  const found = async (files) => failing([tool, await packed('python3-amdsmi', { files: { ...LIST, ...files } })])
  expect(await found(moduleOf('\n'))).toEqual(['amd-smi'])
  expect(await found({ [`${SITE}/kit/__init__.py`]: '\n' })).toEqual(['amd-smi'])
  expect(await found({ ...moduleOf('\n'), [`${SITE}/kit/cli.abi3.so`]: 'x' })).toEqual([])
  expect(await found({})).toEqual([])
})

test('conda makes the commands of its link.json', async () => {
  const link = JSON.stringify({ noarch: { type: 'python', entry_points: ['amd-smi = kit.cli:main'] } })
  const found = async (text) => {
    const files = { 'info/link.json': link, ...moduleOf(text, 'site-packages') }
    return failing(
      (await scanPaths([scratch.file('a.conda', condaPackage({ name: 'amdsmi', version: '1', files }))])).builds,
    )
  }
  expect(await found('def run(): pass\n')).toEqual(['amd-smi'])
  expect(await found(MAIN)).toEqual([])
})

test('a command needs a dependency on the package of its module', async () => {
  const found = async (Depends) => {
    const tool = await packed('amd-smi', { files: { 'usr/bin/amd-smi': SCRIPT }, fields: { Depends } })
    const builds = [tool, await packed('python3-amdsmi', { files: moduleOf(MAIN), fields: { Source: 'amdsmi' } })]
    return ['dependency-undeclared', 'not-executable'].flatMap((check) => findings(check, builds))
  }
  expect(await found('python3')).toMatchObject([{ severity: 'blocker', items: ['python3-amdsmi'] }])
  expect(await found('python3, python3-amdsmi')).toEqual([])
})

const wheelsWith = async (files) => {
  const list = { 'amdsmi-1.dist-info/entry_points.txt': '[console_scripts]\namd-smi = kit.cli:main\n' }
  const paths = [pureWheel(scratch, 'amdsmi', list, ['rocm-sdk-core']), pureWheel(scratch, 'rocm_sdk_core', files)]
  return (await scanPaths(paths)).builds
}
const unchecked = (builds) => {
  const stack = stackOf(release(builds))
  return stack.builds.flatMap((build) => notExecutable.notChecked(stack, build)).flatMap(({ items }) => items)
}

test.each([
  [{ 'kit/cli.py': MAIN }, [], []],
  [{ 'kit/cli.py': '"""main"""\ndef run(\n    main,\n):\n    main = 1\n' }, ['amd-smi'], []],
  [{ 'kit/cli.py': 'globals().update(main=int)\n' }, [], ['amd-smi']],
  [{ 'kit/cli.py': '', 'kit/__init__.py': 'from . import cli\ncli.main = int\n' }, [], ['amd-smi']],
  [{ 'kit/__init__.py': '__path__.append("/opt/kit")\n' }, [], ['amd-smi']],
  [{ 'kit.abi3.so': 'x' }, [], ['amd-smi']],
])("another wheel's module, as %j", async (files, failed, skipped) => {
  const builds = await wheelsWith(files)
  expect([failing(builds), unchecked(builds)]).toEqual([failed, skipped])
})

test('a module may be a link', async () => {
  const files = {
    'usr/bin/amd-smi': SCRIPT,
    'usr/share/kit/cli.py': MAIN,
    ...moduleOf({ symlink: '/usr/share/kit/cli.py' }),
  }
  expect(failing([await packed('amd-smi', { files })])).toEqual([])
})

test("an example needs no dependency, and a copy in another package's venv is not the one that is imported", async () => {
  const found = async (script, site) =>
    findings('dependency-undeclared', [
      await packed('amd-smi', { files: { [script]: SCRIPT }, fields: { Depends: 'python3-kit' } }),
      await packed('rocprofiler-compute', { files: moduleOf(MAIN, site) }),
    ])
  expect(await found('usr/bin/amd-smi', SITE)).toHaveLength(1)
  expect(await found('usr/share/doc/amd-smi/examples/bin/a', SITE)).toEqual([])
  expect(await found('usr/bin/amd-smi', 'opt/rocm/libexec/venv/lib/python3.12/site-packages')).toEqual([])
})
