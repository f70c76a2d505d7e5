import { diffPaths } from '@/ingest/diff'
import { policyFor } from '@/lib/policy'
import { scratchSpace } from '../fixtures/files'
import { typedRelease, type Changes } from './typed-packages'

/** One check's findings when `typedRelease` changes, with its headers parsed. */
export async function typedFindings(check: string, after: Changes, before: Changes = {}) {
  const scratch = scratchSpace()
  const side = (version: string, changes: Changes) => ({
    path: scratch.folder(typedRelease(version, changes)),
    policy: policyFor({}),
  })
  const assessment = await diffPaths(side('6.1-1', before), side('6.4-1', after), { progress() {} }).finally(
    scratch.remove,
  )
  return assessment.findings.filter((finding) => finding.check === check)
}
