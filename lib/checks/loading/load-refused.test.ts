import { spawnSync } from 'node:child_process'
import { chmodSync } from 'node:fs'
import { afterAll, expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { emptyManifest } from '@/lib/facts'
import { debPackage } from '@/test/fixtures/deb'
import { scratchSpace } from '@/test/fixtures/files'
import { gcc, misaligned } from '@/test/fixtures/linked'
import { at, BLAS } from '@/test/support/checks'
import { build, findings, library, program, release } from '@/test/support/facts'
import { packed } from '@/test/support/installed'
import { related } from '@/test/support/related'

const scratch = scratchSpace()
afterAll(scratch.remove)

const RAND = 'librocrand.so.1'
const demands = (more = {}) => ({
  demands: {
    flaws: [],
    pageBytes: 65_536,
    keepsAlignment: true,
    versions: [],
    interpreter: null,
    forbidsDlopen: false,
    staticTls: null,
    hasTextRelocations: false,
    statedCpuLevel: 1,
    ...more,
  },
})
const outcomes = (...binaries) =>
  findings('load-refused', [build('rocblas', binaries)]).map(({ severity, kind }) => `${severity} ${kind}`)

test.runIf(process.arch === 'x64')('a misaligned segment blocks, and stops what needs the library', async () => {
  const rand = gcc({ 'a.c': 'int run;' }, '-shared', '-fPIC', `-Wl,-soname,${RAND}`)
  const user = gcc({ [RAND]: rand }, '-shared', '-Wl,-soname,libhiprand.so.1')
  const scanned = async (elf) =>
    (await scanPaths([scratch.folder({ [`lib/${RAND}`]: elf, 'lib/libhiprand.so.1': user })])).builds
  expect(findings('load-refused', await scanned(misaligned(rand, 0)))).toEqual([])
  const builds = await scanned(misaligned(rand))
  const found = findings('load-refused', builds)
  expect(found).toMatchObject([{ library: RAND, severity: 'blocker', kind: 'misaligned' }])
  expect(findings('dependency-unresolved', builds)).toMatchObject([
    {
      message: `libhiprand.so.1 cannot load: it needs ${RAND}, which has a segment whose file offset does not match its address.`,
      causes: [found[0]!.id],
    },
  ])
})

test('pages of 4 KiB are enough for x86-64, and not for every arm64 kernel', () => {
  const small = demands({ pageBytes: 4096 })
  expect(outcomes(library(BLAS, small))).toEqual([])
  expect(outcomes(library(BLAS, { ...small, architecture: 'aarch64' }))).toEqual(['warning misaligned'])
  expect(outcomes(library(BLAS, { ...demands(), architecture: 'aarch64' }))).toEqual([])
})

test('a missing version blocks although no symbol is missing, unless it is weak', () => {
  const user = (weak, imports = []) =>
    library(BLAS, { needed: [RAND], imports, ...demands({ versions: [{ from: RAND, name: 'V2', weak }] }) })
  const rand = (...symbolVersions) => library(RAND, { symbolVersions, ...demands() })
  expect(outcomes(user(false), rand('V1'))).toEqual(['blocker missing-version'])
  expect(outcomes(user(true), rand('V1'))).toEqual([])
  expect(outcomes(user(false), rand('V1', 'V2'))).toEqual([])
  expect(outcomes(user(false), rand())).toEqual(['warning unversioned'])
  expect(outcomes(user(false, [{ name: 'run', version: 'V2', from: RAND }]), rand('V1'))).toEqual([])
})

test('what only dlopen refuses blocks a plug-in, and not a library that is linked to or preloaded', () => {
  const large = demands({ staticTls: { bytes: 4096, alignment: 8 } })
  const plugIn = (name, more) => at('usr/lib/rocblas', name, more)
  expect(outcomes(plugIn('libplug.so', large))).toEqual(['blocker static-tls'])
  expect(outcomes(plugIn('libplug.so', demands({ forbidsDlopen: true })))).toEqual(['blocker no-dlopen'])
  expect(outcomes(plugIn('libclang_rt.tsan.so', large))).toEqual(['warning static-tls'])
  expect(outcomes(library(BLAS, large), program('usr/bin/tool', { needed: [BLAS] }))).toEqual(['warning static-tls'])
})

test("a program needs its loader, and another system's plug-in is only a warning", () => {
  const tool = (interpreter) => program('usr/bin/tool', demands({ interpreter }))
  expect(outcomes(tool('/build/sysroot/ld-linux-x86-64.so.2'))).toEqual(['blocker interpreter'])
  expect(outcomes(tool('/lib64/ld-linux-x86-64.so.2'))).toEqual([])
  expect(outcomes(at('usr/lib/freebsd', 'libjni.so', demands({ flaws: ['os-abi'] })))).toEqual(['warning bad-header'])
})

test('a linker script stops a search by run path, and hides nothing that ldconfig has cached', async () => {
  const found = async (runpath, folder) => {
    const binaries = [program('usr/bin/tool', { needed: ['libunwind.so.9'], runpath }), library('libunwind.so.9')]
    const files = { [`${folder}/libunwind.so.9`]: 'INPUT(libother.so.1)\n', 'etc/ld.so.conf.d/x.conf': '/opt/x\n' }
    return findings('load-refused', [await packed('rocm-tool', { binaries, files })])
  }
  expect(await found(['/opt/x'], 'opt/x')).toMatchObject([
    { message: 'tool needs libunwind.so.9, and finds opt/x/libunwind.so.9, which is no shared library.' },
  ])
  expect(await found([], 'opt/x')).toEqual([])
})

test('binding to a library with no table of versions blocks where an old glibc is met, and is unknown where it may be', () => {
  const imports = [{ name: 'run', version: 'V2', from: RAND }]
  const versions = [{ from: RAND, name: 'V2', weak: false }]
  const user = library(BLAS, { needed: [RAND], imports, ...demands({ versions }) })
  const bare = library(RAND, { exports: ['run'], ...demands() })
  const asking = (glibc, more = {}) =>
    findings('load-refused', [
      build('rocblas', [user, bare], {
        manifest: { ...emptyManifest(), dependencies: [`libc6 (>= ${glibc})`] },
        ...more,
      }),
    ])
  expect(asking('2.34')).toMatchObject([{ kind: 'unversioned-binding', severity: 'warning' }])
  expect(asking('2.34', { version: '6.4-83~22.04' })).toMatchObject([{ kind: 'unversioned', severity: 'blocker' }])
  expect(asking('2.34', { format: 'tarball' })).toMatchObject([{ kind: 'unversioned', severity: 'blocker' }])
  expect(asking('2.41')).toMatchObject([{ kind: 'unversioned', severity: 'warning' }])
  const beside = (other, more = {}) =>
    findings('load-refused', release([build('rocblas', [user, bare]), ...other], more))
  const newer = library(
    'librocfft.so.0',
    demands({ versions: [{ from: 'libm.so.6', name: 'GLIBC_2.41', weak: false }] }),
  )
  expect(beside([build('rocfft', [newer])])).toMatchObject([{ severity: 'warning' }])
  expect(beside([], { system: { glibc: '2.41' } })).toMatchObject([{ severity: 'warning' }])
  expect(beside([], { system: { glibc: '2.40' } })).toMatchObject([{ kind: 'unversioned-binding' }])
  expect(beside([], { system: { glibc: '2.36' } })).toMatchObject([{ severity: 'blocker' }])
})

test("GLIBC_PRIVATE is a warning, since only the system's glibc can tell", () => {
  const versions = [{ from: 'libc.so.6', name: 'GLIBC_PRIVATE', weak: false }]
  expect(outcomes(library(BLAS, { needed: ['libc.so.6'], ...demands({ versions }) }))).toEqual([
    'warning private-version',
  ])
})

test.each([
  ['/lib/ld-musl-x86_64.so.1', ['warning interpreter']],
  ['/lib64/ld-linux-x86-64.so.2', []],
  ['/nix/store/abc-glibc/lib/ld-linux-x86-64.so.2', ['blocker interpreter']],
  ['/opt/glibc/lib/ld-linux-x86-64.so.2', ['warning interpreter']],
])('a deb whose program asks for %s gives %j', (interpreter, expected) => {
  expect(outcomes(program('usr/bin/rocminfo', demands({ interpreter })))).toEqual(expected)
})

/** Whether the machine's loader starts a program that needs a library. */
function starts(sound: Buffer, elf: Buffer): boolean {
  const tool = gcc({ 'a.c': 'int main() {}', [RAND]: sound }, '-Wl,-rpath,$ORIGIN')
  const path = `${scratch.folder({ tool, [RAND]: elf })}/tool`
  chmodSync(path, 0o755)
  return spawnSync(path).status === 0
}
const inDeb = (elf) =>
  scanPaths([
    scratch.file('a.deb', debPackage({ name: 'librocrand1', version: '1', files: { [`usr/lib/${RAND}`]: elf } })),
  ])
const randWith = (...flags) => gcc({ 'a.c': 'int run[5000] = {1};' }, '-shared', `-Wl,-soname,${RAND}`, ...flags)

test.runIf(process.arch === 'x64')(
  'a library that is cut short blocks if it cannot load, and else is unreadable',
  async () => {
    const rand = randWith()
    const ends = [0, 10, 100, ...Array.from({ length: rand.length / 2048 }, (_, at) => 2048 * (at + 1))]
    for (const elf of ends.map((end) => rand.subarray(0, end))) {
      const found = await inDeb(elf).then(({ builds }) => findings('load-refused', builds), String)
      const blocked = [expect.objectContaining({ kind: 'cut-short', severity: 'blocker' })]
      expect(found, `${elf.length}`).toEqual(starts(rand, elf) ? expect.stringContaining('cut short') : blocked)
    }
    expect(findings('load-refused', (await inDeb(rand)).builds)).toEqual([])
  },
)

test.runIf(process.arch === 'x64').each([
  ['filter', false],
  ['auxiliary', true],
])('without the library of --%s, it is %s that it loads', async (flag, loads) => {
  const rand = randWith(`-Wl,--${flag}=libhsakmt.so.1`)
  expect(starts(rand, rand)).toBe(loads)
  expect(findings('dependency-unresolved', (await inDeb(rand)).builds)).toHaveLength(loads ? 0 : 1)
})

test("a package's binaries are refused if none is for its architecture", () => {
  const kinds = (architecture, ...binaries) =>
    findings('load-refused', [related('rocblas', { architecture, binaries })]).map(({ kind }) => kind)
  expect(kinds('aarch64', library(BLAS))).toEqual(['other-machine'])
  expect(kinds('all', library(BLAS))).toEqual([])
  expect(kinds('aarch64', library(BLAS), library('libhost.so.1', { architecture: 'aarch64' }))).toEqual([])
  expect(kinds('x86_64', library(BLAS, { architecture: 'i386' }))).toEqual([])
})

test.each([
  ['usr/lib/x86_64-linux-gnu', true],
  ['opt/rocm-6.4.1/lib', true],
  ['opt/rocm/lib/llvm/lib', true],
  ['lib/firmware/amdgpu', false],
  ['opt/rocm/libexec/rocgdb/testdata', false],
  ['opt/rocm/lib/llvm/lib/clang/19/lib/linux', false],
  ['usr/x86_64-linux-gnu/lib', false],
])("another architecture's binary in %s", (folder, isRefused) => {
  const binaries = [library(BLAS, { path: `${folder}/${BLAS}` })]
  expect(findings('load-refused', [related('rocblas', { architecture: 'aarch64', binaries })])).toHaveLength(+isRefused)
})
