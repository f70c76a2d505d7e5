import { checkById, CHECKS } from '../checks'
import type { DriftCheck } from '../checks/check'
import { groupBy } from '../collections'
import { comparePackage } from '../drift/comparison'
import type { Sides } from '../drift/pair'
import { slotOf } from '../ecosystems/version-order'
import type { Build } from '../facts'
import { whyPackageAbsent } from '../release/absence'
import { overlay } from '../release/overlay'
import { buildsNamed, librariesOfStem, originOf, stackOf, type ReleaseFacts, type Stack } from '../release/stack'
import { sonameStem } from '../rocm/components'
import { worstFirst, type Finding } from './findings'
import { stateFindings } from './inspections'
import { blockerBetween, componentsHolding, doubtsUnder, hiddenFindings } from './watch'

/** A finding of the baseline that is gone, as the baseline had it. */
export type FixedFinding = Pick<
  Finding,
  'id' | 'check' | 'severity' | 'component' | 'package' | 'version' | 'library' | 'message'
>

function showsAsMuch(build: Build, old: Build): boolean {
  const isWeaker = old.evidence === 'measured' && build.evidence !== 'measured'
  return !isWeaker && Object.keys(old.versions).every((kind) => kind in build.versions)
}

/**
 * The baseline with only those changes that the newer side proves. A fault also leaves the findings when its package,
 * or one that it rests on, is absent, unreadable or known by a report alone, and here it stays.
 */
function provenChanges({ before, after }: Sides): ReleaseFacts {
  const { facts } = after
  const placeOf = (build: Build): string => (facts.counterparts?.includes(build.id) ? '' : slotOf(build))
  const older = groupBy(before.builds, placeOf)
  const builds = facts.builds.filter((build) =>
    (older.get(placeOf(build)) ?? []).every((old) => showsAsMuch(build, old)),
  )
  const held = new Set(facts.builds.map(placeOf))
  const shown = new Set(builds.map(placeOf))
  const isProven = (old: Build): boolean =>
    held.has(placeOf(old)) ? shown.has(placeOf(old)) : whyPackageAbsent(after, old) === 'absent'
  const unproven = {
    ...before.facts,
    builds: before.facts.builds.filter((old) => !isProven(old)),
    policy: facts.policy,
  }
  return overlay(unproven, { ...facts, builds, unreadable: [], passedOver: [], files: new Map() })
}

function without(findings: Finding[], others: Finding[]): Finding[] {
  const ids = new Set(others.map(({ id }) => id))
  return findings.filter(({ id }) => !ids.has(id))
}

function isDeleted({ library, architecture }: Finding, sides: Sides): boolean {
  return librariesOfStem(sides.before, sonameStem(library ?? '')).some(
    (old) =>
      old.name === library &&
      old.file.architecture === architecture &&
      comparePackage(sides, old.build.name).removed.includes(old),
  )
}

/** Drift also leaves the findings when its whole library goes, or the release stops showing what it was seen in. */
export function isOutOfSight(finding: Finding, sides: Sides): boolean {
  return isDeleted(finding, sides) || hiddenFindings(sides, finding.component).some(({ id }) => id === finding.id)
}

/** What a later release makes of a blocker of drift from `sides.before`, by the comparison that its watch makes. */
export function fateOfDrift(finding: Finding, sides: Sides): Finding | 'fixed' | 'gone' | 'unknown' {
  const { before, after } = sides
  const standing = blockerBetween(sides, finding)
  if (standing) return standing
  const since = { id: 0, stack: before, inUse: [] }
  const isDoubted = (component: string): boolean =>
    hiddenFindings(sides, component).some(({ id }) => id === finding.id) ||
    ((checkById(finding.check) as DriftCheck).aspect === 'types' &&
      doubtsUnder({ since, component, blockers: [] }, after).length > 0)
  if (componentsHolding(finding, before).some(isDoubted)) return 'unknown'
  return finding.check !== 'library-removed' && isDeleted(finding, sides) ? 'gone' : 'fixed'
}

/** What a finding's check could not check in its package, and the finding could lie in. */
function leftOutOf({ check: id, package: name, symbols }: Finding, stack: Stack): string[] {
  const check = checkById(id)
  if (!check || 'compare' in check) return []
  const entries =
    'inspect' in check
      ? buildsNamed(stack, name ?? '').flatMap((build) => check.notChecked?.(stack, build) ?? [])
      : check.notChecked(stack)
  // A library from outside ROCm is no part of any finding, and imports are no part of one about sonames.
  const beside = ['external', ...(symbols.length > 0 ? [] : ['imports-from-report', 'unknown-imports'])]
  return entries.flatMap(({ kind, items }) => (beside.includes(kind) ? [] : items.map((item) => `${kind} ${item}`)))
}

/** A finding that leaves just as its check begins to pass over something may be in that part. */
function isCheckedAsWell(finding: Finding, { before, after }: Sides): boolean {
  if (after.policy.severity[finding.check] === 'off') return false
  const known = leftOutOf(finding, before)
  return leftOutOf(finding, after).every((each) => known.includes(each))
}

/** The baseline's own findings that the release, which has `present`, is known to be without. */
export function fixedFindings(sides: Sides, present: Finding[]): FixedFinding[] {
  const { before, after } = sides
  const gone = without(stateFindings(before), present).filter((finding) => isCheckedAsWell(finding, sides))
  if (gone.length === 0) return []
  const checks = CHECKS.filter(({ id }) => gone.some(({ check }) => check === id))
  return without(gone, stateFindings(stackOf(provenChanges(sides), originOf(after)), checks))
    .sort(worstFirst)
    .map(asFixed)
}

export function asFixed({ id, check, severity, component, version, library, message, ...rest }: Finding): FixedFinding {
  return { id, check, severity, component, package: rest.package, version, library, message }
}
