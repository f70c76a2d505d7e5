import { expect, test } from 'vitest'
import { build, library, release } from '@/test/support/facts'
import { policyFor } from '../policy'
import { mergedInputs } from '../release/inputs'
import { stackOf } from '../release/stack'
import { assess } from './assess'
import { judgeChange } from './change'
import { candidateHeadline } from './headline'
import { judge } from './verdict'

const LOST = 'target-lost:rocfft:x86_64:librocfft'
const fft = (...targets) => library('librocfft.so.0', { targets })
const previous = release([fft('gfx803', 'gfx900', 'gfx906')])
const blocked = release([fft('gfx900', 'gfx906')])

async function judged(after, stored = blocked, waivers = [], earlier = previous) {
  const base = { release: stackOf(stored), baseline: stackOf(earlier) }
  const { assessment } = await judgeChange(base, mergedInputs([after]), async ({ facts }) => facts.builds)
  return judge(assessment, waivers)
}
const headline = (readiness, verdict = 'blocked', isComparable = true) =>
  candidateHeadline(readiness, { verdict, isComparable })

test("a harmless upload carries the release's own drift, and says so", async () => {
  const result = await judged(release([fft('gfx900', 'gfx906'), library('librocrand.so.1')]))
  expect(result).toMatchObject({ verdict: 'blocked', findings: [{ id: LOST, status: 'carried' }] })
  expect(headline(result)).toBe('Brings nothing new; the release is still blocked')
  expect(headline(await judged(previous, previous), 'ready')).toBe('Brings nothing new; the release stays ready')
})

test('an upload that widens a blocker is new, outgrows its waiver, and one waiver then holds after the merge too', async () => {
  const after = release([fft('gfx906')])
  const waiverOf = (extent) => [{ id: 1, findingId: LOST, extent, reason: 'r', author: 'a', expiresAt: '2099' }]
  const result = await judged(after, blocked, waiverOf(assess(blocked, previous).findings[0]))
  expect(result.findings).toMatchObject([{ status: 'new', targets: ['gfx803', 'gfx900'], waiver: null }])
  expect(headline(result)).toBe('Brings 1 new blocker')
  const waivers = waiverOf(result.findings[0])
  expect([(await judged(after, blocked, waivers)).verdict, judge(assess(after, previous), waivers).verdict]).toEqual([
    'ready',
    'ready',
  ])
})

test('a second change to one thing outgrows its waiver, and a waiver of the upload holds against either baseline', async () => {
  const [first, second, third] = [16, 24, 64].map((size) =>
    release([library('librocfft.so.0', { exports: [{ name: 'table', type: 'object', size }] })]),
  )
  const waiverOf = ({ findings: [extent] }) => [
    { id: 1, findingId: extent.id, extent, reason: 'r', author: 'a', expiresAt: '2099' },
  ]
  const upload = await judged(third, second, waiverOf(assess(second, first)), first)
  expect(upload.findings).toMatchObject([
    { status: 'new', waiver: null, seen: ['table: size 24 -> 64', 'table: size 16 -> 64'] },
  ])
  expect([first, second].map((baseline) => judge(assess(third, baseline), waiverOf(upload)).verdict)).toEqual([
    'ready',
    'ready',
  ])
})

test("the release's drift is carried to a soname that replaces its own", async () => {
  const { findings } = await judged(release([library('librocfft.so.1', { targets: ['gfx900', 'gfx906'] })]))
  expect(findings.find(({ id }) => id === LOST)).toMatchObject({ library: 'librocfft.so.1', status: 'carried' })
})

test('losing a target that only this release has is a fault, though the release before never had it', async () => {
  const result = await judged(previous, release([fft('gfx803', 'gfx900', 'gfx906', 'gfx1100')]))
  expect(result.findings).toMatchObject([{ id: LOST, status: 'new', targets: ['gfx1100'] }])
})

test("an upload's warning stays apart from the release's blocker of the same ID", async () => {
  const allowing = (side) => ({ ...side, policy: policyFor({ exclude: { rocfft: ['gfx1031'] } }) })
  const { findings } = await judged(blocked, allowing(release([fft('gfx900', 'gfx906', 'gfx1031')])))
  expect(findings.map(({ severity, status }) => `${status} ${severity}`)).toEqual(['carried blocker', 'new warning'])
})

test("an upload fixes the release's drift by mending it, and not by hiding it", async () => {
  const mended = await judged(previous)
  expect([mended.fixed.map(({ id }) => id), headline(mended)]).toEqual([
    [LOST],
    'Brings nothing new; it would unblock the release',
  ])
  const hidden = release([build('rocfft', [library('librocfft.so.0')], { evidence: 'reported', versions: {} })])
  expect((await judged(hidden)).fixed).toEqual([])
})

test('a library that is deleted has not got its symbols back', async () => {
  const having = (...exports) =>
    release([build('rocfft', [library('librocfft.so.0', { exports }), library('libother.so.1')])])
  const earlier = having('plan', 'run')
  const stored = having('plan')
  const fixedBy = async (after) => (await judged(after, stored, [], earlier)).fixed.map(({ check }) => check)
  expect(await fixedBy(release([build('rocfft', [library('libother.so.1')])]))).toEqual([])
  expect(await fixedBy(earlier)).toEqual(['symbol-removed'])
})

test('a verdict on an earlier state never calls a blocked release ready', async () => {
  expect(headline(await judged(previous, previous), 'blocked', false)).toBe(
    'Brings nothing new; the release as it stands is blocked',
  )
})
