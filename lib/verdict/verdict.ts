import { remedyOf } from '../checks'
import type { NotChecked } from '../checks/not-checked'
import { counted } from '../words'
import type { Assessment } from './assess'
import { withOpenFindings } from './doubts'
import { covers, type Extent } from './extent'
import type { Finding } from './findings'
import type { FixedFinding } from './fixed'

export const VERDICTS = ['ready', 'blocked', 'unknown'] as const
export type Verdict = (typeof VERDICTS)[number]

/** What can change a release's verdict. */
export const VERDICT_CAUSES = ['snapshot', 'shipped', 'baseline', 'policy', 'waiver', 'source'] as const

/** A waiver that has neither expired nor been revoked. */
export interface ActiveWaiver {
  id: number
  findingId: string
  extent: Extent
  reason: string
  author: string
  expiresAt: string
  bugUrl?: string | null
  /** The release that it was made in, where that is an overlay's base. */
  base?: string
}

export interface JudgedFinding extends Finding {
  waiver: Omit<ActiveWaiver, 'findingId' | 'extent'> | null
}

interface Counts {
  /** Blockers, warnings and infos that are not waived. */
  blockers: number
  warnings: number
  infos: number
  waived: number
  /** Unwaived blockers and warnings that the baseline did not have. */
  new: number
}

export interface Readiness {
  verdict: Verdict
  /** The reason for the verdict, in a sentence. */
  summary: string
  counts: Counts
  findings: JudgedFinding[]
  fixed: FixedFinding[]
  notChecked: NotChecked[]
  /** Why the change from the baseline cannot be judged, or null. */
  changeDoubt: string | null
}

export function judge({ findings, fixed, notChecked, ...doubts }: Assessment, waivers: ActiveWaiver[] = []): Readiness {
  const judged = findings.map((finding): JudgedFinding => {
    const waiver = waivers.find(({ findingId, extent }) => findingId === finding.id && covers(extent, finding))
    return {
      ...finding,
      remedy: remedyOf(finding),
      waiver: waiver
        ? {
            id: waiver.id,
            reason: waiver.reason,
            author: waiver.author,
            expiresAt: waiver.expiresAt,
            ...(waiver.base && { base: waiver.base }),
            ...(waiver.bugUrl && { bugUrl: waiver.bugUrl }),
          }
        : null,
    }
  })
  const open = judged.filter(({ waiver }) => waiver === null)
  const { doubt, changeDoubt } = withOpenFindings(doubts, open)
  const count = (severity: string): number => open.filter((finding) => finding.severity === severity).length
  const counts = {
    blockers: count('blocker'),
    warnings: count('warning'),
    infos: count('info'),
    waived: judged.length - open.length,
    new: open.filter(({ status, severity }) => status === 'new' && severity !== 'info').length,
  }
  const verdict = counts.blockers > 0 ? 'blocked' : doubt ? 'unknown' : 'ready'
  const tally = [
    counts.blockers > 0 ? counted(counts.blockers, 'blocker') : 'No blockers',
    counts.warnings > 0 && counted(counts.warnings, 'warning'),
    counts.waived > 0 && `${counts.waived} waived`,
  ]
  const summary = `${tally.filter(Boolean).join(', ')}.${doubt ? ` ${doubt}` : ''}`
  return { verdict, summary, counts, findings: judged, fixed, notChecked, changeDoubt }
}
