import type { Finding } from '../resources'
import { lineDemangler } from '../demangle'
import { stampOf } from '../verdict/stamp'
import type { JudgedFinding } from '../verdict/verdict'

const LISTED_CHARACTERS = 16_000

export function findingJson(finding: JudgedFinding): Finding {
  return { ...finding, symbolCount: finding.symbols.length, extent: stampOf(finding) }
}

export async function withReadableDetails(findings: Finding[]): Promise<Finding[]> {
  const rewrite = await lineDemangler(findings.flatMap(({ details }) => details))
  return findings.map((finding) => ({ ...finding, details: finding.details.map(rewrite) }))
}

/** A finding can name thousands of kernels of 700 characters each, so a list of findings gives only the first. */
export function firstOf(names: string[]): string[] {
  let used = 0
  return names.filter((name) => (used += name.length) <= LISTED_CHARACTERS)
}

export function abridged(findings: Finding[]): Promise<Finding[]> {
  const abridge = (finding: Finding): Finding => ({
    ...finding,
    symbols: firstOf(finding.symbols),
    seen: firstOf(finding.seen),
  })
  return withReadableDetails(findings.map(abridge))
}
