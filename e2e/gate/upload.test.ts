import { afterAll, expect, test } from 'vitest'
import { diffPaths } from '@/ingest/diff'
import { writeScan } from '@/ingest/transfer/write'
import { emptyContents } from '@/lib/facts'
import { policyFor } from '@/lib/policy'
import { gateOf } from '@/lib/verdict/gate'
import { judge } from '@/lib/verdict/verdict'
import { debPackage } from '@/test/fixtures/deb'
import { scratchSpace } from '@/test/fixtures/files'
import { build, library, program } from '@/test/support/facts'
import { FFT_HEADER, fftLibrary, grown, typedRelease } from '@/test/support/typed-packages'

// In these, OLD is a release and NEW is one upload.

const scratch = scratchSpace()
afterAll(scratch.remove)

async function diff(before, after, newPolicy = {}, upload = true) {
  const pathOf = async (side) => {
    if (!Array.isArray(side)) return scratch.folder(side)
    const path = scratch.file('scan.rhx', '')
    await writeScan(path, { ...emptyContents(), builds: side })
    return path
  }
  const older = { path: await pathOf(before), policy: policyFor({}) }
  const result = await diffPaths(
    older,
    { path: await pathOf(after), policy: policyFor(newPolicy) },
    { progress() {}, upload },
  )
  const unchecked = (kind) => result.notChecked.filter(({ what }) => what === kind).flatMap(({ items }) => items)
  const brief = result.findings.map((each) => `${each.status} ${each.severity} ${each.check} ${each.package}`)
  return { ...judge(result), drift: result.drift, brief, unchecked }
}

let made = 0
const pack = (name, binaries, more = {}) => build(name, binaries, { id: `${made++}`, version: `${made}-1`, ...more })
const HIP = 'libamdhip64.so.6'
const hip = (options = {}) => library(HIP, { exports: ['hipMalloc'], ...options })
const hiprtc = library('libhiprtc.so.6', { exports: ['hiprtcCompileProgram'] })
const blas = (options = {}, soname = 'librocblas.so.4') =>
  library(soname, { needed: [HIP, 'libhiprtc.so.6'], ...options })
const RELEASE = [pack('libamdhip64-6', [hip(), hiprtc]), pack('librocblas4', [blas()])]

test('a lone development package is judged against the library that only OLD holds', async () => {
  const lone = (version, fft) => ({ 'dev.deb': typedRelease(version, { fft })['librocfft-dev.deb'] })
  const broken = await diff(typedRelease('6.1-1'), lone('6.1-2', grown(FFT_HEADER)))
  expect(broken.brief).toEqual(['new blocker type-changed librocfft0'])
  expect(broken.drift.map(({ component, status }) => `${component} ${status}`)).toEqual([
    'hip compared',
    'rocfft compared',
  ])
  expect((await diff(typedRelease('6.1-1'), lone('6.1-2', FFT_HEADER))).verdict).toBe('ready')
  const ahead = await diff(typedRelease('6.1-1'), lone('6.4-1', grown(FFT_HEADER)))
  expect([ahead.brief, ahead.unchecked('type-layouts')]).toEqual([[], ['librocfft.so.0']])
})

test("dropping a library or a soname that OLD's other packages need blocks", async () => {
  expect((await diff(RELEASE, [pack('libamdhip64-6', [hip()])])).brief).toEqual([
    'new blocker library-removed libamdhip64-6',
  ])
  const bumped = await diff(RELEASE, [pack('libamdhip64-6', [library('libamdhip64.so.7'), hiprtc])])
  expect(bumped.brief).toContain('new blocker dependency-unresolved librocblas4')
})

test("an application must load against OLD's libraries", async () => {
  const solver = (needed) => [pack('solver', [program('usr/bin/solver', { needed })])]
  expect((await diff(RELEASE, solver(['librocblas.so.5']))).brief).toEqual(['new blocker dependency-unresolved solver'])
  expect((await diff(RELEASE, solver(['librocblas.so.4']))).verdict).toBe('ready')
})

test("an application's private copy of a library and ROCm's own do not replace each other", async () => {
  const deb = (name, version, folder, exports, fields = {}) => {
    const files = { [`${folder}/librocfft.so.0`]: fftLibrary(exports) }
    return { [`${name}.deb`]: debPackage({ name, version, files, fields }) }
  }
  const fft = (version) => deb('librocfft0', version, 'usr/lib', ['rocfft_setup', 'rocfft_run'])
  const solver = (folder) => deb('solver', '1-1', folder, ['rocfft_setup'], { Depends: 'librocblas4' })
  expect((await diff(fft('6.1-1'), solver('usr/lib/solver'))).brief).toEqual([])
  expect((await diff(fft('6.1-1'), solver('usr/lib'))).brief).toContain('new blocker symbol-removed solver')
  const update = await diff({ ...fft('6.1-1'), ...solver('usr/lib/solver') }, fft('6.1-2'))
  expect([update.brief, update.drift.filter(({ status }) => status === 'removed')]).toEqual([[], []])
})

test('a renamed package answers for the libraries that it had under its old name', async () => {
  const deb = (name, files, fields) => ({
    [`${name}.deb`]: debPackage({ name, version: '6.1-1', files, fields: { Source: 'rocfft', ...fields } }),
  })
  const fft = { 'usr/lib/librocfft.so.0': fftLibrary() }
  const both = { ...fft, 'usr/lib/libfoo.so.1': fftLibrary(['foo_get'], 'libfoo.so.1') }
  const before = { ...deb('librocfft0', both), ...deb('rocfft-doc', { 'usr/share/doc/rocfft/README': '' }) }
  const after = async (files, fields) => (await diff(before, deb('librocfft0t64', files, fields))).brief
  const renamed = { Provides: 'librocfft0', Replaces: 'librocfft0' }
  expect(await after(both, renamed)).toEqual([])
  expect(await after(fft, renamed)).toEqual(['new blocker library-removed librocfft0'])
  expect(await after(fft, { Replaces: 'librocfft0' })).toEqual([])
  const alternative = deb('librocfft0-lite', fft, renamed)
  const update = await diff({ ...before, ...alternative }, alternative)
  expect(update.brief.filter((each) => each.includes('library-removed'))).toEqual([])
})

test("OLD's own faults are carried, and fail only a gate on any blocker", async () => {
  const faulty = [RELEASE[0], pack('librocblas4', [blas({ execStack: true })])]
  const elsewhere = await diff(faulty, [pack('libamdhip64-6', [hip(), hiprtc])])
  expect([elsewhere.brief, elsewhere.fixed]).toEqual([['carried blocker exec-stack librocblas4'], []])
  expect([gateOf(elsewhere, 'any').outcome, gateOf(elsewhere, 'new').outcome]).toEqual(['fail', 'pass'])
  const again = await diff(faulty, [pack('librocblas4', [blas({ execStack: true })])])
  expect(again.brief).toEqual(['carried blocker exec-stack librocblas4'])
  const next = async (options) => (await diff(faulty, [pack('librocblas5', [blas(options, 'librocblas.so.5')])])).brief
  expect(await next({})).toEqual(['carried blocker exec-stack librocblas4', 'new info soname-changed librocblas5'])
  expect((await next({ execStack: true }))[0]).toMatch(/^new blocker exec-stack/)
})

test("a stricter policy for NEW finds nothing new in OLD's packages", async () => {
  const before = [RELEASE[0], pack('librocblas4', [blas({ targets: ['gfx900'] })])]
  const result = await diff(before, [pack('libamdhip64-6', [hip(), hiprtc])], { targets: ['gfx1100'] })
  expect(result.brief).toEqual(['carried blocker target-missing librocblas4'])
})

test('a package of another format takes the place of the library that it holds', async () => {
  const result = await diff(RELEASE, [pack('hip', [hip({ exports: [] })], { format: 'conda' })])
  expect(result.brief).toEqual(['new blocker symbol-removed hip'])
})

test('unless NEW is an upload, a package that it lacks may be newer too, and so is not checked', async () => {
  const release = [pack('libamdhip64-6', [hip()]), pack('librocblas4', [blas({ needed: [HIP] })])]
  const newer = [pack('librocblas4', [blas({ needed: [HIP], imports: [{ name: 'hipMallocAsync', from: HIP }] })])]
  expect((await diff(release, newer)).brief).toEqual(['new blocker dependency-unresolved librocblas4'])
  const part = await diff(release, newer, {}, false)
  expect([part.brief, part.unchecked('absent')]).toEqual([[], [HIP]])
})
