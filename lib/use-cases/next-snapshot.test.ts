import { expect, test } from 'vitest'
import { applyChange, EMPTY_STATE, MANUAL } from './next-snapshot'

const entry = (name: string, version: string) => ({
  name,
  component: name,
  version,
  architecture: 'x86_64',
  hash: name + version,
  buildId: 1,
  format: 'deb',
})
const NOTHING = { builds: [], unreadable: [], rebuilds: [], exportLists: [], drop: [], reread: [], complete: true }
const RESULT = { library: 'librocfft.so.0', component: 'rocfft' }

test.each([
  [MANUAL, [entry('rocfft', '1'), entry('rccl', '1')], 1],
  [MANUAL, [entry('rocfft', '2')], 0],
  [MANUAL, [entry('rccl', '1')], 0],
  ['feed', [entry('rocfft', '1')], 0],
])('a complete change by %s to %j keeps %i rebuild results', (source, builds, kept) => {
  const before = applyChange(EMPTY_STATE, { ...NOTHING, source, builds: [entry('rocfft', '1')], rebuilds: [RESULT] })
  expect(applyChange(before, { ...NOTHING, source, builds }).rebuilds).toHaveLength(kept)
})
