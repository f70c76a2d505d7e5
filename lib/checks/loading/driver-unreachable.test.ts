import { describe, expect, test } from 'vitest'
import { at, inOpt, partial, remedies, unchecked } from '@/test/support/checks'
import { findings, release } from '@/test/support/facts'
import { packed } from '@/test/support/installed'

const DRIVER = 'libamdocl64.so.2'
const opencl = async (named, files = {}) => [
  await packed('rocm-opencl', {
    binaries: [inOpt(DRIVER)],
    files: { 'etc/OpenCL/vendors/amdocl64.icd': `${named}\n`, ...files },
  }),
]
const lost = (builds) => findings('driver-unreachable', builds)

test('fires for a bare name outside the search path, and for a wrong path', async () => {
  expect(lost(await opencl(DRIVER))).toMatchObject([{ items: [DRIVER] }])
  expect(lost(await opencl(`/opt/rocm/opencl/${DRIVER}`))).toHaveLength(1)
  expect(lost(await opencl(`/opt/rocm/lib/${DRIVER}`))).toEqual([])
  expect(lost(await opencl(DRIVER, { 'etc/ld.so.conf.d/rocm.conf': '/opt/rocm/lib\n' }))).toEqual([])
})

test('is not checked in a partial release', async () => {
  expect(lost(release(await opencl(DRIVER), {}, { complete: false }))).toEqual([])
  expect(unchecked(partial(await opencl(DRIVER)), 'search-path')).toEqual([DRIVER])
})

describe('in other layouts', () => {
  const DRIVER = 'libamdocl64.so'
  const files = { 'etc/OpenCL/vendors/amdocl64.icd': `${DRIVER}\n` }
  const driver = at('opt/rocm/lib', DRIVER)

  test.each([
    [['$ORIGIN'], 0],
    [[], 1],
  ])("with the release's own OpenCL loader, whose run path is %j", async (runpath, count) => {
    const binaries = [driver, at('opt/rocm/lib', 'libOpenCL.so.1', { runpath })]
    expect(findings('driver-unreachable', [await packed('rocm-opencl', { files, binaries })])).toHaveLength(count)
  })

  test('fires for a tarball only if it lacks the driver, and no other repository gives it', async () => {
    const lost = async (binaries, policy = {}) =>
      findings('driver-unreachable', release([await packed('sdk', { format: 'tarball', files, binaries })], policy))
    expect(await lost([])).toHaveLength(1)
    expect(await lost([driver])).toEqual([])
    expect(await lost([], { provided: [DRIVER] })).toEqual([])
  })
})

test('gives the remedy that fits each cause', async () => {
  expect(remedies(lost(await opencl(DRIVER)), lost(await opencl('libamdocl32.so')))).toEqual({
    misplaced: 'Write the full path of libamdocl64.so.2 into amdocl64.icd.',
    absent: 'Ship libamdocl32.so, or drop amdocl64.icd.',
  })
})
