import { describe, expect, test } from 'vitest'
import { kpacks, packedLibrary, remedies, tensileBlas } from '@/test/support/checks'
import { build, findings, library, release, tensile } from '@/test/support/facts'
import { judged, kpackHost, kpackOf, unread } from '@/test/support/kernel-data'

const bundled = (...groups) =>
  library('librocfft.so.0', {
    targets: [...new Set(groups.flat())],
    bundles: groups.map((targets) => ({ targets, count: 1 })),
  })

test('blocks when only some bundles hold a target', () => {
  expect(findings('target-partial', [bundled(['gfx900', 'gfx906'], ['gfx900'])])).toMatchObject([
    { severity: 'blocker', targets: ['gfx906'] },
  ])
  expect(findings('target-partial', [bundled(['gfx1200', 'gfx1201'], ['gfx12-generic'], [])])).toEqual([])
})

test('blocks when only some bundles hold a mode that was asked for', () => {
  expect(findings('target-partial', [bundled(['gfx90a:xnack+', 'gfx90a:xnack-'], ['gfx90a:xnack-'])])).toMatchObject([
    { targets: ['gfx90a:xnack+'] },
  ])
  expect(findings('target-partial', [bundled(['gfx90a'], ['gfx90a:xnack-'])])).toEqual([])
})

test('blocks on Tensile data without its code', () => {
  const targets = ['gfx900', 'gfx906']
  expect(findings('target-partial', [tensileBlas(targets, tensile(['gfx900'], targets))])).toMatchObject([
    { severity: 'blocker', targets: ['gfx906'] },
  ])
})

test("a target's own data package counts as missing only in a complete release", () => {
  const items = [
    library('librocblas.so.4', { targets: ['gfx900', 'gfx906'] }),
    build('rocblas-gfx900', [], { sideCode: [tensile(['gfx900'])] }),
  ]
  expect([true, false].map((complete) => findings('target-partial', release(items, {}, { complete })).length)).toEqual([
    1, 0,
  ])
})

test('blocks on missing Tensile data, but not in the layout with one data file', () => {
  const targets = ['gfx900', 'gfx1010']
  expect(findings('target-partial', [tensileBlas(targets, tensile(targets, ['gfx900']))])).toMatchObject([
    { severity: 'blocker', targets: ['gfx1010'] },
  ])
  expect(findings('target-partial', [tensileBlas(targets, tensile(targets, []))])).toEqual([])
})

describe('libraries that share a kpack', () => {
  const sharing = (...sideCode) => [
    packedLibrary('rocsparse'),
    packedLibrary('rocblas'),
    build('device', [], { sideCode: [kpacks('rocsparse', 'gfx900', 'gfx906'), ...sideCode] }),
  ]
  const narrow = sharing(kpacks('rocblas', 'gfx900'))
  const blocker = (...targets) => [{ component: 'rocblas', severity: 'blocker', targets }]

  test("are not held to each other's targets", () => {
    expect(findings('target-partial', narrow)).toEqual([])
  })

  test('block when one loses a target, or lacks a promised one', () => {
    const before = sharing(kpacks('rocblas', 'gfx900', 'gfx906'))
    expect(findings('target-lost', narrow, before)).toMatchObject(blocker('gfx906'))
    expect(findings('target-missing', release(narrow, { targets: ['gfx906'] }))).toMatchObject(blocker('gfx906'))
  })

  test('block when one has no entry at all', () => {
    expect(findings('target-partial', sharing())).toMatchObject(blocker('gfx900', 'gfx906'))
  })

  test('block when one has side files for a target and no entry, unless the policy excludes that', () => {
    const items = [...narrow, build('rocblas-data', [], { sideCode: [tensile(['gfx900', 'gfx906'])] })]
    expect(findings('target-partial', items)).toMatchObject(blocker('gfx906'))
    expect(findings('target-partial', release(items, { exclude: { rocblas: ['gfx906'] } }))).toEqual([])
  })
})

test('warns of a shared side file with fewer targets', () => {
  const side = tensile(['gfx908', 'gfx90a'])
  side.files.push({ path: 'rocblas/library/Transform.hsaco', kind: 'code', targets: ['gfx908'] })
  expect(findings('target-partial', [tensileBlas([], side)])).toMatchObject([
    { severity: 'warning', targets: ['gfx90a'] },
  ])
})

test('blocks a kpack that lacks a registered bundle', async () => {
  expect(await judged([kpackHost(), kpackOf('gfx906'), kpackOf('gfx1010', [0, 1])])).toEqual([
    'target-partial blocker gfx1010',
  ])
  expect(await judged([kpackHost(), kpackOf('gfx906', [0, 2])])).toEqual(['target-partial blocker gfx906'])
  expect(await judged([kpackHost(), kpackOf('gfx906'), kpackOf('gfx1010')])).toEqual([])
  expect(await judged([kpackHost(), kpackOf('gfx906'), kpackOf('gfx906:xnack-', [1])])).toEqual([])
})

test('does not block on numbers that relocatable device code can explain, or on facts without numbers', async () => {
  expect(await judged([kpackHost(), kpackOf('gfx906', [0])])).toEqual(['unchecked kpacks'])
  expect(await judged([kpackHost(), kpackOf('gfx906', [0, 1])])).toEqual([
    'target-partial warning gfx906',
    'unchecked kpacks',
  ])
  expect(await judged([kpackHost(), kpackOf('gfx906', [0, 2])], { alter: unread })).toEqual(['unchecked kpacks'])
})

test('says what to do', () => {
  expect(remedies(findings('target-partial', [bundled(['gfx900', 'gfx906'], ['gfx900'])]))).toEqual({
    partial: 'Build and package every part of librocfft.so.0 for gfx906.',
  })
})
