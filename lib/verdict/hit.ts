import { distinct, groupBy, oncePer } from '../collections'
import type { Finding } from './findings'

interface Hit {
  applications: string[]
  /** ROCm's own, and those of applications that hold no binary. */
  packages: string[]
}

export function hitBy(findings: Finding[]): Hit {
  const applications = distinct(findings.flatMap((finding) => finding.applications))
  const users = findings.flatMap(({ importers, rebuild, package: own }) =>
    [...rebuild, ...importers.map((importer) => importer.package)].filter((name) => name !== own),
  )
  return { applications, packages: distinct(users).filter((name) => !applications.includes(name)) }
}

const followersAmong = oncePer((findings: Finding[]) =>
  groupBy(
    findings.flatMap((finding) => finding.causes.map((cause) => ({ cause, finding }))),
    ({ cause }) => cause,
  ),
)

/** `others` are the findings beside it, of which some may follow from it. */
export function hitWithFollowers(finding: Finding, others: Finding[]): Hit {
  const victims = (followersAmong(others).get(finding.id) ?? []).flatMap((each) => each.finding.package || [])
  return hitBy([{ ...finding, rebuild: [...finding.rebuild, ...victims] }])
}
