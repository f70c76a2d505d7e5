import type { Comparison } from '../drift/comparison'
import { overlay } from '../release/overlay'
import type { ReleaseFacts } from '../release/stack'
import { slotOf } from '../ecosystems/version-order'
import type { Build } from '../facts'
import type { Finding } from './findings'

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
export function provenChanges(
  baseline: ReleaseFacts,
  facts: ReleaseFacts,
  { before, after }: Comparison,
  counterparts: Build[],
): ReleaseFacts {
  const isCounterpart = (build: Build): boolean => counterparts.some(({ id }) => id === build.id)
  const isSame = (a: Build, b: Build): boolean => slotOf(a) === slotOf(b) || (isCounterpart(a) && isCounterpart(b))
  const builds = facts.builds.filter((build) =>
    before.builds.every((old) => !isSame(old, build) || showsAsMuch(build, old)),
  )
  const isProven = (old: Build): boolean =>
    facts.builds.some((build) => isSame(old, build))
      ? builds.some((build) => isSame(old, build))
      : after.complete && after.unreadable.length === 0
  const unproven = { ...baseline, builds: baseline.builds.filter((old) => !isProven(old)), policy: facts.policy }
  return overlay(unproven, { ...facts, builds, unreadable: [], passedOver: [], files: new Map() })
}

export function asFixed({ id, check, severity, component, version, library, message, ...rest }: Finding): FixedFinding {
  return { id, check, severity, component, package: rest.package, version, library, message }
}
