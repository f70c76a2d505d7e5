import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { build, code, library, release } from '@/test/support/facts'
import { emptyManifest } from '../facts'
import { CHECKS } from '../checks'
import { assess } from './assess'
import { Extent } from './extent'
import { judge } from './verdict'

const fft = (targets, more = {}) => library('librocfft.so.0', { targets, ...more })
const unreadable = [{ name: 'rocblas', file: 'rocblas.deb', cause: 'cut short' }]

test('a blocker outranks an unreadable package, which outranks ready; warnings change nothing', () => {
  const verdict = (facts) => judge(assess(facts, null)).verdict
  expect(verdict(release([fft([], { bytes: 2 ** 31 })]))).toBe('ready')
  expect(verdict(release([fft([])], {}, { unreadable }))).toBe('unknown')
  expect(verdict(release([]))).toBe('unknown')
  expect(verdict(release([build('librocfft0', [])]))).toBe('unknown')
  expect(verdict(release([fft([], { execStack: true })], {}, { unreadable }))).toBe('blocked')
})

test('every verdict says what was not checked', () => {
  const what = (baseline) =>
    assess(release([fft([])], {}, { complete: false }), baseline).notChecked.map((entry) => entry.what)
  expect(what(null)).toEqual(['type-layouts', 'drift'])
  expect(what(release([fft([]), library('librocrand.so.1')]))).toEqual(['type-layouts', 'absent'])
})

test('a finding is carried over only if the baseline had all of it', () => {
  const status = (before) =>
    assess(release([fft([], { runpath: ['a', 'b'] })]), release([fft([], { runpath: before })])).findings[0].status
  expect([['a', 'b', 'c'], ['a'], []].map(status)).toEqual(['carried', 'new', 'new'])
})

test('the policy overrides a severity, and a check that it turns off is listed as not checked', () => {
  const under = (severity) =>
    judge(assess(release([fft([], { execStack: true })], { severity: { 'exec-stack': severity } }), null))
  expect(under('warning')).toMatchObject({ verdict: 'ready', counts: { warnings: 1 } })
  expect(under('off')).toMatchObject({
    findings: [],
    notChecked: expect.arrayContaining([expect.objectContaining({ items: ['exec-stack'] })]),
  })
})

describe('a waiver among sonames', () => {
  const hip = (major, execStack = true) => library(`libamdhip64.so.${major}`, { execStack })
  const blas = (major, ...needed) => library(`librocblas.so.${major}`, { needed })
  const judged = (libraries, waivers = []) => judge(assess(release(libraries), null), waivers)
  const waived = (then, now, stored = (extent) => extent) => {
    const finding = judged(then).findings.find(({ severity }) => severity === 'blocker')
    const extent = stored(Extent.parse(finding))
    const waiver = { id: 1, findingId: finding.id, extent, reason: 'r', author: 'a', expiresAt: '2099' }
    return judged(now, [waiver]).verdict === 'ready'
  }

  test('that is made for a lone soname covers it, and neither its replacement nor one beside it', () => {
    expect(waived([hip(5)], [hip(5), hip(6, false)])).toBe(true)
    expect(waived([hip(5)], [hip(6)])).toBe(false)
    expect(waived([hip(5)], [hip(5), hip(6)])).toBe(false)
    expect(waived([hip(5)], [hip(5, false), hip(6)])).toBe(false)
  })

  test('that is made among siblings covers only those that were at fault', () => {
    expect(judged([hip(5), hip(6, false)]).findings).toMatchObject([{ items: ['libamdhip64.so.5'] }])
    expect(waived([hip(5), hip(6, false)], [hip(5), hip(6, false)])).toBe(true)
    expect(waived([hip(5), hip(6, false)], [hip(5)])).toBe(true)
    expect(waived([hip(5), hip(6)], [hip(6)])).toBe(true)
    expect(waived([hip(5), hip(6, false)], [hip(5), hip(6)])).toBe(false)
    expect(waived([hip(5), hip(6, false)], [hip(5, false), hip(6)])).toBe(false)
    expect(waived([hip(5), hip(6, false)], [hip(6)])).toBe(false)
  })

  test('takes no needed soname for the one at fault', () => {
    const needing = (...needed) => [hip(6, false), blas(4, ...needed)]
    expect(waived(needing('librocblas.so.0', 'libamdhip64.so.5'), needing('libamdhip64.so.5'))).toBe(true)
    expect(waived([blas(4, 'librocblas.so.0'), blas(5)], [blas(5, 'librocblas.so.0')])).toBe(false)
  })

  test('that names no library covers none', () => {
    expect(waived([hip(5)], [hip(5)], ({ library, ...rest }) => rest)).toBe(false)
  })

  test('does not pass what one soname had to the other', () => {
    const having = (five, six) => [
      library('libamdhip64.so.5', { runpath: five }),
      library('libamdhip64.so.6', { runpath: six }),
    ]
    const then = having(['a'], ['b'])
    expect([then, having(['a'], []), having([], ['b'])].map((now) => waived(then, now))).toEqual([true, true, true])
    expect(
      [having(['b'], ['a']), having([], ['a']), having(['a'], ['b']).slice(1)].map((now) => waived(then, now)),
    ).toEqual([false, false, true])
  })

  test("is not needed for a replacement's fault to count as carried over", () => {
    for (const upgraded of [[hip(5, false), hip(7)], [hip(7)]]) {
      const { findings } = assess(release(upgraded), release([hip(5, false), hip(6)]))
      expect(findings.find(({ check }) => check === 'exec-stack')?.status).toBe('carried')
    }
  })
})

test('a waiver does not cover what joins its finding later', () => {
  const losing = (...kept) => assess(release([fft(kept)]), release([fft(['gfx803', 'gfx900', 'gfx906'])]))
  const [finding] = losing('gfx900', 'gfx906').findings
  const waivers = [
    {
      id: 1,
      findingId: finding.id,
      extent: finding,
      reason: 'dropped',
      author: 'ci',
      expiresAt: '2099-01-01T00:00:00.000Z',
    },
  ]
  expect(judge(losing('gfx900', 'gfx906'), waivers)).toMatchObject({ verdict: 'ready', counts: { waived: 1 } })
  expect(judge(losing('gfx906'), waivers)).toMatchObject({ verdict: 'blocked', counts: { waived: 0 } })
})

test('a leftover package that another source now builds is left out', () => {
  const manifest = (releaseNumber, ...subpackages) => ({ ...emptyManifest(), releaseNumber, subpackages })
  const leftover = build('rocm-hip', [library('libamdhip64.so.5', { execStack: true })], {
    manifest: manifest(7, 'rocm-hip'),
  })
  const successor = build('rocm-clr', [library('libamdhip64.so.6')], { manifest: manifest(8, 'rocm-clr', 'rocm-hip') })
  expect(assess(release([leftover, successor]), null).findings).toEqual([])
})

describe('properties of comparison', () => {
  const names = fc.subarray(['a', 'b', 'c@V1', 'd@V2', '_ZN1x1yEv', '_ZN1x1yEi', '__hip_cuid_1'])
  const targets = fc.subarray([
    'gfx900',
    'gfx906:xnack-',
    'gfx90a:xnack+',
    'gfx90a:xnack-',
    'gfx1100',
    'gfx11-generic',
    'gfx1151',
  ])
  const kernels = fc.subarray(['k1', 'k2', 'k3'])
  const one = (soname) =>
    fc
      .tuple(names, targets, kernels)
      .map(([exports, ids, held]) => library(soname, { exports, targets: ids.map((id) => code(id, held)) }))
  const releases = fc.tuple(one('librocfft.so.0'), one('librocrand.so.1')).map((libraries) => release(libraries))
  const seeded = { seed: 7, numRuns: 150 }

  test('a release against itself has no drift', () => {
    const driftChecks = CHECKS.filter((check) => 'compare' in check).map(({ id }) => id)
    fc.assert(
      fc.property(releases, (facts) => {
        const { findings, drift } = assess(facts, facts)
        expect(findings.filter(({ check, status }) => driftChecks.includes(check) || status === 'new')).toEqual([])
        const counts = drift.flatMap(({ exports, targets: rows }) => [
          ...Object.values(exports),
          ...rows.flatMap((row) => [row.kernelsAdded, row.kernelsRemoved, +row.lost, +row.gained]),
        ])
        expect(counts.filter(Boolean)).toEqual([])
      }),
      seeded,
    )
  })

  test('what one direction adds, the other removes', () => {
    fc.assert(
      fc.property(releases, releases, (a, b) => {
        const added = assess(b, a).drift.map(({ exports, targets: rows }) => [
          exports.added,
          exports.noiseAdded,
          rows.map((row) => [row.target, row.kernelsAdded, row.gained]),
        ])
        const removed = assess(a, b).drift.map(({ exports, targets: rows }) => [
          exports.removed,
          exports.noiseRemoved,
          rows.map((row) => [row.target, row.kernelsRemoved, row.lost || row.narrowed.length > 0]),
        ])
        expect(added).toEqual(removed)
      }),
      seeded,
    )
  })
})
