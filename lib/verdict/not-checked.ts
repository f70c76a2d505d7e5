import type { Comparison } from '../drift/comparison'
import { knowsOwnCode } from '../release/gpu-code'
import { passedOverByReason } from '../release/inputs'
import type { Member, Stack } from '../release/stack'
import { CHECKS } from '../checks'
import { notCheckedFor, type NotChecked } from '../checks/check'
import { groupBy } from '../collections'
import { FACT_KIND_NAMES, FACT_TITLES, programsOf, type Build, type FactKind } from '../facts'
import { oversizedIn } from './oversized'
import { uncheckedTypes } from './unchecked-types'
import { unknownTargets } from './unknown-targets'

const NO_BASELINE: NotChecked = {
  what: 'drift',
  message: 'Drift, since there is no baseline to compare with.',
  items: [],
}

export function notCheckedIn(stack: Stack, comparison: Comparison | null): NotChecked[] {
  const libraries = (test: (member: Member) => boolean): string[] =>
    stack.libraries.filter((member) => member.isLibrary && test(member)).map(({ name }) => name)
  const off = CHECKS.filter(({ id }) => stack.policy.severity[id] === 'off')
  const entries = [
    ...stack.unreadable.map(({ name, file, cause }) => ({
      what: 'unreadable',
      message: `${file} could not be read: ${cause}`,
      items: [name],
    })),
    ...uncheckedTypes(stack, comparison),
    ...unknownTargets(stack, comparison),
    ...lackingFacts(stack.builds, 'these packages'),
    ...passedOver(stack),
    ...notCheckedFor(
      'applications',
      'The own ABI, files and other libraries of applications, which are judged on their ROCm edges alone. `roles` in the policy can make one a part of ROCm.',
      stack.builds.flatMap(({ role, name }) => (role === 'application' ? name : [])),
    ),
    ...oversizedIn(stack),
    ...(comparison ? notCompared(comparison) : [NO_BASELINE]),
    ...notCheckedFor(
      'gpu-code',
      'GPU code inside libraries, stack flags and RUNPATH, where there is only a report.',
      libraries(({ build }) => build.evidence !== 'measured'),
    ),
    ...notCheckedFor(
      'gpu-code',
      'GPU code in a form that is not read.',
      libraries(({ build, file }) => build.evidence === 'measured' && !file.knows.gpuCode),
    ),
    ...notCheckedFor(
      'gpu-code',
      'GPU code in kpack files that the release does not hold.',
      libraries((member) => member.file.knows.gpuCode && !knowsOwnCode(member)),
    ),
    ...notCheckedFor(
      'exports',
      'Exports, where the report has no usable list of them.',
      libraries(({ file, isApplication }) => !file.knows.exports && !isApplication),
    ),
    ...notCheckedFor(
      'superseded',
      'Reports on libraries that the release holds as binaries.',
      stack.outranked.map(({ name }) => name),
    ),
    ...stack.superseded.flatMap(({ build, by }) =>
      notCheckedFor('superseded', `Leftover packages that ${by.name} now builds.`, [build.name]),
    ),
    ...stack.builds.flatMap((build) =>
      build.unchecked.flatMap((message) => notCheckedFor('package', message, [build.name])),
    ),
    ...CHECKS.flatMap((check) => ('inspect' in check && !off.includes(check) ? (check.notChecked?.(stack) ?? []) : [])),
    ...notCheckedFor(
      'disabled',
      'Checks that the policy turns off.',
      off.map(({ id }) => id),
    ),
  ]
  return [...groupBy(entries, ({ message }) => message).values()].map((same) => ({
    ...same[0],
    items: same.flatMap(({ items }) => items),
  }))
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

function lackingFacts(builds: Build[], whose: string): NotChecked[] {
  return FACT_KIND_NAMES.flatMap((kind) =>
    notCheckedFor(
      kind,
      `${FACT_TITLES[kind]}, which the scanner did not yet read when it met ${whose}. A source scans them again by itself; otherwise ingest them again.`,
      builds.filter((build) => !(kind in build.versions) && (APPLIES[kind]?.(build) ?? true)).map(({ name }) => name),
    ),
  )
}

function passedOver(stack: Stack): NotChecked[] {
  return passedOverByReason(stack.passedOver ?? []).map(({ message, files }) => ({
    what: 'passed-over',
    message,
    items: files,
  }))
}

function notCompared({ before, after, pairs, unmatched }: Comparison): NotChecked[] {
  const names = (members: Member[]): string[] => members.map(({ name }) => name)
  return [
    ...notCheckedFor(
      'absent',
      'Libraries of the baseline whose packages were not ingested here. Their absence is not counted as a removal.',
      names(unmatched.filter((member) => before.members.includes(member))),
    ),
    ...notCheckedFor(
      'drift',
      'Drift of libraries whose packages the baseline does not hold.',
      names(unmatched.filter((member) => after.members.includes(member))),
    ),
    ...notCheckedFor(
      'drift',
      'Drift of packages that could not be read in the baseline.',
      before.unreadable.map(({ name }) => name),
    ),
    ...lackingFacts(before.builds, "the baseline's packages"),
    ...passedOver(before),
    ...notCheckedFor(
      'drift',
      'Drift of exports, where the baseline has no usable list of them.',
      names(pairs.filter((pair) => pair.after.isLibrary && !pair.before.file.knows.exports).map((pair) => pair.after)),
    ),
    ...notCheckedFor(
      'drift',
      'Drift of GPU code, where one side shows it only in part.',
      names(
        pairs
          .filter((pair) => (pair.code ? !pair.code.kernelsKnown : pair.after.file.knows.gpuCode))
          .map((pair) => pair.after),
      ),
    ),
  ]
}
