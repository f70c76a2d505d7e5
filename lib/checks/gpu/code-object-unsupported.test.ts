import { describe, expect, test } from 'vitest'
import { CODE_FORMS } from '@/lib/release/coverage/runtime-support'
import { assess } from '@/lib/verdict/assess'
import { remedies } from '@/test/support/checks'
import { build, code, findings, library, program, release } from '@/test/support/facts'
import { codeObjectUnsupported } from './code-object-unsupported'

const needed = ['libamdhip64.so.6']
const hip = (version, name = 'hip') => build(name, [library(needed[0]!)], { version })
const fft = (...targets) => library('librocfft.so.0', { needed, targets })
const compressed = (version) => fft(code('gfx900', [], { compressedBundleVersions: [version] }))

function outcome(items, policy = {}) {
  const { findings, notChecked } = assess(release(items, policy), null)
  const isUnchecked = notChecked.some(({ kind }) => kind === 'unknown-runtime' || kind === 'undecided-runtime')
  return (
    findings.find(({ check }) => check === 'code-object-unsupported')?.severity ??
    (isUnchecked ? 'not checked' : 'read')
  )
}

test.each([
  [1, '6.1.2', 'blocker'],
  [1, '6.3.3', 'not checked'],
  [2, '6.3.3', 'read'],
  [3, '6.3.3', 'blocker'],
  [3, '6.4.3', 'not checked'],
  [3, '7.0.0', 'read'],
])('a compressed bundle of version %i on HIP %s: %s', (version, runtime, expected) => {
  expect(outcome([compressed(version), hip(runtime)])).toBe(expected)
})

test('a comgr on a newer LLVM may read version 3 for an older HIP', () => {
  const withLlvm = (llvm) => outcome([compressed(3), hip('6.3.3'), library('libamd_comgr.so.2', { needed: [llvm] })])
  expect(['libLLVM-18.so', 'libLLVM.so.20.1'].map(withLlvm)).toEqual(['blocker', 'not checked'])
})

test.each([
  [['gfx11-generic'], 'blocker'],
  [['gfx906', 'gfx11-generic'], 'blocker'],
  [['amdgcnspirv'], 'blocker'],
  [['gfx1100', 'gfx11-generic'], 'warning'],
  [['gfx1100', 'amdgcnspirv'], 'warning'],
  [['gfx1100'], 'read'],
])('%j on HIP 6.3: %s, and HIP 6.4 reads it', (targets, expected) => {
  expect(['6.3.3', '6.4.0'].map((version) => outcome([fft(...targets), hip(version)]))).toEqual([expected, 'read'])
})

test('a fallback blocks where a promised processor has nothing else', () => {
  const promising = (target) => outcome([fft('gfx1100', 'amdgcnspirv'), hip('6.3.3')], { targets: [target] })
  expect(['gfx1100', 'gfx1101'].map(promising)).toEqual(['warning', 'blocker'])
})

test("a program's code is held to the runtime too", () => {
  const tool = build('tool', [program('usr/bin/tool', { needed, targets: ['amdgcnspirv'] })])
  expect(outcome([tool, hip('6.3.3')])).toBe('blocker')
})

test("a HIP that is absent, has no version or lies in an application's package blocks nothing", () => {
  const runtimes = [[], [hip('')], [hip('4.3.2-1', 'blender')]]
  expect(runtimes.map((each) => outcome([fft('gfx11-generic'), ...each]))).toEqual(Array(3).fill('not checked'))
})

describe('the runtime that counts', () => {
  const runtime = (name, soname, version) => build(name, [library(soname)], { version })
  const using = (more) =>
    library('librocfft.so.0', { needed: ['libamdhip64.so.6'], targets: [code('gfx900', [], more)] })

  test.each([
    ['6.2.4-1', 1],
    ['1.14.0.60204-139', 1],
    ['6.3.0-1', 0],
    ['6.10.0-1', 0],
    ['10.1-1', 0],
  ])('v6 on ROCr %s gives %i', (version, count) => {
    const items = [using({ codeObjectVersions: [6] }), runtime('hsa-rocr', 'libhsa-runtime64.so.1', version)]
    expect(findings('code-object-unsupported', items)).toHaveLength(count)
  })

  test('judges compression against the HIP that the library links to', () => {
    const compressed = using({ compressedBundleVersions: [2] })
    const old = runtime('libamdhip64-5', 'libamdhip64.so.5', '5.7.1-1')
    expect(
      findings('code-object-unsupported', [compressed, runtime('hip', 'libamdhip64.so.6', '6.1.2-1')]),
    ).toHaveLength(1)
    expect(
      findings('code-object-unsupported', [compressed, old, runtime('hip', 'libamdhip64.so.6', '6.2.0-1')]),
    ).toEqual([])
    expect(findings('code-object-unsupported', [compressed])).toEqual([])
  })
})

test.each(CODE_FORMS)('knows how to build without $what', ({ what }) => {
  expect(codeObjectUnsupported.kinds['too-new'].remedy({ form: what })).not.toContain('in a form that')
})

test('gives the remedy that fits each cause', () => {
  const defects = [{ kind: 'damaged-gpu-code', path: 'usr/lib/librocfft.so.0', cause: 'cut short' }]
  const found = (...items) => findings('code-object-unsupported', items)
  expect(remedies(found(build('rocfft', [fft()], { defects })), found(compressed(2), hip('6.1.2')))).toEqual({
    'damaged-gpu-code': 'Build librocfft.so.0 again, and keep `strip` and similar tools away from its GPU code.',
    'too-new': 'Build librocfft.so.0 without `--offload-compress`.',
  })
})
