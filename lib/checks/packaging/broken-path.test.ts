import { describe, expect, test } from 'vitest'
import { at, BLAS, partial, remedies, unchecked } from '@/test/support/checks'
import { findings, release } from '@/test/support/facts'
import { packed } from '@/test/support/installed'

const CMAKE = 'opt/rocm/lib/cmake/rocblas/rocblas-targets.cmake'
const PC = 'opt/rocm/lib/pkgconfig/rocblas.pc'
const naming = async (file, text) => [
  await packed('rocblas', { files: { [file]: `${text}\n`, 'opt/rocm/include/rocblas/rocblas.h': '' } }),
]

test.each([
  [
    CMAKE,
    'set_target_properties(a PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "/src/build/include;${_IMPORT_PREFIX}/include")',
    ['/src/build/include'],
  ],
  [
    CMAKE,
    'set_target_properties(a PROPERTIES IMPORTED_LOCATION_RELEASE "${_IMPORT_PREFIX}/lib/librocblas.a")',
    ['opt/rocm/lib/librocblas.a'],
  ],
  [CMAKE, 'set_target_properties(a PROPERTIES INTERFACE_LINK_LIBRARIES "/usr/lib/libnuma.so;hip::host")', []],
  [
    CMAKE,
    'if(WIN32)\nset_target_properties(a PROPERTIES IMPORTED_LOCATION "${_IMPORT_PREFIX}/bin/rocblas.dll")\nendif()',
    [],
  ],
  [PC, 'prefix=/tmp/stage\nCflags: -I${prefix}/include', ['/tmp/stage/include']],
  [PC, 'prefix=${pcfiledir}/../..\nCflags: -I${prefix}/include', []],
  ['opt/rocm/bin/tool', '#!/home/ci/venv/bin/python3', ['/home/ci/venv/bin/python3']],
  ['opt/rocm/bin/tool', '#!/usr/bin/env python3', []],
  ['opt/rocm/share/doc/examples/bin/tool', '#!/home/ci/venv/bin/python3', []],
])('%s with %j', async (file, text, paths) => {
  expect(findings('broken-path', await naming(file, text)).flatMap(({ items }) => items)).toEqual(paths)
})

test('is not checked for a file that a package which was not ingested may hold', async () => {
  const facts = partial(
    await naming(CMAKE, 'set_target_properties(a PROPERTIES IMPORTED_LOCATION "${_IMPORT_PREFIX}/lib/librocblas.a")'),
  )
  expect([findings('broken-path', facts), unchecked(facts, 'paths')]).toEqual([[], [CMAKE]])
})

describe('a Spack store', () => {
  const naming = (path) => ({
    'rocprim-abc/lib/cmake/rocprim/rocprim-targets.cmake': `set_target_properties(a PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${path}")\n`,
    'rocprim-abc/include/rocprim.hpp': '',
  })

  test('may be padded with placeholders, which are not those of conda', async () => {
    const store = 'home/spack/__spack_path_placeholder__/linux'
    const broken = async (folder) => {
      const files = Object.entries(naming(`/${store}/${folder}`)).map(([path, text]) => [`${store}/${path}`, text])
      const binaries = [at(`${store}/rocblas-abc/lib`, BLAS, { runpath: [`/${store}/rocblas-abc/lib`] })]
      const builds = [await packed('store', { format: 'tarball', binaries, files: Object.fromEntries(files) })]
      return ['broken-path', 'bad-runpath'].flatMap((check) => findings(check, builds))
    }
    expect(await broken('rocprim-abc/include')).toEqual([])
    expect(await broken('../../../../tmp/stage/include')).toHaveLength(1)
  })

  test('holds a tarball of headers where it holds those with libraries', async () => {
    const binaries = [at('rocblas-abc/lib', BLAS, { runpath: ['/home/me/store/rocblas-abc/lib'] })]
    const broken = async (path) =>
      findings('broken-path', [
        await packed('rocblas', { format: 'tarball', binaries }),
        await packed('rocprim', { format: 'tarball', files: naming(path) }),
      ])
    expect(await broken('/home/me/store/rocprim-abc/include')).toEqual([])
    expect(await broken('/home/me/stage/rocprim-abc/include')).toHaveLength(1)
  })
})

test.each([
  ['/opt/python/cp312-cp312/bin/python', 1],
  ['/opt/rh/rh-python38/root/usr/bin/python', 0],
])('for a script that starts %s', async (interpreter, count) => {
  const build = await packed('rocminfo', { files: { 'opt/rocm/bin/tool': `#!${interpreter}\n` } })
  expect(findings('broken-path', [build])).toHaveLength(count)
})

test('gives the remedy that fits each cause', async () => {
  const broken = async (file, text) => findings('broken-path', await naming(file, text))
  expect(
    remedies(
      await broken(CMAKE, 'set_target_properties(a PROPERTIES IMPORTED_LOCATION "${_IMPORT_PREFIX}/lib/librocblas.a")'),
      await broken(PC, 'Cflags: -I/tmp/stage/include'),
      await broken('opt/rocm/bin/tool', '#!/home/ci/venv/bin/python3'),
    ),
  ).toEqual({
    absent: 'Ship opt/rocm/lib/librocblas.a, or correct rocblas-targets.cmake.',
    'build-path': "Keep the build's folders out of rocblas.pc: use `$<BUILD_INTERFACE:…>`, and stage with `DESTDIR`.",
    'build-interpreter': "Start tool with `#!/usr/bin/env` and the interpreter's name.",
  })
})

test.each([
  ['an absent path under a condition', CMAKE, 'if(OPTION)\nset_and_check(X "/opt/rocm/bin/hipcc")\nendif()', true],
  ['a present one', CMAKE, 'if(OPTION)\nset_and_check(X "/opt/rocm/include")\nendif()', false],
  ['a variable of another file', CMAKE, 'set_and_check(X "${hip_BIN_DIR}/hipcc")', true],
  ['a variable that pkg-config is given', PC, 'Cflags: -I${sdk}/include', true],
  [
    'targets and flags',
    CMAKE,
    'set_target_properties(a PROPERTIES INTERFACE_LINK_LIBRARIES "hip::host;-ldl;${CMAKE_DL_LIBS}")',
    false,
  ],
  ['too much text to read', CMAKE, '#'.repeat(2 ** 20), true],
])('whether a file with %s is listed as not checked', async (_, file, text, isListed) => {
  const builds = await naming(file, text)
  expect([findings('broken-path', builds), unchecked(release(builds), 'paths')]).toEqual([[], isListed ? [file] : []])
})

test("a folder below /usr that the project's own export names must be there", async () => {
  const found = async (folder) => {
    const targets = `set_target_properties(oam PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${folder}")`
    const files = { 'usr/lib/cmake/rocm_smi/rocm_smiTargets.cmake': targets }
    return findings('broken-path', [await packed('librocm-smi-dev', { files })]).map(({ severity }) => severity)
  }
  expect(await found('${_IMPORT_PREFIX}/{OAM_NAME}/include')).toEqual(['warning'])
  expect([await found('${_IMPORT_PREFIX}/include'), await found('/usr/include/libdrm')]).toEqual([[], []])
})
