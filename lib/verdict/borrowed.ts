// An upload is judged among the packages of the baseline that it leaves alone. It answers for what it does to them, and
// not for what was wrong with them before.
import { isDeepStrictEqual } from 'node:util'
import type { Comparison, Pair } from '../drift/comparison'
import { headerPackages } from '../release/headers/header-packages'
import { stackOf, type Member, type ReleaseFacts, type Stack } from '../release/stack'
import type { Subject } from '../checks/check'
import { skipped, type Skipped } from '../checks/not-checked'
import type { Build } from '../facts'
import { inspections, wasThere } from './carried'
import { findingsOf, type Finding } from './findings'

function isBorrowed({ borrowed }: Stack, { id }: Pick<Build, 'id'>): boolean {
  return borrowed?.has(id) ?? false
}

/** A borrowed library is compared with itself only where the upload changes its headers or its side code. */
export function withoutUntouched(comparison: Comparison): Comparison {
  const { before, after } = comparison
  const headersOf = (stack: Stack, member: Member): unknown[] =>
    headerPackages(stack, member).fitting.map(({ id, api }) => [id, api?.key])
  const isUntouched = (pair: Pair): boolean =>
    [pair.before, pair.after, ...pair.before.side, ...pair.after.side].every(({ build }) => isBorrowed(after, build)) &&
    isDeepStrictEqual(headersOf(before, pair.before), headersOf(after, pair.after))
  const pairs = comparison.pairs.filter((pair) => !isUntouched(pair))
  const alone = comparison.pairs.map((pair) => pair.before).filter((old) => !pairs.some((pair) => pair.before === old))
  return { ...comparison, pairs, unmatched: [...comparison.unmatched, ...new Set(alone)] }
}

function isAboutBorrowed(stack: Stack, subject: Subject): boolean {
  const named = stack.builds.filter(({ name }) => name === subject.package)
  const build = named.find(({ architecture }) => architecture === subject.architecture) ?? named[0]
  return build !== undefined && isBorrowed(stack, build)
}

/** What a release shows by itself, less the old faults of its borrowed packages, which are named as not checked. */
export function ownFindings(
  stack: Stack,
  before: Stack,
  baseline: ReleaseFacts,
): { findings: Finding[]; leftOut: Skipped[] } {
  // A stricter policy for the upload finds more in these packages, and that is no doing of the upload.
  const earlier = isDeepStrictEqual(before.policy, stack.policy)
    ? before
    : stackOf({ ...baseline, policy: stack.policy })
  const excused: string[] = []
  const findings = inspections(stack).flatMap(({ check, observations }) => {
    const own = observations.filter((observation) => {
      const parts = isAboutBorrowed(stack, observation.subject) ? findingsOf(check, [observation], stack) : []
      const isOld = parts.length > 0 && parts.every((part) => wasThere(part, earlier, stack))
      if (isOld) excused.push(observation.subject.package ?? '')
      return !isOld
    })
    return findingsOf(check, own, stack)
  })
  const ids = new Set(findings.map(({ id }) => id))
  return {
    findings: findings.map((finding) => ({ ...finding, causes: finding.causes.filter((id) => ids.has(id)) })),
    leftOut: skipped('untouched', excused),
  }
}
