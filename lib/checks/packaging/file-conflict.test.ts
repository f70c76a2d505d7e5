import { expect, test } from 'vitest'
import { remedies } from '@/test/support/checks'
import { findings } from '@/test/support/facts'
import { packed } from '@/test/support/installed'

const PATH = 'usr/share/rocblas/data'
async function severities(name, second, format = 'deb') {
  const files = { [PATH]: 'text' }
  const builds = [await packed('rocblas', { files, format }), await packed(name, { files, format, ...second })]
  return findings('file-conflict', builds).map(({ severity }) => severity)
}

test.each([
  ['nothing declared', 'other', {}, ['blocker']],
  ['Conflicts', 'other', { fields: { Conflicts: 'rocblas' } }, []],
  ['Replaces', 'other', { fields: { Replaces: 'rocblas (<< 7)' } }, []],
  ['a diversion', 'other', { postinst: `dpkg-divert --add /${PATH}\n` }, []],
  ["AMD's versioned twin", 'rocblas6.4.0', {}, []],
  ['another version that is to stand beside it', 'rocblas6.3.0', { version: '6.3.0-1' }, ['blocker']],
])('with %s', async (_, name, second, expected) => {
  expect(await severities(name, second)).toEqual(expected)
})

test("follows RPM's and conda's rules", async () => {
  expect(await severities('other', {}, 'rpm')).toEqual([])
  expect(await severities('other', { files: { [PATH]: 'another text' } }, 'rpm')).toEqual(['blocker'])
  expect(await severities('other', {}, 'conda')).toEqual(['warning'])
})

test('says what to do', async () => {
  const builds = await Promise.all(['other', 'rocblas'].map((name) => packed(name, { files: { [PATH]: 'text' } })))
  expect(remedies(findings('file-conflict', builds))).toEqual({
    conflict:
      'Ship each path in only one of other and rocblas. If it moved, declare that the new package replaces the old.',
  })
})

test('a clash with an application that sorts first is told of the ROCm package', async () => {
  const files = { [PATH]: 'text' }
  const builds = [
    await packed('blender', { files, fields: { Depends: 'rocblas' } }),
    await packed('rocblas', { files }),
  ]
  expect(findings('file-conflict', builds)).toMatchObject([{ package: 'rocblas', severity: 'blocker' }])
})
