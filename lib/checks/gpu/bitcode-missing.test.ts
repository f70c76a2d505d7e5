import { expect, test } from 'vitest'
import { hipLibrary } from '@/test/fixtures/hip'
import { remedies } from '@/test/support/checks'
import { assessed, BOTH, judged } from '@/test/support/kernel-data'

const rand = (...targets) => ({ 'usr/lib/librocrand.so.1': hipLibrary({ soname: 'librocrand.so.1', targets }) })
const bitcode = (...versions) =>
  Object.fromEntries(versions.map((each) => [`usr/lib/amdgcn/bitcode/oclc_isa_version_${each}.bc`, 'BC']))

test('asks for bitcode for each shipped processor', async () => {
  const lacking = [rand(...BOTH), bitcode('906')]
  expect(await judged(lacking)).toEqual(['bitcode-missing blocker gfx1010'])
  expect(await judged(lacking, { complete: false })).toEqual(['unchecked bitcode'])
  expect(await judged(lacking, { policy: { exclude: { 'rocm-device-libs': ['gfx1010'] } } })).toEqual([])
  expect(await judged([rand(...BOTH), bitcode('906', '1010')])).toEqual([])
  expect(await judged([rand('gfx11-generic'), bitcode('11-generic')])).toEqual([])
  expect(await judged([rand(...BOTH)])).toEqual([])
})

test('says what to do', async () => {
  expect(
    remedies(
      (await assessed([rand(...BOTH), bitcode('906')])).findings.filter(({ check }) => check === 'bitcode-missing'),
    ),
  ).toEqual({ missing: 'Build part1 from the same LLVM as the rest of the release, and package every `.bc` file.' })
})
