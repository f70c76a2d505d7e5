import { describe, expect, it } from 'vitest'
import { FACT_VERSIONS, type Build, type Library, type RuntimeMark } from '@/lib/facts'
import type { Policy } from '@/lib/policy'
import { assess } from '@/lib/verdict/assess'
import { supportIn } from '@/lib/views/support'
import { unchecked } from '@/test/support/checks'
import { build, findings, library, program, release, tensile } from '@/test/support/facts'
import { stackOf } from '../stack'
import { ownCoverage } from './coverage'

const HIP5 = 'libamdhip64.so.5'
const HIP6 = 'libamdhip64.so.6'
const ROCR = 'libhsa-runtime64.so.1'
const RAND = 'librocrand.so.1'
const GPUS = 'gfx900 gfx902 gfx906 gfx90a gfx1010 gfx1012 gfx1030 gfx1031 gfx1032 gfx1100 gfx1103 gfx1152'.split(' ')

const bytes = (marks: RuntimeMark[], targets = GPUS) => ({ runtime: { targets, marks } })
const scannedFor = (facts: object) => ('runtime' in facts ? {} : { versions: { ...FACT_VERSIONS, 'gpu-code': 3 } })
const hip = (soname: string, more = {}, version = '5.7.1-1', name = `hip${soname.at(-1)}`) =>
  build(name, [library(soname, { needed: [ROCR], ...more })], { version, ...scannedFor(more) })
const rocr = (more = {}, version = '6.1.2-3', name = 'rocr-runtime') =>
  build(name, [library(ROCR, more)], { version, ...scannedFor(more) })
const rand = (targets: string[], on = HIP5) => library(RAND, { targets, needed: [on] })
const blas = (more = {}, withData?: string[]) =>
  build('rocblas', [library('librocblas.so.0', { targets: ['gfx1030'], needed: [HIP5], ...more })], {
    sideCode: [tensile(['gfx1030'], withData)],
  })

const patched = [hip(HIP5, bytes(['fallback'])), rocr(bytes(['fallback']))]
const plain = [hip(HIP6, bytes([]), '6.4.3-1'), rocr(bytes(['fallback']))]

function gets(items: (Build | Library)[], target: string, policy: Partial<Policy> = {}) {
  const stack = stackOf(release(items, policy))
  return ownCoverage(
    stack,
    stack.members.find(({ name }) => /^libroc/.test(name))!,
    target,
  )
}

describe('a fallback', () => {
  it("runs a near relative's code, and exact code wins", () => {
    expect(gets([...patched, rand(['gfx1030'])], 'gfx1031')).toMatchObject({
      state: 'fallback',
      runtime: { library: HIP5, rule: 'fallback', basis: 'bytes' },
    })
    expect(gets([...patched, rand(['gfx1030', 'gfx1031'])], 'gfx1031').state).toBe('native')
    expect(gets([...patched, rand(['gfx1100'])], 'gfx1103').state).toBe('missing')
  })

  it('needs the mode to match', () => {
    const items = [...patched, rand(['gfx900:xnack-'])]
    expect(['gfx902:xnack-', 'gfx902:xnack+'].map((gpu) => gets(items, gpu).state)).toEqual(['fallback', 'missing'])
  })

  it('takes the loader and ROCr', () => {
    expect(gets([patched[0]!, rocr(bytes([])), rand(['gfx1030'])], 'gfx1031')).toMatchObject({
      state: 'missing',
      runtime: { library: ROCR },
    })
    const comgr = library('libamd_comgr.so.3', bytes(['fallback']))
    expect(gets([...plain, comgr, rand(['gfx1030'], HIP6)], 'gfx1031').state).toBe('fallback')
  })

  it('is that of the HIP which the binary loads', () => {
    const on = (soname: string) => gets([...patched, plain[0]!, rand(['gfx1030'], soname)], 'gfx1031').state
    expect([on(HIP5), on(HIP6)]).toEqual(['fallback', 'missing'])
  })

  it("takes a Tensile library's own patch too", () => {
    expect(gets([...patched, blas(bytes([], []))], 'gfx1031').state).toBe('missing')
    expect(gets([...patched, blas(bytes(['fallback'], []))], 'gfx1031').state).toBe('fallback')
    expect(gets([...patched, blas(bytes(['fallback'], []), ['gfx900'])], 'gfx1031').state).toBe('partial')
  })

  it('closes a gap in some bundles', () => {
    const bundles = [['gfx1030', 'gfx1031'], ['gfx1030']].map((targets) => ({ targets, count: 1 }))
    const uneven = (on: string) => ({ ...rand(['gfx1030', 'gfx1031'], on), bundles })
    expect(findings('target-partial', [...patched, uneven(HIP5)])).toEqual([])
    expect(findings('target-partial', [...plain, uneven(HIP6)])).toHaveLength(1)
  })

  it('comes from the table where the bytes do not show it', () => {
    const on = (version: string, more = {}) =>
      gets(
        [hip(HIP5, more, version, 'libamdhip64-5'), rocr({}, '6.1.2-3', 'libhsa-runtime64-1'), rand(['gfx1030'])],
        'gfx1031',
      )
    expect(on('5.7.1-6')).toMatchObject({ state: 'fallback', runtime: { basis: 'table' } })
    expect(on('5.7.1-6', bytes([]))).toMatchObject({ state: 'fallback', runtime: { basis: 'table' } })
    expect(on('5.2.3-8')).toMatchObject({ state: 'missing', runtime: { basis: 'table' } })
  })

  it('is unknown where neither tells, and absent without a runtime', () => {
    const items = [hip(HIP5), rocr(), rand(['gfx1030'])]
    expect(gets(items, 'gfx1031')).toMatchObject({ state: 'unknown', runtime: { basis: 'unknown' } })
    expect(unchecked(release(items), 'runtime-support')).toEqual([HIP5, ROCR])
    expect(findings('target-missing', release(items, { targets: ['gfx1031'] }))).toEqual([])
    expect(gets([rand(['gfx1030'])], 'gfx1031')).toEqual({ state: 'missing', via: null, note: null })
  })
})

describe('a runtime that refuses', () => {
  it('does not run code for a GPU that it does not know', () => {
    const items = [...patched, rand(['gfx1030', 'gfx1201'])]
    expect(gets(items, 'gfx1201')).toMatchObject({ state: 'unsupported', runtime: { rule: 'unknown-gpu' } })
    const severities = (targets: string[]) =>
      findings('runtime-lacks-gpu', release(items, { targets })).map(({ severity }) => severity)
    expect([severities([]), severities(['gfx1201'])]).toEqual([['warning'], ['blocker']])
    expect(findings('runtime-lacks-gpu', [...patched, rand(['gfx1030'])])).toEqual([])
  })

  it('has its own members of a generic target', () => {
    const on = (gpu: string) => gets([...plain, rand(['gfx11-generic'], HIP6)], gpu).state
    expect(['gfx1103', 'gfx1152', 'gfx1154'].map(on)).toEqual(['generic', 'unsupported', 'unsupported'])
  })

  it('passes over generic code before 6.4', () => {
    expect(gets([...patched, rand(['gfx10-3-generic'])], 'gfx1031').state).toBe('unsupported')
    expect(gets([...patched, rand(['gfx10-3-generic', 'gfx1030'])], 'gfx1031').state).toBe('fallback')
  })

  it.each([
    ['bytes', [hip(HIP5, bytes(['single-isa'])), rocr(bytes([], [...GPUS, 'gfx10-3-generic']))]],
    ['table', [hip(HIP5), rocr({}, '6.4.3-1')]],
  ])('finds no GPU as HIP 5 on ROCr 6.4, by its %s', (basis, runtime) => {
    const items = [...runtime, rand(['gfx1030'])]
    expect(gets(items, 'gfx1030')).toMatchObject({ state: 'unsupported', runtime: { rule: 'no-gpu', basis } })
    expect(findings('runtime-lacks-gpu', items)).toMatchObject([{ severity: 'blocker', kind: 'no-gpu', library: HIP5 }])
    expect(supportIn(stackOf(release(items)), 'gfx1030').answer).toBe('no')
  })
})

it('keeps partial coverage partial under an alias', () => {
  const policy = { aliases: { gfx1152: 'gfx1030' } }
  expect(gets([blas({}, ['gfx900'])], 'gfx1152', policy).state).toBe('partial')
  expect(gets([...patched, blas()], 'gfx1152', policy).state).toBe('alias')
})

it('does not call the chain of a library that cannot load native', () => {
  const { answer, libraries } = supportIn(stackOf(release([...plain, rand(['gfx1030'], HIP5)])), 'gfx1030')
  expect(answer).toBe('partly')
  expect(libraries).toMatchObject([{ state: 'cannot-load', own: 'native' }])
})

describe('drift', () => {
  const app = (on: string) => build('blender', [program('usr/bin/blender', { targets: ['gfx1030'], needed: [on] })])
  const faults = (after: (Build | Library)[], before: (Build | Library)[]) =>
    assess(release(after), release(before)).findings.filter(({ severity }) => severity !== 'info')

  it('makes a lost fallback one blocker on the runtime', () => {
    const [before, after] = [
      [...patched, rand(['gfx1030']), app(HIP5)],
      [...plain, rand(['gfx1030'], HIP6), app(HIP6)],
    ] as const
    expect(faults([...after], [...before])).toMatchObject([
      {
        id: 'runtime-dropped-gpu:hip:x86_64:libamdhip64',
        severity: 'blocker',
        targets: ['gfx1031', 'gfx1032'],
        fields: { binaries: [RAND, 'blender'] },
        applications: ['blender'],
      },
    ])
    const { targets } = assess(release([...after]), release([...before])).drift.find(({ key }) => key.endsWith(RAND))!
    expect(targets?.flatMap(({ target, lost }) => (lost ? target : []))).toEqual(['gfx1031', 'gfx1032'])
  })

  it('only warns where generic code takes the place of the fallback', () => {
    expect(faults([...plain, rand(['gfx10-3-generic'], HIP6)], [...patched, rand(['gfx1030'])])).toMatchObject([
      { severity: 'warning', kind: 'unused' },
    ])
  })

  it('counts as gained only a GPU that had no code and now runs it', () => {
    const { drift } = assess(
      release([...plain, rand(['gfx1030', 'gfx1031', 'gfx1100', 'gfx1201'], HIP6)]),
      release([...patched, rand(['gfx1030'])]),
    )
    const { targets } = drift.find(({ key }) => key.endsWith(RAND))!
    expect(targets?.flatMap(({ target, gained }) => (gained ? target : []))).toEqual(['gfx1100'])
  })

  it('blocks a runtime that forgets a GPU', () => {
    const forgetful = rocr(bytes(['fallback'], ['gfx1030']))
    const found = faults([patched[0]!, forgetful, rand(['gfx90a'])], [...patched, rand(['gfx90a'])])
    expect(found[0]).toMatchObject({ severity: 'blocker', kind: 'unknown-gpu', library: ROCR, targets: ['gfx90a'] })
  })

  it('lets a target go that the fallback covers', () => {
    const before = [...patched, rand(['gfx1030', 'gfx1031', 'gfx1100'])]
    expect(faults([...patched, rand(['gfx1030', 'gfx1100'])], before)).toMatchObject([
      { severity: 'warning', kind: 'fallback' },
    ])
    expect(faults([...patched, rand(['gfx1030'])], before)).toMatchObject([
      { severity: 'blocker', targets: ['gfx1100'] },
    ])
  })

  it('calls the loss of a mode narrowed, and names it', () => {
    const { findings: found, drift } = assess(release([rand(['gfx90a:xnack-'])]), release([rand(['gfx90a'])]))
    expect(found.find(({ kind }) => kind === 'narrowed')?.message).toContain('gfx90a:xnack+')
    expect(drift[0]?.targets).toMatchObject([{ lost: false, narrowed: ['gfx90a:xnack+'] }])
  })
})
