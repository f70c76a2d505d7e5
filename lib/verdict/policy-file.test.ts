import { expect, test } from 'vitest'
import { policyFor } from '../policy'
import { parsePolicy } from './policy-file'

const read = (text) =>
  parsePolicy(text, 'policy.yaml', async (name) => ({ name, library: null, entries: [{ pattern: 'clA', cxx: false }] }))
const TEXT = `targets: [gfx900, "gfx90a:xnack+"]
exclude:
  librocblas4: [gfx900]
exportLists:
  libamdocl64: opencl.def
releases:
  6.10:
    targets: [gfx1100]
`

test('a release overrides its distro, under the name as written', async () => {
  const policy = await read(TEXT)
  expect(policyFor(policy, '6.10')).toMatchObject({
    targets: ['gfx1100'],
    exclude: { rocblas: ['gfx900'] },
    exportLists: [{ name: 'opencl.def', library: 'libamdocl64' }],
  })
  for (const other of ['6.1', 'constructor'])
    expect(policyFor(policy, other).targets).toEqual(['gfx900', 'gfx90a:xnack+'])
})

test('a file saved on Windows reads the same, and an empty one sets nothing', async () => {
  expect(await read(`\ufeff${TEXT.replaceAll('\n', '  \r\n')}`)).toEqual(await read(TEXT))
  expect(await read(`# saved with bare returns\n${TEXT}`.replaceAll('\n', '\r'))).toEqual(await read(TEXT))
  expect(policyFor(await read('private:\n  # - x\nexclude:\n'))).toEqual(policyFor(null))
})

test.each([
  ['targets:\n  - gfx900\n  - navi31\n', 'line 3: targets.1: "navi31" is not a gfx target'],
  ['targets: []\npromised: []\n', 'line 2: promised: there is no such setting'],
  ['severity:\n  exec-stack: warning\n  exec-stak: info\n', 'line 3: severity.exec-stak: there is no such check'],
  [
    'releases:\n  sid:\n    severity:\n      exec-stack: fatal\n',
    'line 4: releases.sid.severity.exec-stack: Invalid option',
  ],
  ['targets: []\ntargets: []\n', 'line 2: Map keys must be unique'],
])('%j is refused with its line', async (text, message) => {
  await expect(read(text)).rejects.toThrow(`policy.yaml, ${message}`)
})
