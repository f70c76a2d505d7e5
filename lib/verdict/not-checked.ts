import { CHECKS } from '../checks'
import type { Check } from '../checks/check'
import { skipped, type Side, type Skipped } from '../checks/not-checked'
import { groupBy } from '../collections'
import { comparePackage, packageNames } from '../drift/comparison'
import { derivedAgainst, type Pair, type Sides } from '../drift/pair'
import { placementOf } from '../ecosystems'
import { FACT_KIND_NAMES, programsOf, type Build, type FactKind } from '../facts'
import type { Member } from '../release/binaries'
import { knowsOwnCode } from '../release/gpu-code'
import { passedOverByReason } from '../release/inputs'
import { gathered, librariesIn, membersIn, type Stack } from '../release/stack'
import { oversizedIn } from './oversized'
import { uncheckedTypes, unreadTypes } from './unchecked-types'
import { undecidedLosses, unknownTargets } from './unknown-targets'
import { doubtsUnder, partOf, type Watch } from './watch'

const isOn = ({ policy }: Stack, { id }: Check): boolean => policy.severity[id] !== 'off'

const inPackages = gathered((stack, build): Skipped[] => {
  const libraries = (test: (member: Member) => boolean): string[] =>
    librariesIn(stack, build)
      .filter((member) => member.isLibrary && test(member))
      .map(({ name }) => name)
  const isMeasured = build.evidence === 'measured'
  return [
    ...unknownTargets(stack, build),
    ...lackingFacts(build, 'release'),
    ...skipped('applications', build.role === 'application' ? [build.name] : []),
    ...skipped(
      'report-only',
      libraries(() => !isMeasured),
    ),
    ...skipped(
      'unread-gpu-code',
      libraries(({ file }) => isMeasured && !file.knows.gpuCode),
    ),
    ...skipped(
      'absent-kpacks',
      libraries((member) => member.file.knows.gpuCode && !knowsOwnCode(member)),
    ),
    ...skipped(
      'no-exports',
      libraries(({ file, isApplication }) => !file.knows.exports && !isApplication),
    ),
    ...build.unchecked.flatMap((remark) => skipped('scanner-remark', [build.name], { remark })),
    ...CHECKS.flatMap((check) => ('inspect' in check && isOn(stack, check) && check.notChecked?.(stack, build)) || []),
  ]
})

const typesWithoutBaseline = gathered((stack, build) => uncheckedTypes(stack, membersIn(stack, build), null))

export function notCheckedIn(after: Stack, before: Stack | null, watches: Watch[] | null): Skipped[] {
  const withoutBaseline: Skipped = { kind: watches ? 'only-uploads' : 'no-baseline', fields: {}, items: [] }
  return [
    ...after.unreadable.flatMap(({ name, file, cause }) => skipped('unreadable', [name], { file, cause })),
    ...unreadTypes(after, before).all,
    ...passedOver(after),
    ...oversizedIn(after),
    ...skipped(
      'superseded-report',
      after.outranked.map(({ name }) => name),
    ),
    ...after.superseded.flatMap(({ build, by }) => skipped('leftover', [build.name], { successor: by.name })),
    ...skipped(
      'disabled',
      CHECKS.flatMap((check) => (isOn(after, check) ? [] : check.id)),
    ),
    ...CHECKS.flatMap((check) => ('inspectRelease' in check && isOn(after, check) ? check.notChecked(after) : [])),
    ...inPackages(after),
    ...(before ? notCompared({ before, after }) : [withoutBaseline, ...typesWithoutBaseline(after)]),
    ...(watches ?? []).flatMap((watch) => [
      ...doubtsUnder(watch, after),
      ...partOf(watch, after).names.flatMap((name) => notComparedIn({ before: watch.since.stack, after }, name)),
    ]),
  ]
}

/** The kinds of fact that only some builds would have had. */
const APPLIES: Partial<Record<FactKind, (build: Build) => boolean>> = {
  'program-code': (build) => build.evidence === 'measured' && programsOf(build).length > 0,
  headers: ({ evidence, format, name }) =>
    evidence === 'measured' && (/-dev(el)?\b/.test(name) || !placementOf({ format }).splitsHeaders),
  files: ({ evidence }) => evidence === 'measured',
  scripts: ({ evidence, format }) => evidence === 'measured' && placementOf({ format }).unpackaged !== 'file',
  metadata: ({ evidence }) => evidence === 'measured',
  relations: ({ evidence, format }) => evidence === 'measured' && !placementOf({ format }).unpackaged,
  sizes: ({ evidence }) => evidence === 'measured',
  demands: ({ evidence }) => evidence === 'measured',
  // They come from headers, which are named in their place.
  types: () => false,
  dwarf: ({ name }) => /-(dbg|dbgsym|dbginfo|debug|debuginfo)[\d.]*$/.test(name),
}

function lackingFacts(build: Build, side: Side): Skipped[] {
  return FACT_KIND_NAMES.filter((facts) => !(facts in build.versions) && (APPLIES[facts]?.(build) ?? true)).flatMap(
    (facts) => skipped('old-scan', [build.name], { facts, side }),
  )
}

function passedOver(stack: Stack): Skipped[] {
  return [...groupBy(stack.passedOver ?? [], ({ reason }) => reason)].map(([reason, same]) => ({
    kind: 'passed-over',
    fields: { reason },
    items: passedOverByReason(same).flatMap(({ files }) => files),
  }))
}

const notComparedIn = derivedAgainst((sides, name: string): Skipped[] => {
  const comparison = comparePackage(sides, name)
  const { oldBuilds, builds, pairs, onlyInBaseline, onlyInRelease } = comparison
  const names = (members: Member[]): string[] => members.map((member) => member.name)
  const paired = (test: (pair: Pair) => boolean): string[] => pairs.filter(test).map(({ after }) => after.name)
  return [
    ...uncheckedTypes(
      sides.after,
      builds.flatMap((build) => membersIn(sides.after, build)),
      comparison,
    ),
    ...undecidedLosses(comparison),
    ...skipped('absent', names(onlyInBaseline)),
    ...skipped('absent-from-baseline', names(onlyInRelease)),
    ...oldBuilds.flatMap((build) => lackingFacts(build, 'baseline')),
    ...skipped(
      'no-baseline-exports',
      paired(({ before, after }) => after.isLibrary && !before.file.knows.exports),
    ),
    ...skipped(
      'partial-gpu-code',
      paired(({ code, after }) => (code ? !code.kernelsKnown : after.file.knows.gpuCode)),
    ),
  ]
})

function notCompared(sides: Sides): Skipped[] {
  return [
    ...skipped(
      'unreadable-in-baseline',
      sides.before.unreadable.map(({ name }) => name),
    ),
    ...passedOver(sides.before),
    ...packageNames(sides).flatMap((name) => notComparedIn(sides, name)),
  ]
}
