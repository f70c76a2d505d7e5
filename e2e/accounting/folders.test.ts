import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { diffPaths } from '@/ingest/diff'
import { policyFor } from '@/lib/policy'
import { judge } from '@/lib/verdict/verdict'
import { scratchSpace } from '@/test/fixtures/files'
import { solusPackage } from '@/test/support/solus-package'
import { BROKEN, CLUTTER, DOUBTFUL, OLD, SOUND } from '@/test/support/thunk'
import { rocmHealth } from '../support/product'

const scratch = scratchSpace()
afterAll(scratch.remove)
const older = scratch.file('old.deb', OLD)

async function diff(newer, policy = {}, baseline = older) {
  const side = (path) => ({ path, policy: policyFor(policy) })
  return judge(await diffPaths(side(baseline), side(newer), { progress() {} }))
}
const verdictOn = async (files) => (await diff(scratch.folder(files))).verdict
const account = ({ notChecked }, what) => JSON.stringify(notChecked.filter((each) => each.what === what))

test.each(Object.entries(CLUTTER))('%s changes no verdict', async (_, [named, files]) => {
  expect(await verdictOn({ 'new.deb': BROKEN, ...files })).toBe('blocked')
  const sound = await diff(scratch.folder({ 'new.deb': SOUND, ...files }))
  expect(sound.verdict).toBe('ready')
  if (named) expect(account(sound, 'passed-over')).toContain(named)
})

test.each(Object.entries(DOUBTFUL))('%s is named, and no release is ready with it', async (_, [named, files]) => {
  expect(await verdictOn({ 'new.deb': BROKEN, ...files })).toBe('blocked')
  const sound = await diff(scratch.folder({ 'new.deb': SOUND, ...files }))
  expect(sound.verdict).toBe('unknown')
  expect(account(sound, 'unreadable')).toContain(named)
})

test('two different packages of one name and version are never ready, in either order', async () => {
  const one = await diff(scratch.folder({ 'a.deb': BROKEN, 'b.deb': SOUND }))
  expect(one.verdict).not.toBe('ready')
  expect(account(one, 'unreadable')).toMatch(/are both .{2}libhsakmt1 6.2-1/)
  expect(await verdictOn({ 'a.deb': SOUND, 'b.deb': BROKEN })).toBe(one.verdict)
  expect(await verdictOn({ 'a.deb': SOUND, 'b.deb': SOUND })).toBe('ready')
})

test('packages beside a package.yml, and below it, are read', async () => {
  for (const place of ['new.deb', 'out/new.deb']) {
    expect(await verdictOn({ ...solusPackage('rocrand'), [place]: BROKEN })).toBe('blocked')
    expect(await verdictOn({ ...solusPackage('rocrand'), [place]: SOUND })).toBe('ready')
  }
})

test('a report does not take the place of a package that it lists among its own', async () => {
  const report = solusPackage('rocrand')
  report['pspec_x86_64.xml'] = report['pspec_x86_64.xml'].replace('rocrand-devel', 'libhsakmt1')
  expect(await verdictOn({ ...report, 'new.deb': BROKEN })).toBe('blocked')
})

test('a link is followed into .git, and one to a folder of packages is named', async () => {
  expect(await verdictOn({ '.git/annex/blob': BROKEN, 'new.deb': { symlink: '.git/annex/blob' } })).toBe('blocked')
  const linkedTo = (files) => verdictOn({ 'new.deb': SOUND, pool: { symlink: scratch.folder(files) } })
  expect(await linkedTo({ 'main/x.deb': BROKEN })).toBe('unknown')
  expect(await linkedTo({ 'main/README': '' })).toBe('ready')
})

test('a pipe is never opened, and counts only if it is named as a package', async () => {
  for (const [name, verdict] of Object.entries({ 'x.deb': 'unknown', control: 'ready' })) {
    const folder = scratch.folder({ 'new.deb': SOUND })
    execFileSync('mkfifo', [join(folder, name)])
    expect((await diff(folder)).verdict).toBe(verdict)
  }
})

describe('a policy', () => {
  const newer = scratch.file('new.deb', BROKEN)

  test('makes private only what it lists, less its exceptions', async () => {
    const verdictWith = async (...globs) => (await diff(newer, { private: globs })).verdict
    expect(await verdictWith('internal_*', '!internal_api')).toBe('blocked')
    expect(await verdictWith('hsaKmt*', '!hsaKmtGone')).toBe('blocked')
    expect(await verdictWith(`${'*?'.repeat(17)}x`)).toBe('blocked')
    expect(await verdictWith('hsaKmt*', '!hsaKmtOpen')).toBe('ready')
  })

  test('can give a component more names', async () => {
    const idsWith = async (policy) => (await diff(newer, policy)).findings.map(({ id }) => id)
    expect(await idsWith({ components: { thunk: ['libhsakmt'] } })).toEqual(['symbol-removed:thunk:x86_64:libhsakmt'])
    expect(await idsWith({})).toEqual(['symbol-removed:hsakmt:x86_64:libhsakmt'])
  })

  test.each([
    [' \n', 2, 'the file is empty'],
    ['# targets: [gfx900]\n', 1, 'it sets nothing'],
    ['private: ["!hsaKmtOpen"]\n', 1, 'only exceptions'],
    ['private: ["internal_*"]\n', 1, ''],
  ])('that reads %j is not taken without a word', async (text, code, words) => {
    const result = await rocmHealth(['diff', older, newer, '--policy', scratch.file('policy.yaml', text)])
    expect(result).toMatchObject({
      code,
      stderr: words ? expect.stringContaining(words) : expect.not.stringContaining('policy'),
    })
  })
})
