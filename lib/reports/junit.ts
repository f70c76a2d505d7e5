import { xml } from './escape'
import { evidenceOf, headline, statusInWords, type Report } from './report'

/** A blocker fails, a waived finding or something not checked is skipped, and an unknown verdict is an error. */
export async function junitReport(report: Report): Promise<string> {
  const evidence = await evidenceOf(report.findings)
  const testCase = (group: string, name: string, body: string): string =>
    `    <testcase classname="${xml(group)}" name="${xml(name)}">${body}</testcase>`
  const isUnknown = report.verdict === 'unknown'
  const cases = [
    testCase(
      'rocm-health',
      'verdict',
      isUnknown ? `<error message="${xml(report.summary)}"/>` : `<system-out>${xml(report.summary)}</system-out>`,
    ),
    ...report.findings.map((finding) => {
      const text = xml([finding.message, ...(evidence.get(finding) ?? [])].join('\n'))
      const failure = `<failure type="${finding.check}" message="${xml(finding.message)}">${text}</failure>`
      const outcome = finding.severity === 'blocker' ? failure : `<system-out>${text}</system-out>`
      return testCase(
        finding.check,
        finding.id,
        finding.waiver ? `<skipped message="${xml(statusInWords(finding))}"/>` : outcome,
      )
    }),
    ...report.notChecked.map(({ message, items }) =>
      testCase('not-checked', message, `<skipped message="${xml(items.join(', '))}"/>`),
    ),
  ]
  const skipped = report.counts.waived + report.notChecked.length
  const totals = `tests="${cases.length}" failures="${report.counts.blockers}" errors="${Number(isUnknown)}" skipped="${skipped}"`
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites>',
    `  <testsuite name="${xml(headline(report))}" ${totals}>`,
    ...cases,
    '  </testsuite>',
    '</testsuites>',
  ].join('\n')
}
