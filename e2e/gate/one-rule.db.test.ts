import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { tryCandidate } from '@/ingest/candidate'
import { diffPaths } from '@/ingest/diff'
import { ingestInto } from '@/ingest/ingest'
import { scanPaths } from '@/ingest/scan'
import { writeScan } from '@/ingest/transfer/write'
import { emptyContents } from '@/lib/facts'
import { policyFor } from '@/lib/policy'
import { setPolicy } from '@/lib/use-cases/decisions'
import { gateOf } from '@/lib/verdict/gate'
import { judge } from '@/lib/verdict/verdict'
import { scratchSpace } from '@/test/fixtures/files'
import { scratchStore } from '@/test/support/database'
import { randomPackages, randomPolicy, seeded, soundPackage } from '@/test/support/random-packages'

const scratch = scratchSpace()
const store = await scratchStore()
afterAll(scratch.remove)
afterAll(store.close)

async function saved(builds) {
  const path = scratch.file('scan.rhx', '')
  await writeScan(path, { ...emptyContents(), builds })
  return path
}

const outcomeOf = (result) => ({
  verdict: result.verdict,
  gate: gateOf(result, 'new'),
  findings: result.findings.map(({ symbolCount, extent, ...finding }) => finding),
  fixed: result.fixed,
  notChecked: result.notChecked,
})

test('`diff --upload` and `check --with` agree on any upload into any release', async () => {
  const outcomes = new Set()
  let made = 0
  const sides = fc.oneof(
    { weight: 5, arbitrary: fc.tuple(randomPackages(1, 8), randomPackages(1, 3)) },
    fc.tuple(soundPackage('6.4.0-1'), soundPackage('6.4.0-2')),
  )
  const inputs = fc.tuple(sides, randomPolicy, fc.boolean())
  const property = fc.asyncProperty(inputs, async ([[release, upload], settings, complete]) => {
    const [older, newer] = await Promise.all([release, upload].map(saved))
    const place = { distro: `d${made++}`, release: 'r' }
    await setPolicy(store, place.distro, { text: '', policy: settings })
    await ingestInto(store, { ...place, complete }, (known) => scanPaths([older], known))
    const checked = await tryCandidate(store, place, (known) => scanPaths([newer], known))
    const policy = policyFor(settings)
    const options = { upload: true, complete, progress() {} }
    const diffed = judge(await diffPaths({ path: older, policy }, { path: newer, policy }, options))
    expect(outcomeOf(diffed)).toEqual(outcomeOf(checked))
    outcomes.add(`${checked.verdict} ${checked.outcome}`)
  })
  await fc.assert(property, seeded(60))
  expect([...outcomes]).toEqual(expect.arrayContaining(['ready pass', 'blocked pass', 'blocked fail']))
})
