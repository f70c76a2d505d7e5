import fc from 'fast-check'
import { expect, test } from 'vitest'
import { release } from '@/test/support/facts'
import { randomPackages, randomPolicy, seeded } from '@/test/support/random-packages'
import { CHECKS } from '../checks'
import { driftOf } from '../drift/drift'
import { mergedInputs } from '../release/inputs'
import { overlay } from '../release/overlay'
import { stackOf } from '../release/stack'
import { applicationsIn } from '../views/applications'
import { supportIn } from '../views/support'
import { assess, assessStack } from './assess'
import { judgeChange } from './change'

const asTheyAre = async (stack) => stack.facts.builds

/** Copies share nothing that was found for the originals. */
const afresh = (facts) => ({ ...facts, builds: facts.builds.map((build) => ({ ...build })) })

const step = fc.record({
  upload: randomPackages(0, 2),
  dropped: fc.option(fc.nat(12), { freq: 2 }),
  isUnreadable: fc.nat(9).map((each) => each === 0),
  candidates: fc.array(randomPackages(1, 2), { maxLength: 2 }),
})
const history = fc.record({
  baseline: randomPackages(4, 13),
  first: randomPackages(4, 13),
  policy: randomPolicy,
  complete: fc.nat(3).map(Boolean),
  steps: fc.array(step, { minLength: 1, maxLength: 6 }),
})

test('after any sequence of uploads, the incremental result is that of a full assessment', async () => {
  const fired = new Set()
  const property = fc.asyncProperty(history, async ({ policy, complete, steps, ...sides }) => {
    const baseline = stackOf(release(sides.baseline, policy, { complete }))
    let current = stackOf(release(sides.first, policy, { complete }))
    for (const { upload, dropped, isUnreadable, candidates } of steps) {
      for (const builds of candidates) {
        const change = mergedInputs([{ builds }])
        const base = { release: stackOf(afresh(current.facts)), baseline: stackOf(afresh(baseline.facts)) }
        expect((await judgeChange({ release: current, baseline }, change, asTheyAre)).assessment).toEqual(
          (await judgeChange(base, afresh(change), async (stack) => afresh(stack.facts).builds)).assessment,
        )
      }
      const uploaded = overlay(current.facts, mergedInputs([{ builds: upload }]))
      const unreadable = isUnreadable ? [{ name: 'librocfft0', file: 'a.deb', cause: 'it is cut off' }] : []
      const facts = { ...uploaded, unreadable, builds: uploaded.builds.filter((_, at) => at !== dropped) }
      const after = stackOf(facts, current)
      for (const before of [baseline, current]) {
        const full = assess(afresh(facts), afresh(before.facts))
        expect({ ...assessStack(after, before), drift: driftOf({ before, after }) }).toEqual(full)
        for (const { check } of full.findings) fired.add(check)
      }
      const coverage = (stack) => [supportIn(stack, 'gfx1030'), applicationsIn(stack, [])]
      expect(coverage(after)).toEqual(coverage(stackOf(afresh(facts))))
      current = after
    }
  })
  await fc.assert(property, seeded(60))
  // The property would hold of releases in which nothing is ever found.
  const silent = CHECKS.flatMap(({ id }) => (fired.has(id) ? [] : id))
  expect(fired.size, `Never found: ${silent.join(', ')}`).toBeGreaterThan(CHECKS.length * 0.7)
})
