// Runs the checks, each on one package at a time, so that a changed release runs them only where it must.
import { CHECKS } from '../checks'
import type { Check, Observation } from '../checks/check'
import { groupBy, oncePer } from '../collections'
import { comparePackage, packageNames } from '../drift/comparison'
import { derivedAgainst, type Sides } from '../drift/pair'
import { derived } from '../memo'
import { gathered, type Stack } from '../release/stack'
import { findingsOf, type Finding } from './findings'

const inspectionBy = oncePer((check: Check): ((stack: Stack) => Observation[]) => {
  if ('inspect' in check) return gathered((stack, build) => check.inspect(stack, build))
  return derived((stack: Stack) => ('inspectRelease' in check ? check.inspectRelease(stack) : []))
})

const comparisonBy = oncePer((check: Check) =>
  derivedAgainst((sides, name: string) => ('compare' in check ? check.compare(comparePackage(sides, name)) : [])),
)

const STATE_CHECKS = CHECKS.filter((check) => !('compare' in check))
const DRIFT_CHECKS = CHECKS.filter((check) => 'compare' in check)

/** What a release shows by itself, with no baseline. */
export function stateFindings(stack: Stack, checks: Check[] = STATE_CHECKS): Finding[] {
  return checks.flatMap((check) => findingsOf(check, inspectionBy(check)(stack), stack))
}

/** All sonames of a stem share a finding. These are its parts, one for each soname, by the finding's ID. */
export const findingsBySoname = derived((stack: Stack) => {
  const parts = STATE_CHECKS.flatMap((check) =>
    [...groupBy(inspectionBy(check)(stack), ({ subject }) => subject.library).values()].flatMap((own) =>
      findingsOf(check, own, stack),
    ),
  )
  return groupBy(parts, ({ id }) => id)
})

export function driftFindings(sides: Sides): Finding[] {
  const names = packageNames(sides)
  return DRIFT_CHECKS.flatMap((check) =>
    findingsOf(
      check,
      names.flatMap((name) => comparisonBy(check)(sides, name)),
      sides.after,
    ),
  )
}
