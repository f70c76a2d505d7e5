import { describe, expect, it } from 'vitest'
import type { Build, Library } from '@/lib/facts'
import { assess } from '@/lib/verdict/assess'
import { judge } from '@/lib/verdict/verdict'
import { build, program, release } from '@/test/support/facts'
import { bytes, hip, HIP5, HIP6, patched, plain, rand, RAND, rocr, ROCR } from '@/test/support/runtimes'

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
    const after = release([...plain, rand(['gfx10-3-generic'], HIP6)])
    expect(judge(assess(after, release([...patched, rand(['gfx1030'])]))).verdict).toBe('ready')
  })

  it('is unknown where the bytes stop showing a fallback that the table gives', () => {
    const debian = (ofHip: object, ofRocr: object = bytes(['fallback'])) => [
      hip(HIP5, ofHip, '5.7.1-6', 'libamdhip64-5'),
      rocr(ofRocr, '6.1.2-3', 'libhsa-runtime64-1'),
      rand(['gfx1030']),
    ]
    const marked = bytes(['fallback'])
    const warning = { severity: 'warning', kind: 'unmarked' }
    expect(faults(debian(bytes([])), debian(marked))).toMatchObject([{ ...warning, library: HIP5 }])
    expect(faults(debian(marked, bytes([])), debian(marked))).toMatchObject([{ ...warning, library: ROCR }])
    const verdict = (after) => judge(assess(release(after), release(debian(marked)))).verdict
    expect([debian(bytes([])), debian(marked)].map(verdict)).toEqual(['unknown', 'ready'])
    expect(faults(debian(bytes([])), debian(bytes([])))).toEqual([])
    expect(faults(debian(bytes([])), debian({}))).toEqual([])
    expect(faults(debian({}), debian(marked))).toEqual([])
  })

  it('loses no GPU that a generic target named and the runtime never ran it on', () => {
    const before = [...plain, rand(['gfx11-generic'], HIP6)]
    expect(faults([...plain, rand(['gfx1100', 'gfx1103'], HIP6)], before)).toEqual([])
    expect(faults([...plain, rand(['gfx1100'], HIP6)], before)).toMatchObject([
      { check: 'target-lost', severity: 'blocker', targets: ['gfx1103'] },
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
