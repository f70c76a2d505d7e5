import { evidenceOf, headline, notCheckedInWords, remedyFor, statusInWords, type Report } from './report'

export async function textReport(report: Report): Promise<string> {
  const evidence = await evidenceOf(report.findings)
  const findings = report.findings.map((finding) => {
    const remedy = remedyFor(finding)
    return [
      `${finding.severity.toUpperCase()}  ${finding.id}  (${statusInWords(finding)})`,
      `  ${finding.message}`,
      ...(evidence.get(finding) ?? []).map((line) => `    ${line}`),
      ...(remedy ? [`  What to do: ${remedy}`] : []),
    ].join('\n')
  })
  const notChecked = report.notChecked.map((each) => `  - ${notCheckedInWords(each)}`)
  const head = [`${report.verdict.toUpperCase()}: ${headline(report)}`, report.summary, ...report.cautions]
  return [head.join('\n'), ...findings, ['Not checked:', ...notChecked].join('\n')].join('\n\n')
}
