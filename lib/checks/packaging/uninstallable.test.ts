import { Readable } from 'node:stream'
import { expect, test } from 'vitest'
import { parsePackages } from '@/ingest/sources/apt/parse'
import { findings, library, release } from '@/test/support/facts'
import { deepRelease, notInstallable, pulled, related } from '@/test/support/related'
import { combined, movesBetween } from '../../release/moves'
import { outsideVersion } from '../../release/solving/indexes'
import { installabilityOf } from '../../release/solving/installability'
import { stackOf } from '../../release/stack'
import { assess } from '../../verdict/assess'
import { judgeChange } from '../../verdict/change'

const messages = (facts) => findings('uninstallable', facts).map(({ message }) => message)
const partial = (builds) => release(builds, {}, { complete: false })
const notChecked = (builds) => assess(release(builds), null).notChecked.map(({ kind }) => kind)
const hipblas = (...depends) => related('hipblas', { depends })

test('names the shortest chain, and the finding that it follows from', () => {
  const found = findings('uninstallable', [
    hipblas('rocsparse', 'rocsolver'),
    related('rocsparse', { depends: ['rocsolver'] }),
    related('rocsolver', { depends: ['rocblas (>= 4.4)'] }),
    related('rocblas 4.3'),
  ])
  expect(found.map((each) => each.package)).toEqual(['rocsolver', 'hipblas', 'rocsparse'])
  expect(found[1]).toMatchObject({
    message:
      'hipblas cannot be installed: it needs rocsolver, which needs rocblas (>= 4.4); the release has rocblas 4.3.',
    items: ['rocblas'],
    causes: [found[0].id],
  })
})

test('an absent package is a fault only if it is ROCm, in a complete release that no other repository adds to', () => {
  expect(messages([hipblas('rocblas')])).toEqual([expect.stringContaining('rocblas, which nothing in the release')])
  expect(messages([hipblas('zlib (>= 9)', 'rocblas | openblas')])).toEqual([])
  expect(messages(partial([hipblas('rocblas')]))).toEqual([])
  expect(messages(release([hipblas('rocblas')], { provided: ['rocblas'] }))).toEqual([])
  expect(messages(release([hipblas('rocblas')], {}, { narrowedBy: ['some'] }))).toEqual([])
  expect(messages(partial([hipblas('rocblas (>= 2)'), related('rocblas 1')]))).toHaveLength(1)
})

test('a conflict blocks only where no choice avoids it', () => {
  const others = [related('rocblas 2', { breaks: ['hipblas (<< 2)'] }), related('rocfft')]
  expect(messages([hipblas('rocblas | rocfft'), ...others])).toEqual([])
  expect(messages([hipblas('rocblas'), ...others])).toEqual([
    'hipblas cannot be installed: it needs rocblas, which breaks hipblas (<< 2).',
  ])
})

test('a fault is new only if the baseline lacks it, whichever is found first and whatever ails a sibling', () => {
  const hip = (major, ...depends) => related(`libamdhip64-${major}`, { depends })
  const states = (after, before) =>
    findings('uninstallable', after, before)
      .map((each) => `${each.package} ${each.status}`)
      .sort()
  const twice = [hip(5, 'comgr (>= 2)', 'rocblas (>= 2)'), related('rocblas 1')]
  const [one, both] = [2, 1].map((version) => [...twice, related(`comgr ${version}`)])
  expect([states(one, both), states(both, one)]).toEqual([['libamdhip64-5 carried'], ['libamdhip64-5 new']])

  const siblings = (version) => [hip(5, 'comgr (<< 2)'), hip(6, 'comgr (<< 3)'), related(`comgr ${version}`)]
  expect(states(siblings(3), siblings(2))).toEqual(['libamdhip64-5 carried', 'libamdhip64-6 new'])
})

test('each architecture is solved by itself, and a package for all needs only one', () => {
  const builds = [
    related('rocblas 2'),
    related('rocblas 1', { architecture: 'aarch64' }),
    ...['x86_64', 'aarch64', 'all'].map((architecture) =>
      related('hipblas', { architecture, depends: ['rocblas (>= 2)'] }),
    ),
  ]
  expect(findings('uninstallable', builds).map(({ architecture }) => architecture)).toEqual(['aarch64'])
})

test('an RPM can need a file', () => {
  const user = related('hipblas', { format: 'rpm', depends: ['/opt/rocm/bin/hipcc', '/bin/sh'] })
  expect(messages([user])).toHaveLength(1)
  expect(messages([user, related('hipcc', { format: 'rpm', files: ['opt/rocm/bin/hipcc'] })])).toEqual([])
})

test("an RPM cannot get a path of the administrator's or the builder's from a distro", () => {
  const user = (path) => related('hipblas', { format: 'rpm', depends: [path] })
  const isRefused = (path) => messages([user(path)]).length > 0
  const local = [
    '/usr/local/bin/python3',
    '/usr/local/lib/libz.so.1',
    '/home/a/venv/bin/python',
    '/build/x',
    '/opt/venv/bin/python',
    '/opt/rocm/lib/liba.so.1',
  ]
  expect(local.filter(isRefused)).toEqual(local)
  const owned = [
    '/usr/local/bin',
    '/usr/local/share/man/man1',
    '/home',
    '/root/bin',
    '/opt/rocm/lib',
    '/opt/rh/a/bin/gcc',
    '/usr/src/kernels/x',
    '/lib/modules/6/build',
  ]
  expect(owned.filter(isRefused)).toEqual([])
  const holder = related('python', { format: 'rpm', files: ['usr/local/bin/python3', 'usr/local/lib/x/y'] })
  expect(messages([user(local[0]), holder])).toEqual([])
  expect(messages([user('/usr/local/lib/x'), holder])).toEqual([])
  expect(messages(partial([user(local[0])]))).toEqual([])
  expect(messages(release([user(local[0])], { provided: [local[0]] }))).toEqual([])
})

test('a missing library that cannot load either is one finding', () => {
  const binaries = [library('libhipblas.so.2', { needed: ['librocblas.so.4'] })]
  const builds = [related('libhipblas2', { binaries, depends: ['librocblas4'] })]
  expect([findings('dependency-unresolved', builds).length, messages(builds)]).toEqual([1, []])
})

test('an application answers only for ROCm', () => {
  const app = (...depends) => [related('blender', { depends }), related('rocblas'), related('blender-data')]
  expect(messages(app('blender-data (>= 2)', 'rocblas'))).toEqual([])
  expect(messages(app('blender-data (>= 2)', 'rocblas (>= 2)'))).toEqual([expect.stringContaining('rocblas (>= 2)')])
})

async function withIndex(depends, stanzas, isPart = false) {
  const index = [`hipblas\nVersion: 1\nDepends: ${depends}`, ...stanzas]
    .map((each, at) => `Package: ${each}\nArchitecture: amd64\nFilename: ${at}\nSHA256: ${'a'.repeat(64)}\n`)
    .join('\n')
  const parse = (wants) => parsePackages(Readable.from(Buffer.from(index)), wants)
  return pulled(parse, { format: 'deb', isPart }, await parse((name) => name === 'hipblas'))
}
const LIBC = 'libc6\nVersion: 2.41-1'
const ZLIB = 'zlib\nVersion: 1'

test.each([
  ['a distro lacks it', 'zlib', [LIBC], false, 1],
  ['a repository beside a distro lacks it', 'zlib', [], false, 0],
  ['a repository has another version', 'zlib (>= 2)', [ZLIB], false, 1],
  ['a suite that is not automatic has another version', 'zlib (>= 2)', [ZLIB], true, 0],
  ['the selection leaves it out', 'rocblas-data', ['rocblas-data\nVersion: 1'], false, 0],
])('with an index, where %s', async (_, depends, stanzas, isPart, count) => {
  expect(messages(await withIndex(depends, stanzas, isPart))).toHaveLength(count)
})

test("an upload's new dependency is held to the distro's version, and the C library's version is known", async () => {
  const perl = 'perl\nVersion: 5\nMulti-Arch: allowed\nProvides: json (= 4)'
  const facts = await withIndex('libc6', [LIBC, ZLIB, perl, 'json\nVersion: 1'])
  const isRefused = (each) => messages({ ...facts, builds: [hipblas(each)] }).length > 0
  expect(['zlib (>= 1)', 'perl:any (>= 5)', 'json (>= 4)'].filter(isRefused)).toEqual([])
  const unmet = [
    'libllvm99',
    'libc6 (>= 2.42)',
    'zlib (>= 2)',
    'zlib:amd64 (>= 2)',
    'zlib:any',
    'zlib:i386',
    'perl:any (>= 6)',
  ]
  expect(unmet.filter(isRefused)).toEqual(unmet)
  expect([outsideVersion(facts, 'glibc'), outsideVersion(facts, 'libgcc')]).toEqual(['2.41-1', null])
})

test('a source migrates with those of its packages that only the index lists', async () => {
  const data = (name, source, version) => `${name}\nSource: ${source}\nVersion: ${version}`
  const suite = async (version, needed) => {
    const stanzas = [LIBC, data('hipblas-data', 'hipblas', version), data('zlib', 'zlib', version)]
    const facts = await withIndex(`${needed} (= ${version})`, stanzas)
    return stackOf({ ...facts, builds: [{ ...facts.builds[0], id: `hipblas ${version}`, version }] })
  }
  const migrated = async (needed) => {
    const into = await suite('1', needed)
    const from = await suite('2', needed)
    const change = combined(movesBetween(from, into))
    const { assessment } = await judgeChange(
      { release: into, baseline: null },
      change,
      async (stack) => stack.facts.builds,
    )
    return assessment.findings.filter(({ check }) => check === 'uninstallable').length
  }
  expect([await migrated('hipblas-data'), await migrated('zlib')]).toEqual([0, 1])
})

test('a package must go with the essential ones, though nothing depends on them', async () => {
  const facts = await withIndex('libc6', [LIBC, 'tar\nVersion: 1\nEssential: yes\nDepends: zlib', ZLIB])
  const breaking = (relation) => messages({ ...facts, builds: [related('hipblas', { breaks: [relation] })] }).length
  expect(['tar', 'zlib (<< 2)', 'tar (<< 1)'].map(breaking)).toEqual([1, 1, 0])
})

test.each([
  ['cp310-cp310', '< "3.11"', 'blocker', ''],
  ['cp312-cp312', '< "3.11"', undefined, undefined],
  ['cp311-abi3', '< "3.11"', undefined, undefined],
  ['py3-none', '< "3.11"', 'warning', ' with Python 3.10'],
  ['py3-none', '>= "3.12"', 'blocker', ' with Python 3.12, 3.13 and 3.14'],
])('a %s wheel that fails where python_version %s', (tag, marker, severity, where) => {
  const user = related('hipblas', { format: 'wheel', depends: [`rocblas>=2; python_version ${marker}`] })
  const wheel = { fileName: '', infoFolders: [], format: { version: '1.0', tags: [`${tag}-any`] }, record: null }
  const tagged = { ...user, installation: { ...user.installation, metadata: { ...user.installation.metadata, wheel } } }
  const [found] = findings('uninstallable', [tagged, related('rocblas', { format: 'wheel' })])
  expect([found?.severity, found && /installed(.*?):/.exec(found.message)[1]]).toEqual([severity, where])
})

test('what cannot be solved or read is not checked', () => {
  const numbers = (length) => Array.from({ length }, (_, at) => at)
  // Thirteen pigeons cannot sit in twelve holes, and no short proof says so.
  const seats = numbers(13).flatMap((pigeon) =>
    numbers(12).map((hole) =>
      related(`rocm-${pigeon}-${hole}x`, { provides: [`rocm-p${pigeon}`, `h${hole}`], conflicts: [`h${hole}`] }),
    ),
  )
  const hard = [hipblas(...numbers(13).map((pigeon) => `rocm-p${pigeon}`)), ...seats]
  expect([messages(hard), notChecked(hard)]).toEqual([[], expect.arrayContaining(['too-many-choices'])])
  expect(notChecked([hipblas('rocblas (>= )')])).toContain('unread-relations')
  const { relations, ...versions } = hipblas().versions
  const old = [{ ...hipblas('rocblas'), versions }]
  expect([messages(old), notChecked(old)]).toEqual([[], expect.arrayContaining(['old-scan'])])
})

test('1,000 packages are within the limits of the solver', () => {
  expect(notInstallable(release(deepRelease(1_000)))).toEqual([])
})

test('an upload solves again only what needs it', () => {
  const before = stackOf(release([hipblas('rocblas'), related('rocfft')]))
  const answer = installabilityOf(before, before.builds[0])
  const after = stackOf(release([before.facts.builds[0], related('rocfft 2')]), before)
  expect(installabilityOf(after, after.builds[0])).toBe(answer)
})

test("a wheel's own extra that cannot be installed is a warning", () => {
  const wheel = (name, ...depends) => related(name, { format: 'wheel', depends })
  const sdk = (pin) => [wheel('rocm 7', `rocm-sdk-devel==${pin}; extra == "devel"`), wheel('rocm-sdk-devel 7')]
  expect(findings('uninstallable', sdk('6'))).toMatchObject([
    {
      severity: 'warning',
      message: expect.stringMatching(/^rocm\[devel\] cannot be installed: it needs rocm-sdk-devel==6/),
    },
  ])
  expect(messages(sdk('7'))).toEqual([])
})

test("an application answers for its pin on a build for ROCm, and no distro has an RPM's unexpanded macro", () => {
  const wheel = (title, ...depends) => related(title, { format: 'wheel', depends })
  const others = [wheel('rocm-sdk-core'), wheel('pytorch-triton-rocm 3+gitb', 'rocm-sdk-core')]
  const pinning = (version) => messages([wheel('torch', 'rocm-sdk-core', `pytorch-triton-rocm==${version}`), ...others])
  expect([pinning('3+gita').length, pinning('3+gitb').length]).toEqual([1, 0])
  expect(messages([related('hipblas', { format: 'rpm', depends: ['zlib%{_isa}'] })])).toHaveLength(1)
})
