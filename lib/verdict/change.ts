import { notCheckedFrom } from '../checks/not-checked'
import { distinct } from '../collections'
import { comparePackage } from '../drift/comparison'
import { derivedAgainst, type Sides } from '../drift/pair'
import { SEVERITIES } from '../policy/severity'
import { typedStack, type WithTypes } from '../release/headers/typed-stack'
import type { Inputs } from '../release/inputs'
import { overlay, renamed } from '../release/overlay'
import { librariesOfStem, type Stack } from '../release/stack'
import { sonameStem } from '../rocm/components'
import { sortedTargets } from '../rocm/targets'
import { assessStack, presentFindings, type Assessment } from './assess'
import { carriesOver } from './carried'
import { covers, seenInBoth } from './extent'
import { worstFirst, type Finding } from './findings'
import { asFixed } from './fixed'

type Findings = Omit<Assessment, 'fixed'>

function isWorse(a: Finding, b: Finding): boolean {
  return SEVERITIES.indexOf(a.severity) < SEVERITIES.indexOf(b.severity)
}

/** One finding that lists both, so that its waiver still holds once the upload is part of the release. */
function widened(brought: Finding, whole: Finding): Finding {
  const both = (field: 'targets' | 'symbols' | 'types' | 'items' | 'applications' | 'details'): string[] =>
    distinct([...brought[field], ...whole[field]])
  return {
    ...brought,
    severity: isWorse(whole, brought) ? whole.severity : brought.severity,
    targets: sortedTargets(both('targets')),
    symbols: both('symbols'),
    types: both('types'),
    items: both('items'),
    seen: seenInBoth(brought, whole),
    applications: both('applications'),
    details: [`Against the release before, with what the release had already: ${whole.message}`, ...both('details')],
  }
}

/** Drift also vanishes when the upload hides what showed it, as a report in the place of a binary does. */
function checksAsMuch(after: Findings, before: Findings): boolean {
  const skipped = ({ notChecked }: Findings): string[] =>
    notChecked.flatMap(({ what, items }) => [what, ...items.map((item) => `${what} ${item}`)])
  const known = new Set(skipped(before))
  return skipped(after).every((each) => known.has(each))
}

/** What a library had lost is not back when the whole library goes. */
function isAboutDeleted({ library, architecture }: Finding, sides: Sides): boolean {
  return librariesOfStem(sides.before, sonameStem(library ?? '')).some(
    (old) =>
      old.name === library &&
      old.file.architecture === architecture &&
      comparePackage(sides, old.build.name).removed.includes(old),
  )
}

/**
 * Against the release as it is, an upload shows its own faults and none of the release's drift, which blocks all the
 * same. `sides` are the changed release and the release's own baseline, against which it had `before`.
 */
function withReleaseDrift(change: Assessment, sides: Sides, before: Findings): Assessment {
  const after = presentFindings(sides.after, sides.before)
  const findings = new Map(change.findings.map((finding) => [finding.id, finding]))
  const earlier = new Map(before.findings.map((finding) => [finding.id, finding]))
  for (const whole of after.findings) {
    const { id } = whole
    const brought = findings.get(id)
    const old = earlier.get(id)
    if (brought && covers(brought, whole)) continue
    const isOld = old !== undefined && carriesOver(old, whole)
    if (brought && !(isOld && isWorse(whole, brought))) findings.set(id, widened(brought, whole))
    else {
      findings.set(id, { ...whole, status: isOld ? 'carried' : 'new' })
      // A lesser fault of the upload must neither hide behind the release's blocker nor make that one look new.
      if (brought) findings.set(`${id}:upload`, { ...brought, id: `${id}:upload` })
    }
  }
  const isMended = (old: Finding): boolean =>
    old.severity !== 'info' &&
    !findings.has(old.id) &&
    !change.fixed.some(({ id }) => id === old.id) &&
    !isAboutDeleted(old, sides)
  const mended = checksAsMuch(after, before) ? before.findings.filter(isMended) : []
  return {
    findings: [...findings.values()].sort(worstFirst),
    fixed: [...change.fixed, ...mended.map(asFixed)],
    notChecked: notCheckedFrom([...change.notChecked, ...after.notChecked]),
    doubt: change.doubt ?? after.doubt,
    changeDoubt: change.changeDoubt,
  }
}

/** What a change goes into. */
export interface Base {
  release: Stack
  /** The release's own baseline. Its drift from that stays a fault after the change. */
  baseline: Stack | null
  /** Findings are new against `baseline`, in place of the release as it is. */
  isBaselineChosen?: boolean
}

export interface JudgedChange {
  assessment: Assessment
  /** The release with the change. */
  after: Stack
  /** What its findings are new against. */
  before: Stack | null
}

const standingFindings = derivedAgainst(({ before, after }) => presentFindings(after, before))

/** The one rule for a change, wherever it comes from: the release is judged as it would be with these packages put in. */
export async function judgeChange(base: Base, change: Inputs, withTypes: WithTypes): Promise<JudgedChange> {
  const { release, baseline, isBaselineChosen } = base
  const before = isBaselineChosen ? baseline : release
  // What the change leaves alone is found for the release first, where the next change finds it again.
  if (before) standingFindings({ before, after: release }, null)
  const standing = baseline && standingFindings({ before: baseline, after: release }, null)
  await withTypes(release)
  // A package that comes back under a new name answers for its libraries, in a partial release too.
  const ids = renamed(release.facts.builds, change.builds).flatMap((both) => both.map(({ id }) => id))
  const facts = { ...overlay(release.facts, change), counterparts: ids.length > 0 ? ids : undefined }
  const after = await typedStack(facts, withTypes, release)
  const own = assessStack(after, before)
  const assessment = standing && !isBaselineChosen ? withReleaseDrift(own, { before: baseline, after }, standing) : own
  return { assessment, after, before }
}
