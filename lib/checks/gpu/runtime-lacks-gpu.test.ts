import { describe, expect, it } from 'vitest'
import { supportIn } from '@/lib/views/support'
import { findings, release } from '@/test/support/facts'
import { bytes, gets, GPUS, hip, HIP5, HIP6, patched, plain, rand, rocr } from '@/test/support/runtimes'
import { stackOf } from '../../release/stack'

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
    const known = bytes([], [...GPUS, 'gfx1154'])
    const later = (version: string) =>
      ['gfx1152', 'gfx1154'].map(
        (gpu) => gets([hip(HIP6, known, version), rocr(known), rand(['gfx11-generic'], HIP6)], gpu).state,
      )
    expect(['7.1.1-1', '7.2.4-1', '7.9.0-1'].map(later)).toEqual([
      ['unknown', 'unsupported'],
      ['generic', 'unsupported'],
      ['generic', 'unknown'],
    ])
  })

  it('passes over generic code before 6.4', () => {
    expect(gets([...patched, rand(['gfx10-3-generic'])], 'gfx1031').state).toBe('unsupported')
    expect(gets([...patched, rand(['gfx10-3-generic', 'gfx1030'])], 'gfx1031').state).toBe('fallback')
  })

  it.each([
    ['bytes', [hip(HIP5, bytes(['single-isa'])), rocr(bytes([], [...GPUS, 'gfx10-3-generic', 'gfx12-generic']))]],
    ['table', [hip(HIP5), rocr({}, '6.4.3-1')]],
  ])('finds no GPU as HIP 5 on ROCr 6.4, by its %s', (basis, runtime) => {
    const items = [...runtime, rand(['gfx1030'])]
    expect(gets(items, 'gfx1030')).toMatchObject({ state: 'unsupported', runtime: { rule: 'no-gpu', basis } })
    expect(findings('runtime-lacks-gpu', items)).toMatchObject([{ severity: 'blocker', kind: 'no-gpu', library: HIP5 }])
    expect(supportIn(stackOf(release(items)), 'gfx1030').answer).toBe('no')
    expect(gets([...runtime, rand(['gfx90a'])], 'gfx90a').state).toBe('native')
  })

  it('finds the GPUs as HIP 6.3 on its own ROCr, which names generic targets and reports none', () => {
    const on = (version: string) => [
      hip(HIP6, bytes(['single-isa']), '6.3.3'),
      rocr(bytes([], [...GPUS, 'gfx10-3-generic']), version),
    ]
    expect(['6.3.3', '6.4.0'].map((version) => findings('runtime-lacks-gpu', on(version)).length)).toEqual([0, 1])
  })
})
