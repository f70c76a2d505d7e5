import type { Comparison } from '../drift/comparison'
import { knowsOwnCode } from '../release/gpu-code'
import { passedOverByReason } from '../release/inputs'
import type { Member, Stack } from '../release/stack'
import { CHECKS } from '../checks'
import { skipped, type Side, type Skipped } from '../checks/not-checked'
import { groupBy } from '../collections'
import { FACT_KIND_NAMES, programsOf, type Build, type FactKind } from '../facts'
import { oversizedIn } from './oversized'
import { uncheckedTypes } from './unchecked-types'
import { unknownTargets } from './unknown-targets'

const NO_BASELINE: Skipped = { kind: 'no-baseline', fields: {}, items: [] }

export function notCheckedIn(stack: Stack, comparison: Comparison | null): Skipped[] {
  const libraries = (test: (member: Member) => boolean): string[] =>
    stack.libraries.filter((member) => member.isLibrary && test(member)).map(({ name }) => name)
  const off = CHECKS.filter(({ id }) => stack.policy.severity[id] === 'off')
  return [
    ...stack.unreadable.flatMap(({ name, file, cause }) => skipped('unreadable', [name], { file, cause })),
    ...uncheckedTypes(stack, comparison),
    ...unknownTargets(stack, comparison),
    ...lackingFacts(stack.builds, 'release'),
    ...passedOver(stack),
    ...skipped(
      'applications',
      stack.builds.flatMap(({ role, name }) => (role === 'application' ? name : [])),
    ),
    ...oversizedIn(stack),
    ...(comparison ? notCompared(comparison) : [NO_BASELINE]),
    ...skipped(
      'report-only',
      libraries(({ build }) => build.evidence !== 'measured'),
    ),
    ...skipped(
      'unread-gpu-code',
      libraries(({ build, file }) => build.evidence === 'measured' && !file.knows.gpuCode),
    ),
    ...skipped(
      'absent-kpacks',
      libraries((member) => member.file.knows.gpuCode && !knowsOwnCode(member)),
    ),
    ...skipped(
      'no-exports',
      libraries(({ file, isApplication }) => !file.knows.exports && !isApplication),
    ),
    ...skipped(
      'superseded-report',
      stack.outranked.map(({ name }) => name),
    ),
    ...stack.superseded.flatMap(({ build, by }) => skipped('leftover', [build.name], { successor: by.name })),
    ...stack.builds.flatMap((build) =>
      build.unchecked.flatMap((remark) => skipped('scanner-remark', [build.name], { remark })),
    ),
    ...CHECKS.flatMap((check) => ('inspect' in check && !off.includes(check) ? (check.notChecked?.(stack) ?? []) : [])),
    ...skipped(
      'disabled',
      off.map(({ id }) => id),
    ),
  ]
}

const SPLITS_HEADERS_OFF = ['deb', 'rpm', 'eopkg', 'elf', 'code-object', 'kpack']

/** The kinds of fact that only some builds would have had. */
const APPLIES: Partial<Record<FactKind, (build: Build) => boolean>> = {
  'program-code': (build) => build.evidence === 'measured' && programsOf(build).length > 0,
  headers: ({ evidence, format, name }) =>
    evidence === 'measured' && (/-dev(el)?\b/.test(name) || !SPLITS_HEADERS_OFF.includes(format)),
  files: ({ evidence }) => evidence === 'measured',
  // They come from headers, which are named in their place.
  types: () => false,
  dwarf: ({ name }) => /-(dbg|dbgsym|dbginfo|debug|debuginfo)[\d.]*$/.test(name),
}

function lackingFacts(builds: Build[], side: Side): Skipped[] {
  return FACT_KIND_NAMES.flatMap((facts) =>
    skipped(
      'old-scan',
      builds.filter((build) => !(facts in build.versions) && (APPLIES[facts]?.(build) ?? true)).map(({ name }) => name),
      { facts, side },
    ),
  )
}

function passedOver(stack: Stack): Skipped[] {
  return [...groupBy(stack.passedOver ?? [], ({ reason }) => reason)].map(([reason, same]) => ({
    kind: 'passed-over',
    fields: { reason },
    items: passedOverByReason(same).flatMap(({ files }) => files),
  }))
}

function notCompared({ before, after, pairs, unmatched }: Comparison): Skipped[] {
  const names = (members: Member[]): string[] => members.map(({ name }) => name)
  return [
    ...skipped('absent', names(unmatched.filter((member) => before.members.includes(member)))),
    ...skipped('absent-from-baseline', names(unmatched.filter((member) => after.members.includes(member)))),
    ...skipped(
      'unreadable-in-baseline',
      before.unreadable.map(({ name }) => name),
    ),
    ...lackingFacts(before.builds, 'baseline'),
    ...passedOver(before),
    ...skipped(
      'no-baseline-exports',
      names(pairs.filter((pair) => pair.after.isLibrary && !pair.before.file.knows.exports).map((pair) => pair.after)),
    ),
    ...skipped(
      'partial-gpu-code',
      names(
        pairs
          .filter((pair) => (pair.code ? !pair.code.kernelsKnown : pair.after.file.knows.gpuCode))
          .map((pair) => pair.after),
      ),
    ),
  ]
}
