import { loadStack } from '../../db/stacks'
import type { Store } from '../../db/store'
import { contentHash } from '../../facts/fact-set'
import { symbolKey } from '../../release/symbols'
import type { FaultState, LibraryDrift } from '../../resources'
import { sonameStem } from '../../rocm/components'
import { processorOf } from '../../rocm/targets'
import type { Finding } from '../../verdict/findings'
import { isOfDrift } from '../../verdict/inspections'
import { keptPerSnapshot } from './kept'
import type { JudgedStep, Sides } from './steps'

const exportsAgain = keptPerSnapshot(
  async ({ db }, { snapshot, finding }: Sides & { finding: Finding }): Promise<boolean> => {
    const { members } = await loadStack(db, snapshot)
    const own = members.filter(
      ({ name, file }) => name === finding.library && file.architecture === finding.architecture,
    )
    const exported = new Set(
      own.flatMap(({ file }) => file.exports.items().flatMap((each) => [each.name, symbolKey(each)])),
    )
    return finding.symbols.every((symbol) => exported.has(symbol))
  },
  ({ finding }) => contentHash(JSON.stringify([finding.id, finding.symbols])),
)

function driftAbout({ library, architecture }: Finding, { drift }: JudgedStep): LibraryDrift[] {
  const stem = sonameStem(library ?? '')
  return drift.filter(
    (each) => each.architecture === architecture && sonameStem((each.after ?? each.before)?.library ?? '') === stem,
  )
}

/** What the last of `later`, the steps since a finding of drift, leaves of it. */
async function driftState(store: Store, finding: Finding, later: JudgedStep[], step: JudgedStep): Promise<FaultState> {
  const own = driftAbout(finding, step)
  const isUploaded = step.json.uploads.some(({ component }) => component === finding.component)
  if (finding.check === 'library-removed') {
    const isNeeded = (name: string): boolean => step.findings.some(({ items }) => items.includes(name))
    if (own.some(({ after }) => after)) return 'fixed'
    if (finding.kind === 'dropped') return isUploaded ? 'unknown' : 'open'
    return !step.outline.holdsAllPackages ? 'unknown' : isNeeded(finding.library ?? '') ? 'open' : 'fixed'
  }
  if (!step.outline.components.has(finding.component) && !step.outline.holdsAllPackages) return 'unknown'
  if (own.length > 0 && own.every(({ status }) => status === 'removed')) return 'gone'
  // Programs have no drift to follow.
  if (own.length === 0) return isUploaded ? 'unknown' : 'open'
  if (finding.check === 'runtime-dropped-gpu') {
    // Either the runtime or each library that it hit can mend it, and drift does not show that all did.
    const rows = step.drift.flatMap(({ targets }) => targets ?? [])
    return isUploaded || rows.some(({ gained, target }) => gained && finding.targets.includes(target))
      ? 'unknown'
      : 'open'
  }
  if (finding.check === 'target-lost') {
    const rows = later.flatMap((each) => driftAbout(finding, each)).flatMap(({ targets }) => targets ?? [])
    const gained = rows.filter((row) => row.gained).map(({ target }) => target)
    if (finding.targets.every((target) => gained.includes(processorOf(target)))) return 'fixed'
    return own.some(({ after, targets }) => after && !targets) ? 'unknown' : 'open'
  }
  if (own.some(({ status }) => status === 'not-checked')) return 'unknown'
  // A new soname is the remedy for a broken interface.
  if (own.every(({ after }) => after?.library !== finding.library)) return 'fixed'
  if (!isUploaded) return 'open'
  if (finding.check === 'symbol-removed') return (await exportsAgain(store, { ...step, finding })) ? 'fixed' : 'open'
  const isUntouched = own.every(({ types, exports }) =>
    finding.check === 'object-size-changed' ? exports?.changed === 0 : types?.breaking === 0,
  )
  return isUntouched ? 'open' : 'unknown'
}

/** A finding also leaves when its package is absent or unreadable, so only what the assessment proves is fixed. */
function presentState({ id, component }: Finding, { findings, fixed, json }: JudgedStep): FaultState {
  const now = findings.find((each) => each.id === id)
  if (now) return now.severity === 'blocker' ? 'open' : 'fixed'
  if (!fixed.includes(id)) return 'unknown'
  return json.uploads.some((upload) => upload.component === component && upload.to === null) ? 'gone' : 'fixed'
}

export function hasEnded(states: (FaultState | null)[]): boolean {
  return states.includes('fixed') || states.includes('gone')
}

/** What each later step makes of a blocker, up to the one that fixes it. */
export async function laterStates(store: Store, finding: Finding, later: JudgedStep[]): Promise<FaultState[]> {
  const states: FaultState[] = []
  for (const [at, step] of later.entries()) {
    if (hasEnded(states)) break
    const state = isOfDrift(finding)
      ? await driftState(store, finding, later.slice(0, at + 1), step)
      : presentState(finding, step)
    // A step that leaves a library alone cannot settle a doubt about it.
    states.push(isOfDrift(finding) && state === 'open' && states.at(-1) === 'unknown' ? 'unknown' : state)
  }
  return states
}
