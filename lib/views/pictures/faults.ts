import { findRelease } from '../../db/releases'
import { verdictBefore, verdictOf } from '../../db/selection'
import type { Store } from '../../db/store'
import type { Blocker, Fault, FaultsPicture, ReleaseChanges } from '../../resources'
import { findingsFor } from '../../use-cases/assess'
import { judgeSelection, RECENT_STEPS } from '../../use-cases/verdict-log'
import { carriesOver } from '../../verdict/carried'
import type { Finding } from '../../verdict/findings'
import { isOfDrift } from '../../verdict/inspections'
import { blockerOf, mostHurtFirst } from './blockers'
import { hasEnded, laterStates } from './fault-states'
import { axisOf, judged, releaseSpan, snapshotSpan, type JudgedStep } from './steps'
import { ofComponent, type PictureQuery } from './targets'

async function faultsIn(store: Store, steps: JudgedStep[], component?: string): Promise<Fault[]> {
  const faults: Fault[] = []
  for (const [at, { findings, baseline }] of steps.entries()) {
    for (const finding of ofComponent(findings, component).filter(({ severity }) => severity === 'blocker')) {
      const followed = faults.find(({ id, cells }) => id === finding.id && cells[at] === 'open')
      if (followed && !isOfDrift(finding)) {
        Object.assign(followed, blockerOf(finding, findings))
        continue
      }
      const first = baseline && finding.status === 'new' ? 'new' : 'open'
      const states = [first, ...(await laterStates(store, finding, steps.slice(at + 1)))] as const
      faults.push({ ...blockerOf(finding, findings), cells: steps.map((_, index) => states[index - at] ?? null) })
    }
  }
  return faults
}

export async function faultsPicture(store: Store, query: PictureQuery): Promise<FaultsPicture> {
  const { axis, steps } = await axisOf(store, query)
  const isOver = ({ cells }: Fault): number => Number(hasEnded(cells))
  const birth = ({ cells }: Fault): number => cells.findIndex(Boolean)
  const rows = await faultsIn(store, steps, query.component)
  return { ...axis, rows: rows.sort((a, b) => isOver(a) - isOver(b) || birth(b) - birth(a) || mostHurtFirst(a, b)) }
}

/** The news under a release's verdict: which of its blockers the newest step brought, and which that step fixed. */
export async function releaseChanges(
  store: Store,
  query: { distro: string; release: string },
): Promise<ReleaseChanges> {
  const release = await findRelease(store.db, query.distro, query.release)
  const within = await snapshotSpan(store.db, release, RECENT_STEPS)
  const { sides } = within.total > 1 ? within : await releaseSpan(store.db, release.distro, RECENT_STEPS, release)
  const steps = await judged(store, sides)
  const newest = steps.at(-1) as JudgedStep
  const { findings } = await judgeSelection(store, verdictOf(release))
  const blockers = findings.filter(({ severity }) => severity === 'blocker')
  const open = blockers.filter(({ waiver }) => !waiver)
  const previous = await verdictBefore(store.db, release.current)
  const before = previous && (await findingsFor(store, previous)).findings
  const isNew = (finding: Finding): boolean =>
    before
      ? !before.some((old) => old.id === finding.id && carriesOver(old, finding))
      : newest.baseline !== null && finding.status === 'new'
  const listOf = (some: Finding[]): Blocker[] => some.map((finding) => blockerOf(finding, open)).sort(mostHurtFirst)
  const fixed = (await faultsIn(store, steps)).filter(
    ({ id, cells }) => cells.at(-1) === 'fixed' && !blockers.some((each) => each.id === id),
  )
  return {
    step: newest.json,
    new: listOf(open.filter(isNew)),
    fixed: fixed.map(({ cells, ...blocker }) => blocker).sort(mostHurtFirst),
    standing: listOf(open.filter((finding) => !isNew(finding))),
  }
}
