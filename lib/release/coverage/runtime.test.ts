import { describe, expect, it } from 'vitest'
import { supportIn } from '@/lib/views/support'
import { unchecked } from '@/test/support/checks'
import { findings, library, release } from '@/test/support/facts'
import { blas, bytes, gets, hip, HIP5, HIP6, patched, plain, rand, rocr, ROCR } from '@/test/support/runtimes'
import { stackOf } from '../stack'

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

it('keeps partial coverage partial under an alias', () => {
  const policy = { aliases: { gfx1152: 'gfx1030' } }
  expect(gets([blas({}, ['gfx900'])], 'gfx1152', policy).state).toBe('partial')
  expect(gets([...patched, blas()], 'gfx1152', policy).state).toBe('alias')
})

it('gives an aliased GPU the refusal that its model gets', () => {
  const items = [...patched, rand(['gfx1201'])]
  expect(gets(items, 'gfx1152', { aliases: { gfx1152: 'gfx1201' } })).toMatchObject({
    state: gets(items, 'gfx1201').state,
    runtime: { rule: 'unknown-gpu' },
  })
})

it('names a library that cannot load once in the summary', () => {
  const broken = library('librccl.so.1', { targets: ['gfx900'], needed: [HIP5] })
  const { summary } = supportIn(stackOf(release([...plain, rand(['gfx1100'], HIP6), broken])), 'gfx1100')
  expect(summary.match(/[^.]*librccl[^ ]* [^.]*/g)).toEqual([' librccl.so.1 cannot load'])
  expect(summary).not.toContain('lacking')
})

it('does not call the chain of a library that cannot load native', () => {
  const { answer, libraries } = supportIn(stackOf(release([...plain, rand(['gfx1030'], HIP5)])), 'gfx1030')
  expect(answer).toBe('partly')
  expect(libraries).toMatchObject([{ state: 'cannot-load', own: 'native' }])
})

it('says that a library cannot load without its runtime only where the release is complete', () => {
  const chain = (complete: boolean, policy = {}) =>
    supportIn(stackOf({ ...release([rand(['gfx1030'])], policy), complete }), 'gfx1030').libraries
  expect(chain(true)).toMatchObject([
    { state: 'cannot-load', own: 'native', note: expect.stringContaining(`${HIP5}, which the release does not hold`) },
  ])
  expect(chain(false)).toMatchObject([{ state: 'native' }])
  expect(chain(true, { provided: [HIP5] })).toMatchObject([{ state: 'native' }])
})

it('a HIP without a version reads no generic code if its bytes name no generic target', () => {
  const on = (soname: string, targets: string[]) => [
    hip(soname, bytes([], targets), ''),
    rocr(bytes([])),
    rand(['gfx11-generic'], soname),
  ]
  expect(gets(on(HIP6, ['gfx1100']), 'gfx1100').state).toBe('unsupported')
  expect(findings('code-object-unsupported', on(HIP5, ['gfx1100']))[0]?.message).toContain('at 5.7 or older')
  expect(gets(on(HIP6, ['gfx1100', 'gfx11-generic']), 'gfx1100').state).toBe('generic')
})
