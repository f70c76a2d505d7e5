import { checkById } from '../checks'
import { listed } from '../words'
import { evidenceOf, headline, standingOf, type Report } from './report'

export async function textReport(report: Report): Promise<string> {
  const evidence = await evidenceOf(report.findings)
  const findings = report.findings.map((finding) => {
    const needsWork = finding.severity !== 'info' && !finding.waiver
    return [
      `${finding.severity.toUpperCase()}  ${finding.id}  (${standingOf(finding)})`,
      `  ${finding.message}`,
      ...(evidence.get(finding) ?? []).map((line) => `    ${line}`),
      ...(needsWork ? [`  What to do: ${checkById(finding.check)?.remedy}`] : []),
    ].join('\n')
  })
  const notChecked = report.notChecked.map(
    ({ message, items }) => `  - ${message}${items.length > 0 ? ` (${listed(items)})` : ''}`,
  )
  const head = [`${report.verdict.toUpperCase()}: ${headline(report)}`, report.summary, ...report.cautions]
  return [head.join('\n'), ...findings, ['Not checked:', ...notChecked].join('\n')].join('\n\n')
}
