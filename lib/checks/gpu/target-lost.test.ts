import { describe, expect, test } from 'vitest'
import { assess } from '@/lib/verdict/assess'
import { fft, kpacks, packedLibrary, remedies, tensileBlas } from '@/test/support/checks'
import { build, findings, library, program, release, reportedLibrary, tensile } from '@/test/support/facts'

const lost = (after, before) => findings('target-lost', after, before).flatMap(({ targets }) => targets)

test.each([
  [['gfx1010', 'gfx1011'], ['gfx1010'], ['gfx1011']],
  [['gfx90a'], ['gfx90a:xnack-'], ['gfx90a:xnack+']],
  [['gfx906'], ['gfx906:sramecc+'], ['gfx906:sramecc-']],
  [['gfx900', 'gfx908'], ['gfx9-generic'], ['gfx908']],
  [['gfx12-generic'], ['gfx1200'], ['gfx1201']],
  [['gfx900'], [], ['gfx900']],
  [['gfx906:xnack-'], ['gfx906'], []],
  [['gfx90a'], ['gfx90a:xnack+', 'gfx90a:xnack-'], []],
  [['gfx1100', 'gfx1151'], ['gfx11-generic'], []],
  [['gfx1100'], ['amdgcnspirv'], []],
  [['gfx1154', 'gfx1170', 'gfx1310'], ['gfx11-generic', 'gfx11-7-generic', 'gfx13-generic'], []],
  [['gfx1170'], ['gfx11-generic'], ['gfx1170']],
  [['gfx1250-strict'], ['gfx1250'], ['gfx1250-strict']],
])('%j to %j loses %j', (before, after, expected) => {
  expect(lost([fft(...after)], [fft(...before)])).toEqual(expected)
})

test('is a warning where an alias covers the processor', () => {
  const after = release([fft('gfx1030')], { aliases: { gfx1031: 'gfx1030' } })
  expect(findings('target-lost', after, [fft('gfx1030', 'gfx1031')])).toMatchObject([{ severity: 'warning' }])
  expect(findings('target-lost', after, [fft('gfx1030', 'gfx1031', 'gfx900')])).toMatchObject([{ severity: 'blocker' }])
})

test('fires across a soname bump, and when the fat binary loses what Tensile keeps', () => {
  expect(lost([library('librocfft.so.1', { targets: ['gfx900'] })], [fft('gfx803', 'gfx900')])).toEqual(['gfx803'])
  const side = tensile(['gfx900', 'gfx906'])
  expect(lost([tensileBlas(['gfx900'], side)], [tensileBlas(['gfx900', 'gfx906'], side)])).toEqual(['gfx906'])
})

test("fires when all of Tensile's files, all of its data or the whole fat binary go", () => {
  const targets = ['gfx900', 'gfx906']
  const before = [tensileBlas(targets, tensile(targets))]
  const oneDataFile = tensile(targets, [])
  oneDataFile.files.push({ path: 'rocblas/library/TensileLibrary.dat', kind: 'tensile-data', targets: [] })
  const afters = [
    library('librocblas.so.4', { targets }),
    tensileBlas(targets, tensile(targets, [])),
    tensileBlas([], tensile(targets)),
    tensileBlas(targets, oneDataFile),
  ]
  expect(afters.map((after) => lost([after], before))).toEqual([targets, targets, targets, []])
})

test('names the part that lost a target which the rest keeps', () => {
  const targets = ['gfx900', 'gfx906']
  const finding = (after) => findings('target-lost', [after], [tensileBlas(targets, tensile(targets))])[0]
  expect(finding(tensileBlas(['gfx900'], tensile(targets)))).toMatchObject({
    message: 'librocblas.so.4 no longer ships code of its own for gfx906.',
    details: ['Before, code of its own: gfx900, gfx906', 'Now, code of its own: gfx900'],
  })
  expect(finding(tensileBlas(targets, tensile(targets, [])))!.details).toContain('Now, Tensile data: none')
  expect(finding(library('librocblas.so.4', { targets }))!.message).toContain('code in side files for')
  expect(finding(tensileBlas(['gfx900'], tensile(['gfx900'])))!.details).toEqual([
    'Before: gfx900, gfx906',
    'Now: gfx900',
  ])
})

test('a damaged side file hides no loss in the fat binary, and is itself no loss', () => {
  const defects = [{ kind: 'damaged-gpu-code', path: 'rocblas/library/junk.hsaco', cause: 'cut short' }]
  const both = tensileBlas(['gfx900', 'gfx906'], tensile(['gfx900', 'gfx906']))
  const one = tensileBlas(['gfx900'], tensile(['gfx900']))
  expect([lost([{ ...one, defects }], [both]), lost([one], [{ ...both, defects }])]).toEqual([['gfx906'], ['gfx906']])
  expect(
    lost([{ ...tensileBlas([], tensile(['gfx900'])), defects }], [tensileBlas([], tensile(['gfx900', 'gfx906']))]),
  ).toEqual([])
})

test('an exclusion of one mode excuses that mode alone', () => {
  const policy = { targets: ['gfx90a:xnack+', 'gfx90a:xnack-'], exclude: { rocfft: ['gfx90a:xnack+'] } }
  const severities = (check, ...kept) =>
    findings(check, release([fft(...kept)], policy), [fft('gfx900', 'gfx90a')]).map(({ severity }) => severity)
  expect(['target-lost', 'target-missing'].map((check) => severities(check, 'gfx900', 'gfx90a:xnack-'))).toEqual([
    ['warning'],
    [],
  ])
  expect(['target-lost', 'target-missing'].map((check) => severities(check, 'gfx900'))).toEqual([
    ['blocker'],
    ['blocker'],
  ])
})

test('is silent when code moves into kpacks, when those were not ingested, and against a report', () => {
  const device = build('device', [], { sideCode: [kpacks('rocfft', 'gfx900')] })
  expect(lost([packedLibrary('rocfft'), device], [fft('gfx900')])).toEqual([])
  expect(lost(release([packedLibrary('rocfft')], {}, { complete: false }), [packedLibrary('rocfft'), device])).toEqual(
    [],
  )
  expect(lost([reportedLibrary('librocfft.so.0', [])], [fft('gfx900')])).toEqual([])
})

describe('a target that is not known yet', () => {
  function judged(after, before?, policy = {}) {
    const { findings: all, notChecked } = assess(release([after], policy), before ? release([before]) : null)
    const blockers = all.filter(({ severity }) => severity === 'blocker').flatMap(({ targets }) => targets)
    return { blockers, unknown: notChecked.some(({ what }) => what === 'unknown-target') }
  }

  test.each([
    ['gfx1155', 'gfx11-generic'],
    ['gfx1400', 'gfx14-generic'],
    ['gfx14-generic', 'gfx1400'],
    ['gfx1201', 'gfx12-0-generic'],
    ['gfx1400', 'unknown-0xfe'],
    ['unknown-0xfe', 'gfx1400'],
    ['gfx1250-strict', 'gfx12-5-generic'],
  ])('leaves %s against %s not checked', (wanted, held) => {
    expect(judged(fft(held), fft(wanted))).toEqual({ blockers: [], unknown: true })
    if (wanted.startsWith('gfx'))
      expect(judged(fft(held), null, { targets: [wanted] })).toEqual({ blockers: [], unknown: true })
  })

  test.each([
    ['gfx1400', 'gfx11-generic'],
    ['gfx906', 'gfx14-generic'],
    ['gfx906', 'unknown-0xfe'],
    ['gfx940', 'gfx9-4-generic'],
    ['gfx1400', 'gfx1401'],
  ])('does not hide that %s is gone when %s stays', (wanted, held) => {
    expect(judged(fft(held), fft(wanted, held)).blockers).toEqual([wanted])
  })

  test('is no gap between the parts of a library', () => {
    expect(judged(tensileBlas(['gfx14-generic'], tensile(['gfx1400'])))).toEqual({ blockers: [], unknown: true })
    const bundles = [['gfx1400'], ['gfx14-generic']].map((targets) => ({ targets, count: 1 }))
    expect(judged({ ...fft('gfx1400', 'gfx14-generic'), bundles }).blockers).toEqual([])
    expect(judged(fft('gfx1100', 'gfx13-generic', 'amdgcnspirv'))).toEqual({ blockers: [], unknown: false })
  })
})

test('gives the remedy that fits each cause', () => {
  const before = [fft('gfx900', 'gfx906')]
  const app = (...binaries) => [library('libamdhip64.so.6'), build('blender', binaries)]
  const tool = (name, ...targets) => program(`usr/bin/${name}`, { needed: ['libamdhip64.so.6'], targets })
  expect(
    remedies(
      findings('target-lost', [fft('gfx900')], before),
      findings('target-lost', release([fft('gfx900')], { exclude: { rocfft: ['gfx906'] } }), before),
      findings('target-lost', app(tool('view')), app(tool('view'), tool('render', 'gfx906'))),
    ),
  ).toEqual({
    lost: 'Build librocfft.so.0 for gfx906 again (`GPU_TARGETS` or `AMDGPU_TARGETS`).',
    excused: 'Tell the users of gfx906 about the change.',
    'binary-dropped': 'Ship render again, or build its successor for gfx906.',
  })
})
