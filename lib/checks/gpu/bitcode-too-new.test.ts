import { expect, test } from 'vitest'
import { unchecked } from '@/test/support/checks'
import { findings, library, release } from '@/test/support/facts'
import { packed } from '@/test/support/installed'

/** How the output of each version's llvm-as begins. */
const BITCODE = {
  14: Buffer.from('4243c0de3514000005000000620c30244a59be668dfbb4af0b51804c01000000', 'hex'),
  22: Buffer.from('4243c0de3514000005000000620c30244a59bea66dfbb5cf0b51804c01000000', 'hex'),
}
const deviceLibs = (folder, writer, more = {}) =>
  packed('rocm-device-libs', { files: { [`${folder}/amdgcn/bitcode/ocml.bc`]: BITCODE[writer], ...more } })
const found = async (...builds) => findings('bitcode-too-new', await Promise.all(builds))

test('holds bitcode to the LLVM in whose folder it lies, which also reads older bitcode', async () => {
  expect(await found(deviceLibs('usr/lib/llvm-14/lib/clang/14', 22))).toMatchObject([
    { severity: 'blocker', fields: { writer: 22, reader: 14 } },
  ])
  expect(await found(deviceLibs('usr/lib/llvm-14/lib/clang/14', 14))).toEqual([])
  expect(await found(deviceLibs('usr/lib/llvm-22/lib/clang/22', 14))).toEqual([])
})

test('holds it to the clang that is installed with it', async () => {
  const hipcc = (clang) => packed('hipcc', { fields: { Depends: `${clang}, rocm-device-libs` } })
  expect(await found(deviceLibs('usr/lib', 22), hipcc('clang-15'))).toHaveLength(1)
  expect(await found(deviceLibs('usr/lib', 22), hipcc('clang-15 | clang-22'))).toEqual([])
})

test('holds it to the clang of its prefix, and says so where there is none', async () => {
  const clang = (major) => ({ [`opt/rocm-7.0.0/lib/llvm/bin/clang-${major}`]: 'program' })
  expect(await found(deviceLibs('opt/rocm-7.0.0', 22, clang(20)))).toHaveLength(1)
  expect(await found(deviceLibs('opt/rocm-7.0.0', 22, clang(22)))).toEqual([])
  expect(unchecked(release([await deviceLibs('opt/rocm-7.0.0', 22)]), 'bitcode')).toEqual(['rocm-device-libs'])
})

test('holds it to the LLVM of a comgr that depends on it', async () => {
  const comgr = (llvm) =>
    packed('rocm-comgr', {
      binaries: [library('libamd_comgr.so.3', { needed: [llvm] })],
      fields: { Depends: 'rocm-device-libs' },
    })
  expect(await found(deviceLibs('usr/lib', 22), comgr('libLLVM.so.19.1'))).toHaveLength(1)
  expect(await found(deviceLibs('usr/lib', 22), comgr('libLLVM.so.22.1'))).toEqual([])
})
