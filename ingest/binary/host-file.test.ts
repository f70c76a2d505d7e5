import { expect, test } from 'vitest'
import { integers } from '@/test/fixtures/archives'
import { patched } from '@/test/fixtures/bundles'
import { hipLibrary, program } from '@/test/fixtures/hip'
import { withKpackReference } from '@/test/fixtures/kpack'
import { toolOutput } from '@/test/fixtures/tool-output'
import { readHostFile } from './host-file'
import { Reader } from '../bytes/reader'
import { withWorkspace } from './workspace'

const read = (bytes: Buffer, path = 'lib/liba.so.1') =>
  withWorkspace((workspace) => readHostFile(path, Reader.ofBuffer(bytes), workspace))

async function readLibrary(bytes: Buffer) {
  const found = await read(bytes)
  if (found?.binary.kind !== 'library') throw new Error('Not read as a library')
  return found.binary
}

const soname = 'liba.so.1'
const simple = hipLibrary({ soname, exports: ['run'] })

const withoutSections = (bytes: Buffer) => patched(bytes, 0x28, integers([8, 0]))
const compiled = (flag: string) =>
  toolOutput(
    { 'a.c': 'int puts(const char *); int stop; int run(void) { return puts("run"); }', map: 'A_1 { *; };' },
    [['gcc', '-shared', '-fPIC', '-s', '-Wl,--version-script=map', flag, 'a.c', '-o', 'out']],
    ['library', flag],
  )

test.each([
  ['x86_64-linux-gnu', 'x86_64'],
  ['i686-linux-gnu', 'i386'],
  ['aarch64-linux-gnu', 'aarch64'],
  ['powerpc64le-linux-gnu', 'ppc64le'],
  ['s390x-linux-gnu', 's390x'],
  ['powerpc-linux-gnu', 'ppc'],
])('reads the symbols and their versions for %s', async (triple, architecture) => {
  const provider = hipLibrary({ soname: 'libb.so.2', exports: ['give'], versionScript: 'B_2 { give; };', triple })
  const library = await readLibrary(
    hipLibrary({
      soname,
      triple,
      exports: ['run', 'old_run'],
      imports: ['give'],
      hostSource: 'int table[5]; __attribute__((weak)) int spare; asm(".symver old_run, run@A_1");',
      versionScript: 'A_1 {}; A_2 { global: run; table; spare; local: old_run; } A_1;',
      needed: [provider],
    }),
  )
  expect(library).toMatchObject({ soname, architecture, needed: ['libb.so.2'], execStack: false, runpath: [] })
  expect(library.exports.items()).toMatchObject([
    { name: 'run', version: 'A_1', isDefault: false, type: 'function' },
    { name: 'run', version: 'A_2', isDefault: true, binding: 'global' },
    { name: 'spare', binding: 'weak' },
    { name: 'table', type: 'object', size: 20 },
  ])
  expect(library.imports.items()).toEqual([{ name: 'give', version: 'B_2', weak: false, from: 'libb.so.2' }])
})

test('keeps empty elements of RUNPATH, and takes RPATH in its absence', async () => {
  expect((await readLibrary(hipLibrary({ soname, runpath: '$ORIGIN::/opt' }))).runpath).toEqual(['$ORIGIN', '', '/opt'])
  const old = hipLibrary({ soname, runpath: '/opt', linkFlags: ['--disable-new-dtags'] })
  expect((await readLibrary(old)).runpath).toEqual(['/opt'])
})

test('finds an executable stack where it is asked for, and on x86 where nothing is said', async () => {
  const silent = { soname, linkFlags: ['-z', 'nognustack'] }
  expect((await readLibrary(hipLibrary({ soname, execStack: true }))).execStack).toBe(true)
  expect((await readLibrary(hipLibrary(silent))).execStack).toBe(true)
  expect((await readLibrary(hipLibrary({ ...silent, triple: 'aarch64-linux-gnu' }))).execStack).toBe(false)
})

test('groups bundles by their targets', async () => {
  const moreBundles = [
    { targets: ['gfx1030'], kernels: ['second'], compress: true },
    { targets: ['gfx1030', 'gfx900'], kernels: ['third'] },
  ]
  const { bundles, targets } = await readLibrary(hipLibrary({ soname, targets: ['gfx900', 'gfx1030'], moreBundles }))
  expect(bundles).toEqual([
    { targets: ['gfx1030'], count: 1 },
    { targets: ['gfx900', 'gfx1030'], count: 2 },
  ])
  expect(targets.map(({ target, kernels }) => `${target} ${kernels.count}`)).toEqual(['gfx900 2', 'gfx1030 3'])
})

test('reads where the GPU code was moved to', async () => {
  const moved = withKpackReference(simple, 'lib/liba.so.1', ['../.kpack/a.kpack'])
  expect((await readLibrary(moved)).kpack).toEqual({ kernelName: 'lib/liba.so.1', searchPaths: ['../.kpack/a.kpack'] })
})

test.each(['gnu', 'sysv'])('finds the symbols without section headers, by a %s hash table', async (style) => {
  const whole = compiled(`-Wl,--hash-style=${style}`)
  const symbols = ({ exports, imports, symbolVersions }) => [exports.items(), imports.items(), symbolVersions]
  const stripped = await readLibrary(withoutSections(whole))
  expect(stripped.exports.names()).toEqual(['run', 'stop'])
  expect(symbols(stripped)).toEqual(symbols(await readLibrary(whole)))
  expect(stripped.knows).toMatchObject({ exports: true, gpuCode: false })
})

test('says that the GPU code of a program without section headers was not read', async () => {
  const found = await read(withoutSections(program({ needed: [simple], imports: ['run'] })), 'bin/tool')
  expect(found?.unread).toEqual(['Any GPU code in bin/tool was not read: no section header leads to it.'])
  expect(found?.binary.imports.names()).toEqual(['run'])
})

test('reads -z nodefaultlib', async () => {
  const libraries = await Promise.all([compiled('-Wl,-z,nodefaultlib'), simple].map(readLibrary))
  expect(libraries.map(({ skipsDefaultFolders }) => skipsDefaultFolders)).toEqual([true, false])
})

test('tells libraries from programs and debug files', async () => {
  const nameless = hipLibrary({ soname: null })
  const debug = toolOutput({ simple }, [['llvm-objcopy-22', '--only-keep-debug', 'simple', 'out']])
  expect(await read(program({ needed: [simple], imports: ['run'] }))).toMatchObject({
    binary: { kind: 'program', needed: [soname] },
  })
  expect(await read(nameless, 'plugin.so')).toMatchObject({ binary: { kind: 'library', soname: null } })
  expect(await read(nameless, 'plugin.bin')).toBeNull()
  expect(await read(debug)).toBeNull()
})
