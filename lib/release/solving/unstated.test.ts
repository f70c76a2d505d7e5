import { spawnSync } from 'node:child_process'
import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { zip } from '@/test/fixtures/archives'
import { debControl, debPackage } from '@/test/fixtures/deb'
import { scratchSpace } from '@/test/fixtures/files'
import { findings, release } from '@/test/support/facts'
import { aptIn } from '@/test/support/package-managers'
import { seeded } from '@/test/support/random-packages'
import { notInstallable, related } from '@/test/support/related'
import { isExpected } from '@/test/support/version-oracle'
import { onePerPackage } from '../inputs'

const scratch = scratchSpace()
afterAll(scratch.remove)

const early = (name, relation, more = {}) => related(name, { depends: [relation], preDepends: [relation], ...more })
const messages = (facts) => findings('uninstallable', facts).map(({ message }) => message)

test('a loop blocks if a Pre-Depends is part of it, and no other choice leads out', () => {
  const back = related('rocm-core', { depends: ['rocminfo'] })
  expect(messages([early('rocminfo', 'rocm-core'), back])).toEqual([
    'rocminfo cannot be installed: it pre-depends on rocm-core, which cannot be set up before rocminfo is unpacked.',
    expect.stringMatching(/^rocm-core cannot be installed: it needs rocminfo, which pre-depends/),
  ])
  expect(messages([related('rocminfo', { depends: ['rocm-core'] }), back])).toEqual([])
  expect(messages([early('rocminfo', 'rocm-core | rocm-smi'), back, related('rocm-smi')])).toEqual([])
  expect(messages([early('rocminfo', 'rocm-core | base-files'), back])).toEqual([])
  // rpm breaks such a loop.
  const rpm = { format: 'rpm' }
  expect(messages([early('rocminfo', 'rocm-core', rpm), early('rocm-core', 'rocminfo', rpm)])).toEqual([])
})

/** Whether apt and dpkg install the first of some packages into an empty folder. */
function aptInstalls(packages, files: Buffer[]): boolean {
  const stanzas = packages.map(
    (each, at) =>
      `${debControl(each)}Filename: ./${at}.deb\nSize: ${files[at].length}\nSHA256: ${hash('sha256', files[at])}\n`,
  )
  const debs = Object.fromEntries(files.map((file, at) => [`${at}.deb`, file]))
  return aptIn(scratch, { Packages: stanzas.join('\n'), ...debs })('--yes', 'install', packages[0].name)
}

test.skipIf(!isExpected('apt-get', '--version'))('loops agree with apt', { timeout: 600_000 }, async () => {
  const names = ['rocm-a', 'rocm-b', 'rocm-c', 'rocm-d']
  const edge = fc.constantFrom('', '', '', '', 'Depends', 'Depends', 'Pre-Depends')
  const answers = new Set()
  for (const edges of fc.sample(fc.array(edge, { minLength: 16, maxLength: 16 }), seeded(12) as fc.Parameters<never>)) {
    const packages = names.map((name, from) => {
      const fields = ['Depends', 'Pre-Depends']
        .map((field) => [field, names.filter((_, to) => to !== from && edges[4 * from + to] === field).join(', ')])
        .filter(([, relations]) => relations)
      return { name, version: '1', architecture: 'all', files: { [name]: 'x' }, fields: Object.fromEntries(fields) }
    })
    const files = packages.map(debPackage)
    const { builds } = await scanPaths(files.map((file) => scratch.file('a.deb', file)))
    const installs = aptInstalls(packages, files)
    answers.add(installs)
    expect(!notInstallable(release(builds)).includes('rocm-a 1'), JSON.stringify(packages)).toBe(installs)
  }
  expect(answers.size).toBe(2)
})

function wheel(name, tag, ...fields) {
  const files = {
    [`${name}-1.dist-info/METADATA`]: ['Metadata-Version: 2.1', `Name: ${name}`, 'Version: 1', ...fields, ''].join(
      '\n',
    ),
    [`${name}-1.dist-info/WHEEL`]: `Wheel-Version: 1.0\nTag: ${tag}\n`,
  }
  return scratch.file(`${name}-1-${tag}.whl`, zip(files))
}
const scanned = async (...paths) => (await scanPaths(paths)).builds
const CP310 = 'cp310-cp310-linux_x86_64'
const CP312 = 'cp312-cp312-linux_x86_64'
const PURE = 'py3-none-any'

test('wheels that share no machine block, also through a pure one, in a whole release', async () => {
  const smi = wheel('amdsmi', CP310)
  const sdk = wheel('rocm', PURE, 'Requires-Dist: amdsmi')
  const builds = await scanned(wheel('torch', CP312, 'Requires-Dist: rocm'), sdk, smi)
  expect(messages(builds)).toEqual([
    `torch cannot be installed: it needs rocm, which needs amdsmi, which is only built for ${CP310}, while torch is for ${CP312}.`,
  ])
  expect(messages(release(builds, {}, { complete: false }))).toEqual([])
  const both = async (marker) =>
    messages(
      await scanned(
        wheel('rocm', PURE, 'Requires-Dist: hipblas', `Requires-Dist: amdsmi${marker}`),
        wheel('hipblas', CP312),
        smi,
      ),
    )
  expect(await both('')).toHaveLength(1)
  expect(await both('; sys_platform == "win32"')).toEqual([])
  const newer = wheel('amdsmi', PURE, 'Requires-Python: >=3.13')
  expect(messages(await scanned(wheel('hipblas', CP312, 'Requires-Dist: amdsmi'), newer))).toHaveLength(1)
})

test('an older wheel that alone fits is not passed over, and what needs it does not block', async () => {
  const paths = [wheel('torch', CP312, 'Requires-Dist: amdsmi'), wheel('amdsmi', CP312), wheel('amdsmi', CP310)]
  const inputs = await scanPaths(paths)
  const [torch, fitting, other] = inputs.builds
  const { builds, unreadable, passedOver } = onePerPackage({
    ...inputs,
    builds: [torch, fitting, { ...other, version: '2' }],
  })
  expect(passedOver).toEqual([])
  expect(unreadable).toMatchObject([{ name: 'amdsmi', cause: expect.stringContaining('another Python') }])
  expect(messages(builds)).toHaveLength(1)
  expect(messages(release(builds, {}, { unreadable }))).toEqual([])
})

test.skipIf(!existsSync('/usr/lib/python3/dist-packages/pip'))("tags agree with pip's", async () => {
  const tag = fc
    .tuple(
      fc.constantFrom(
        'cp39-cp39',
        'cp312-cp312',
        'cp313-cp313',
        'cp313-cp313t',
        'cp310-abi3',
        'py3-none',
        'py312-none',
      ),
      fc.constantFrom('manylinux2014_x86_64', 'linux_x86_64', 'musllinux_1_2_x86_64', 'linux_aarch64', 'win_amd64'),
    )
    .map((parts) => parts.join('-'))
  const pairs = fc.sample(fc.tuple(tag, fc.oneof(tag, tag, fc.constant(PURE))), seeded(60) as fc.Parameters<never>)
  const script = `
import json, sys
from pip._internal.utils.compatibility_tags import get_supported
systems = [['manylinux2014_x86_64', 'linux_x86_64'], ['musllinux_1_2_x86_64', 'linux_x86_64'], ['linux_aarch64'], ['win_amd64']]
machines = [set(map(str, get_supported(abi.rstrip('t'), system, 'cp', ['cp' + abi]))) for system in systems for abi in ['39', '310', '312', '313', '313t']]
# A pip before 24.1 knows no free-threaded Python, which takes no abi3 wheel.
machines = [{tag for tag in tags if 'abi3' not in tag} if any('cp313t' in tag for tag in tags) else tags for tags in machines]
print(json.dumps([any(a in tags and b in tags for tags in machines) for a, b in json.load(sys.stdin)]))`
  const { stdout } = spawnSync('/usr/bin/python3', ['-c', script], { input: JSON.stringify(pairs), encoding: 'utf8' })
  const installs = JSON.parse(stdout)
  expect(new Set(installs).size).toBe(2)
  for (const [at, [own, other]] of pairs.entries()) {
    const builds = await scanned(wheel('hipblas', own, 'Requires-Dist: amdsmi'), wheel('amdsmi', other))
    expect(messages(builds).length === 0, `${own} ${other}`).toBe(installs[at])
  }
})
