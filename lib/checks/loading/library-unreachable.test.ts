import { expect, test } from 'vitest'
import { at, BLAS, inOpt, partial, remedies, unchecked } from '@/test/support/checks'
import { findings, library, program, release } from '@/test/support/facts'
import { packed } from '@/test/support/installed'

const stack = async (solver, more = {}) => [
  await packed('rocblas', { binaries: [inOpt(BLAS)], ...more }),
  await packed('rocsolver', { binaries: [inOpt('librocsolver.so.0', { needed: [BLAS], ...solver })] }),
]
const unreachable = (builds) => findings('library-unreachable', builds)

test('names the chain and where the library lies', async () => {
  expect(unreachable(await stack({}))).toMatchObject([
    {
      severity: 'blocker',
      items: [BLAS],
      details: expect.arrayContaining([`librocsolver.so.0 → ${BLAS}`, `rocblas has it as opt/rocm/lib/${BLAS}`]),
    },
  ])
  expect(unreachable(await stack({ runpath: ['$ORIGIN'] }))).toEqual([])
})

test('is not checked where an unseen package or a script may configure the folder', async () => {
  const scripted = await stack({}, { postinst: 'echo $(prefix)/lib > /etc/ld.so.conf.d/rocm.conf' })
  expect([unreachable(scripted), unchecked(release(scripted), 'search-path')]).toEqual([[], [BLAS]])
  expect(unreachable(release(await stack({}), {}, { complete: false }))).toEqual([])
  expect(unchecked(partial(await stack({})), 'search-path')).toEqual([BLAS])
})

test('judges a library as its program loads it', async () => {
  const withTool = async (isRunpathInherited) => {
    const options = { needed: ['librocsolver.so.0'], runpath: ['$ORIGIN/../lib'], isRunpathInherited }
    return [...(await stack({})), await packed('tool', { binaries: [program('opt/rocm/bin/tool', options)] })]
  }
  expect(unreachable(await withTool(true))).toEqual([])
  expect(unreachable(await withTool(false))).toMatchObject([{ library: 'librocsolver.so.0' }])
})

test('fires for a needed path into the build tree, and no other check does', async () => {
  const builds = await stack({ needed: [`/build/rocblas/${BLAS}`], runpath: ['$ORIGIN'] })
  expect(unreachable(builds)).toMatchObject([{ items: [`/build/rocblas/${BLAS}`] }])
  expect(findings('dependency-unresolved', builds)).toEqual([])
})

test("leaves a plug-in's library to the host that has loaded it", async () => {
  const plugIn = library('libplug.so', { path: 'opt/rocm/lib/plug-ins/libplug.so', needed: [BLAS] })
  const host = await packed('rocblas', { binaries: [inOpt(BLAS), plugIn] })
  expect(unreachable([host])).toEqual([])
  const apart = [await packed('rocblas', { binaries: [inOpt(BLAS)] }), await packed('plug', { binaries: [plugIn] })]
  expect(unreachable(apart)).toHaveLength(1)
})

test('leaves a tarball without run paths to LD_LIBRARY_PATH', async () => {
  const tarball = async (runpath) => [
    await packed('sdk', {
      format: 'tarball',
      binaries: [library(BLAS, { path: `lib/${BLAS}` }), program('bin/tool', { needed: [BLAS], runpath })],
    }),
  ]
  expect(unreachable(await tarball([]))).toEqual([])
  expect(unreachable(await tarball(['$ORIGIN']))).toHaveLength(1)
})

test('a run path may lead through a folder that a script makes', async () => {
  const postinst = 'ln -s /opt/rocm-6.4.1/lib/llvm /opt/rocm-6.4.1/llvm\n'

  const binaries = [
    at('opt/rocm-6.4.1/lib/llvm/lib', BLAS),
    program('opt/rocm-6.4.1/bin/tool', { needed: [BLAS], runpath: ['$ORIGIN/../llvm/lib'] }),
  ]
  const lost = async (postinst) => findings('library-unreachable', [await packed('tool', { binaries, postinst })])
  expect(await lost(postinst)).toEqual([])
  expect(await lost(undefined)).toHaveLength(1)
})

test.each([
  ['tarball', 'bin/tool', BLAS, '$ORIGIN/../lib64', 1],
  ['tarball', 'bin/tool', BLAS, '$ORIGIN/../lib', 0],
  ['tarball', 'tool', BLAS, '$ORIGIN/../lib64', 0],
  ['wheel', 'pkg/tool', 'libdrm-1a2b3c4d.so.2', '$ORIGIN/../pkg.libs', 1],
  ['wheel', 'pkg/tool', 'libdrm-1a2b3c4d.so.2', '$ORIGIN/../lib', 0],
])('in a %s whose %s seeks %s in %s', async (format, path, soname, element, count) => {
  const binaries = [at('lib', soname), program(path, { needed: [soname], runpath: [element] })]
  expect(findings('library-unreachable', [await packed('sdk', { format, binaries })])).toHaveLength(count)
})

test.each([
  ['$ORIGIN/../lib64', 1],
  ['$ORIGIN/../lib', 0],
  ['/build/_h_env_placehold_placehold/lib', 0],
])('for a conda program with the run path %s', async (element, count) => {
  const builds = [
    await packed('rocblas', { format: 'conda', binaries: [at('lib', BLAS)] }),
    await packed('tool', { format: 'conda', binaries: [program('bin/tool', { needed: [BLAS], runpath: [element] })] }),
  ]
  expect(findings('library-unreachable', builds)).toHaveLength(count)
})

test('gives the remedy that fits each cause', async () => {
  expect(
    remedies(unreachable(await stack({})), unreachable(await stack({ needed: [`/build/rocblas/${BLAS}`] }))),
  ).toEqual({
    'not-searched': 'Add the folder of librocblas.so.4 to the RUNPATH of librocsolver.so.0, relative to `$ORIGIN`.',
    'needed-by-path': 'Give librocblas.so.4 a soname, and link librocsolver.so.0 again.',
  })
})

test.each([
  ['usr/lib', [], 1],
  ['usr/lib', ['/usr/lib'], 0],
  ['usr/local/lib', [], 0],
])('with -z nodefaultlib, for a library in %s and the run path %j', async (folder, runpath, count) => {
  const tool = program('usr/bin/tool', { needed: [BLAS], runpath, skipsDefaultFolders: true })
  const builds = [await packed('rocblas', { binaries: [at(folder, BLAS), tool] })]
  expect(findings('library-unreachable', builds)).toHaveLength(count)
})

test('lists the binaries whose libraries the CPU or dlopen decides', async () => {
  const binaries = [
    at('usr/lib/glibc-hwcaps/x86-64-v3', BLAS),
    program('usr/bin/by-platform', { runpath: ['$ORIGIN/${PLATFORM}'] }),
    program('usr/bin/opener', { imports: ['dlopen@GLIBC_2.34'] }),
    program('usr/bin/plain', { imports: ['puts'] }),
  ]
  const facts = release([await packed('rocblas', { binaries })])
  expect(unchecked(facts, 'search-path')).toEqual(['by-platform', BLAS, 'opener'])
})
