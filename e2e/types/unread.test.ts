import { chmodSync } from 'node:fs'
import { afterAll, afterEach, expect, test, vi } from 'vitest'
import { diffPaths } from '@/ingest/diff'
import { findCastxml } from '@/ingest/headers/castxml'
import { policyFor } from '@/lib/policy'
import { gateOf } from '@/lib/verdict/gate'
import { judge } from '@/lib/verdict/verdict'
import { scratchSpace } from '@/test/fixtures/files'
import { FFT_HEADER, grown, typedRelease } from '@/test/support/typed-packages'

const scratch = scratchSpace()
afterAll(scratch.remove)
afterEach(() => vi.unstubAllEnvs())

const castxml = findCastxml()
const OLD = typedRelease('6.1-1')
const NEW = typedRelease('6.4-1', { fft: grown(FFT_HEADER) })

function assess(after, before = OLD, { policy = {}, upload = false } = {}) {
  const side = (files) => ({ path: scratch.folder(files), policy: policyFor(policy) })
  return diffPaths(before && side(before), side(after), { progress() {}, upload })
}
function castxmlThat(script) {
  const program = scratch.file('castxml', `#!/bin/sh\n${script}\n`)
  chmodSync(program, 0o755)
  vi.stubEnv('ROCM_HEALTH_CASTXML', program)
}

test.each([
  ['no castxml', 'castxml', () => vi.stubEnv('ROCM_HEALTH_CASTXML', '/nowhere')],
  ['a castxml that never runs', 'castxml with g++', () => castxmlThat('exit 1')],
  [
    'a castxml that is killed on a header',
    'castxml',
    () => castxmlThat(`case "$*" in *ivfsoverlay*) kill -KILL $$;; esac; exec ${castxml} "$@"`),
  ],
])('with %s, the verdict is unknown and names the tool and the packages', async (_, tool, arrange) => {
  arrange()
  const summary = `No blockers. Could not read the types of libamdhip64-dev and librocfft-dev without a working ${tool}.`
  expect(judge(await assess(NEW))).toMatchObject({ verdict: 'unknown', summary })
  expect(judge(await assess(NEW, null))).toMatchObject({ verdict: 'unknown', summary })
})

test.each([false, true])('a gate on new faults doubts only headers that changed (upload: %s)', async (upload) => {
  vi.stubEnv('ROCM_HEALTH_CASTXML', '/nowhere')
  const gate = async (files) => gateOf(judge(await assess(files, OLD, { upload })), 'new')
  expect(await gate(typedRelease('6.4-1'))).toMatchObject({ outcome: 'pass' })
  expect(await gate(NEW)).toMatchObject({
    outcome: 'unknown',
    reason: expect.stringContaining('the types of librocfft-dev without'),
  })
})

test('no tool is needed where the checks of types are off', async () => {
  vi.stubEnv('ROCM_HEALTH_CASTXML', '/nowhere')
  const policy = { severity: { 'type-changed': 'off', 'signature-changed': 'off' } }
  expect(judge(await assess(NEW, OLD, { policy })).verdict).toBe('ready')
})

test.each([
  ['broken', 'oops x;'],
  ['unparsed', '#include <far.h>\nfar x;'],
])('a header that parsed and is now %s leaves the verdict unknown, until it is waived', async (kind, text) => {
  const having = (version, extra) => typedRelease(version, { headers: { 'usr/include/rocfft/extra.h': extra } })
  const sides = [having('6.4-1', text), having('6.1-1', 'int x;')]
  const assessment = await assess(...sides)
  const readiness = judge(assessment)
  expect(readiness).toMatchObject({ verdict: 'unknown', findings: [{ check: 'header-broken', kind }] })
  expect(gateOf(readiness, 'new').reason).toMatch(/Headers of librocfft-dev no longer parse/)

  const [finding] = assessment.findings
  const waived = judge(assessment, [{ id: 1, findingId: finding.id, extent: finding }])
  expect(waived).toMatchObject({ verdict: 'ready', changeDoubt: null })
  expect(judge(await assess(...sides, { policy: { severity: { 'header-broken': 'off' } } })).verdict).toBe('ready')
  expect(judge(await assess(having('6.4-1', text), having('6.1-1', text)))).toMatchObject({
    verdict: 'ready',
    notChecked: expect.arrayContaining([expect.objectContaining({ kind: 'failed-headers' })]),
  })
})
