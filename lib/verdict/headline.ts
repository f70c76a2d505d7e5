import { counted } from '../words'
import { failsGate } from './gate'
import type { Readiness, Verdict } from './verdict'

export interface Standing {
  /** The release's own verdict now. */
  verdict: Verdict
  /** Whether the candidate was judged on today's release, against the baseline that this verdict has. */
  isComparable: boolean
}

function fateOfRelease(verdict: Verdict, standing: Standing): string {
  if (verdict === 'unknown') return 'the release cannot be judged'
  if (!standing.isComparable)
    return `the release as it stands ${standing.verdict === 'unknown' ? 'cannot be judged' : `is ${standing.verdict}`}`
  if (verdict === 'blocked') return `the release ${standing.verdict === 'blocked' ? 'is still' : 'would be'} blocked`
  if (standing.verdict === 'blocked') return 'it would unblock the release'
  return `the release ${standing.verdict === 'ready' ? 'stays' : 'would be'} ready`
}

/** What the upload brings, and then what becomes of the release. */
export function candidateHeadline({ verdict, findings, counts, changeDoubt }: Readiness, standing: Standing): string {
  const blockers = findings.filter((finding) => failsGate(finding, 'new')).length
  if (blockers > 0) return `Brings ${counted(blockers, 'new blocker')}`
  if (changeDoubt) return 'This upload cannot be judged'
  const waived = findings.filter(({ status, waiver }) => status === 'new' && waiver).length
  const brought = [
    counts.new > 0 && counted(counts.new, 'new warning'),
    waived > 0 && counted(waived, 'waived finding'),
  ]
  return `Brings ${brought.filter(Boolean).join(' and ') || 'nothing new'}; ${fateOfRelease(verdict, standing)}`
}
