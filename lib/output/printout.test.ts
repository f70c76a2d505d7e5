import { describe, expect, test } from 'vitest'
import { library, release } from '@/test/support/facts'
import { assess } from '../verdict/assess'
import { judge } from '../verdict/verdict'
import { PRINTERS } from '.'
import { markdownPrintout } from './markdown'
import { textPrintout } from './text'

const readiness = judge(assess(release([library('librocfft.so.0')]), null), [])
const printout = { ...readiness, subject: 'debian sid', baseline: null, cautions: [] }

test.each([textPrintout, markdownPrintout])('%o has a "not checked" heading only above a list', async (print) => {
  expect(await print(printout)).toMatch(/Not checked[^]*no baseline/)
  const whole = await print({ ...printout, notChecked: [] })
  expect(whole).not.toContain('Not checked')
  expect(whole).toContain('No check was skipped.')
})

test.each(['text', 'markdown', 'sarif', 'junit'])("%s gives a finding's own remedy", async (format) => {
  const found = judge(assess(release([library('librocfft.so.0', { execStack: true })]), null))
  expect(await PRINTERS[format]({ ...printout, ...found })).toContain('Link librocfft.so.0 with `-Wl,-z,noexecstack`.')
})

test('a name in a remedy makes no markup in Markdown', async () => {
  const found = judge(assess(release([library('lib<b>`@all.so.0', { execStack: true })]), null))
  expect(await markdownPrintout({ ...printout, ...found })).toContain(
    '> Link lib\\<b\\>\\`@\u2060all.so.0 with `-Wl,-z,noexecstack`.',
  )
})

describe('a change that fixes one fault, keeps one and brings one', () => {
  const stack = (...faulty) =>
    release(
      ['librocblas', 'librocfft', 'librocrand'].map((name) =>
        library(`${name}.so.1`, { execStack: faulty.includes(name) }),
      ),
    )
  const before = stack('librocblas', 'librocfft')
  const report = (after, more = {}) => ({ ...printout, ...judge(assess(after, before)), baseline: 'old', ...more })
  const changed = stack('librocblas', 'librocrand')

  test.each(['text', 'markdown', 'junit'])('%s leads with new, then fixed, then carried over', async (format) => {
    const names = (await PRINTERS[format](report(changed))).match(/libroc(blas|fft|rand)/g)
    expect([...new Set(names)]).toEqual(['librocrand', 'librocfft', 'librocblas'])
  })

  test('SARIF raises no alert for what is fixed', async () => {
    const [{ results, properties }] = JSON.parse(await PRINTERS.sarif(report(changed, { failOn: 'new' }))).runs
    expect(results.map(({ baselineState }) => baselineState)).toEqual(['new', 'unchanged'])
    expect(properties).toMatchObject({
      gate: { outcome: 'fail' },
      fixed: [{ findingId: expect.stringContaining('rocfft') }],
    })
  })

  test('JUnit fails what the gate fails', async () => {
    const failures = async (after, failOn) => /failures="(\d)"/.exec(await PRINTERS.junit(report(after, { failOn })))[1]
    expect([await failures(changed, 'any'), await failures(changed, 'new'), await failures(before, 'new')]).toEqual([
      '2',
      '1',
      '0',
    ])
  })

  test('a pass does not call a blocked release ready', async () => {
    expect(await markdownPrintout(report(before, { failOn: 'new' }))).toMatch(
      /^## Passed, but still blocked: (?![^]*ready)/,
    )
    expect(await markdownPrintout(report(stack(), { failOn: 'new' }))).toMatch(/^## Passed: /)
  })
})

test.each(Object.keys(PRINTERS))('%s names a partial release and gives the link', async (format) => {
  const link = 'http://127.0.0.1/candidate?id=1'
  const partial = await PRINTERS[format]({ ...printout, partial: true, link })
  expect(partial).toContain('debian sid (partial release)')
  expect(partial).toContain(link)
  expect(await PRINTERS[format](printout)).not.toContain('(partial release)')
})

test("Markdown starts no line with a package's slash, and breaks GitLab's and GitHub's references", async () => {
  const references = [
    '%1',
    '~bug',
    '&1',
    '$1',
    '!1',
    '^alert#1',
    'GH-1',
    'PROJ-1',
    '[issue:1]',
    '*iteration:1',
    '_WWW.a.org',
  ]
  const [finding] = judge(assess(release([library('librocfft.so.0', { execStack: true })]), null)).findings
  const findings = [{ ...finding, message: `${references.join(' ')}\n/close`, details: ['```', '/merge'] }]
  const text = await markdownPrintout({ ...printout, findings, summary: '/approve' })
  expect(text).not.toMatch(/^\//m)
  const read = text.replaceAll('\\', '')
  expect(references.filter((each) => read.includes(each))).toEqual([])
  expect(read.replaceAll('\u2060', '')).toContain(references.join(' '))
})
