import { expect, test } from 'vitest'
import { library, release } from '@/test/support/facts'
import { StoredFindings } from '../use-cases/assess'
import { assess } from '../verdict/assess'
import { judge } from '../verdict/verdict'

test('findings and entries that were stored before there were kinds still show', () => {
  const assessment = assess(release([library('librocfft.so.0', { execStack: true })]), null)
  const entry = { what: 'drift', message: 'Drift, since there is no baseline to compare with.', items: [] }
  const old = {
    ...assessment,
    findings: assessment.findings.map(({ kind, fields, remedy, ...rest }) => rest),
    notChecked: [entry],
  }
  expect(judge(StoredFindings.parse(old))).toMatchObject({
    findings: [{ kind: 'unclassified', fields: {}, remedy: 'Link the binary with `-Wl,-z,noexecstack`.' }],
    notChecked: [{ ...entry, kind: 'unclassified' }],
  })
})
