import { afterAll, describe, test } from 'vitest'
import { writeScan } from '@/ingest/transfer/write'
import { emptyContents } from '@/lib/facts'
import { scratchSpace } from '@/test/fixtures/files'
import { rocmHealth } from '../support/product'
import { faultyPackage, fft } from './inputs'

const scratch = scratchSpace()
afterAll(scratch.remove)

const FFT = 'librocfft0_6_amd64.deb'
const side = (bytes) => scratch.folder({ 'libextra1.deb': faultyPackage(), [FFT]: bytes })
const older = side(fft('6.1-1', ['gfx1010', 'gfx1011']))
const losing = side(fft('6.4-1', ['gfx1010']))
const cut = fft('6.4-1', ['gfx1010']).subarray(0, 900)
const diff = (...args) => rocmHealth(['diff', ...args, '--fail-on', 'new'])

describe.concurrent('diff --fail-on new', () => {
  test('passes beside an old blocker, and the verdict stays blocked', async ({ expect }) => {
    const { code, stdout } = await diff(older, older, '--json')
    const gate = { outcome: 'pass', new: [], carried: expect.arrayContaining([expect.stringMatching(/^exec-stack/)]) }
    expect([code, JSON.parse(stdout)]).toMatchObject([0, { verdict: 'blocked', gate }])
  })

  test('exits 3 when either side cannot be read, even if both fail alike or the baseline has nothing else', async ({
    expect,
  }) => {
    const unreadScan = scratch.file('old.rhx', '')
    await writeScan(unreadScan, {
      ...emptyContents(),
      unreadable: [{ name: 'librocfft0', file: FFT, cause: 'cut short' }],
    })
    const runs = [
      [older, side(cut)],
      [side(cut), side(cut)],
      [unreadScan, scratch.folder({ [FFT]: fft('6.4-1', ['gfx1010']) })],
    ].map(async (sides) => (await diff(...sides)).code)
    expect(await Promise.all(runs)).toEqual([3, 3, 3])
  })

  test('prints an entry that waives the new blocker once it has a reason', async ({ expect }) => {
    const { code, stdout: entry } = await diff(older, losing, '--print-waivers')
    const under = (text) => diff(older, losing, '--waivers', scratch.file('waivers.yaml', text))
    const filled = entry.replace('reason:', 'reason: Dropped upstream')
    const [empty, blank, waived, expired] = await Promise.all(
      ['', entry, filled, filled.replace(/expires: .*/, 'expires: 2020-01-01')].map(under),
    )
    expect([code, empty.code, blank.code, waived.code, expired.code]).toEqual([1, 1, 2, 0, 1])
    expect(empty.stdout).toContain(entry.split('\n')[1])
    expect(blank.stderr).toMatch(/waivers\.yaml, line 3: .*say why/)
    expect(waived.stdout).toMatch(/^PASSED, BUT STILL BLOCKED[^]*Dropped upstream/)
    expect(expired.stdout).toContain('expired on 2020-01-01')
  })

  test('refuses an entry without its soname, and names a command that prints it again', async ({ expect }) => {
    const { stdout: entry } = await diff(older, losing, '--print-waivers')
    const file = scratch.file('my waivers.yaml', entry.replace('reason:', 'reason: r').replace(/ +library:.*\n/, ''))
    const [refused, again] = await Promise.all(
      [[], ['--print-waivers']].map((more) => diff(older, losing, '--waivers', file, ...more)),
    )
    expect([refused.code, again.stdout]).toEqual([1, entry])
    expect(refused.stdout).toContain(
      `rocm-health diff ${older} ${losing} --fail-on new --waivers '${file}' --print-waivers`,
    )
  })
})
