import { dirname } from 'node:path'
import { groupBy, once } from '../collections'
import { comparableCode, type ComparableCode } from './kernels/code-comparison'
import { unhashedSoname } from '../rocm/components'
import { exportDrift, type ExportChange } from './exports/export-drift'
import type { Build } from '../facts'
import { driftProcessors, kernelDrift, type KernelDrift } from './kernels/kernel-drift'
import type { Consumer, Member, Stack } from '../release/stack'
import { typeDrift, type TypeDrift } from './types/type-drift'

/** One library or program in two releases. */
export interface BinaryPair {
  before: Consumer
  after: Consumer
  /** Null where the GPU code of the two cannot be compared. */
  code: ComparableCode | null
}

/** One library in two releases. */
export interface Pair extends BinaryPair {
  before: Member
  after: Member
  sameSoname: boolean
  /** Null where the exports of the two cannot be compared. */
  exports(): ExportChange[] | null
  kernels(): KernelDrift[]
  /** Null where the types of the two cannot be compared. */
  types(): TypeDrift[] | null
}

export interface Comparison {
  before: Stack
  after: Stack
  /** ROCm's libraries. */
  pairs: Pair[]
  /** Programs and the libraries of applications, of which only the GPU code is compared. */
  programs: BinaryPair[]
  added: Member[]
  removed: Member[]
  /** Libraries of one side whose package the other, partial side does not hold or could not read. */
  unmatched: Member[]
}

/** The builds of `counterparts` are one package whatever their names, as when `diff` is given two files. */
export function compare(before: Stack, after: Stack, counterparts: Build[] = []): Comparison {
  // An unreadable file could be any package, whatever it is called.
  const settles = (stack: Stack, build: Build): boolean =>
    stack.builds.some(({ name }) => name === build.name) ||
    ((stack.complete || counterparts.some(({ id }) => id === build.id)) &&
      stack.unreadable.length === 0 &&
      !stack.oversized?.some(({ name }) => name === build.name))
  const older = new Set(before.libraries)
  const newer = new Set(after.libraries)
  const pairs: Pair[] = []
  const pairUp = (old: Member, isMatch: (a: Member, b: Member) => boolean): void => {
    const match = [...newer].findLast((each) => isMatch(old, each) && sameArchitecture(old, each))
    if (!match) return
    older.delete(old)
    newer.delete(match)
    const comparable = (member: Member, counterpart: Member, other: Stack): Member => ({
      ...member,
      side: member.side.filter(
        ({ build }) => build === member.build || settles(other, build) || ownsSideCode(counterpart, build),
      ),
    })
    const code = comparableCode(comparable(old, match, after), comparable(match, old, before), after.complete)
    pairs.push(pairOf(before, old, after, match, code))
  }
  for (const isMatch of MATCHERS) for (const old of older) pairUp(old, isMatch)
  for (const old of before.libraries.toReversed()) pairUp(old, isAlsoSuccessor)
  const isOfRocm = (...members: Member[]): boolean => members.every(({ isApplication }) => !isApplication)
  const removed = [...older].filter((member) => isOfRocm(member) && settles(after, member.build))
  const added = [...newer].filter((member) => isOfRocm(member) && settles(before, member.build))
  return {
    before,
    after,
    pairs: pairs.filter((pair) => isOfRocm(pair.before, pair.after)),
    programs: [...programPairs(before, after), ...pairs.filter((pair) => !isOfRocm(pair.before, pair.after))],
    added,
    removed,
    unmatched: [...older, ...newer].filter(
      (each) => isOfRocm(each) && !removed.includes(each) && !added.includes(each),
    ),
  }
}

/** Equal sonames pair first and the rest by stem, whatever the packages are called. */
const MATCHERS: ((a: Member, b: Member) => boolean)[] = [
  (a, b) => a.name === b.name && a.file.path === b.file.path && a.build.name === b.build.name,
  (a, b) => a.name === b.name && a.file.path === b.file.path,
  (a, b) => a.name === b.name && a.build.name === b.build.name,
  (a, b) => a.name === b.name,
  (a, b) => isSameSoname(a, b) && a.build.name === b.build.name,
  isSameSoname,
  (a, b) => a.stem === b.stem,
]

/**
 * During a transition the old soname stays beside the new one, and is the predecessor of both. So it is of two
 * packages' libraries under its own name in its own folder, since either may be the one that is installed.
 */
function isAlsoSuccessor(old: Member, other: Member): boolean {
  return isSameSoname(old, other) ? dirname(old.file.path) === dirname(other.file.path) : old.stem === other.stem
}

/** A program pairs by its path, or else by its name where that is its component's only one on each side. */
function programPairs(before: Stack, after: Stack): BinaryPair[] {
  const identity = ({ component, file, name }: Consumer): string => `${component} ${file.architecture} ${name}`
  const older = groupBy(before.programs, identity)
  return [...groupBy(after.programs, identity)].flatMap(([key, programs]) => {
    const namesakes = older.get(key) ?? []
    const onlyOne = namesakes.length === 1 && programs.length === 1 ? namesakes[0] : undefined
    return programs.flatMap((program) => {
      const old = namesakes.find(({ file }) => file.path === program.file.path) ?? onlyOne
      return old ? { before: old, after: program, code: comparableCode(old, program, after.complete) } : []
    })
  })
}

function isSameSoname(a: Member, b: Member): boolean {
  return unhashedSoname(a.name) === unhashedSoname(b.name)
}

function sameArchitecture(a: Member, b: Member): boolean {
  return a.file.architecture === b.file.architecture || (!a.isLibrary && !b.isLibrary)
}

/** Side code that moved between a library's package and a package of its own is still compared. */
function ownsSideCode(member: Member, otherSidesBuild: Build): boolean {
  const isPacked = otherSidesBuild.sideCode.some((code) => code.kernelName !== null)
  return isPacked ? member.file.targets.length > 0 : member.side.some(({ build }) => build === member.build)
}

function pairOf(older: Stack, before: Member, newer: Stack, after: Member, code: ComparableCode | null): Pair {
  return {
    before,
    after,
    sameSoname: isSameSoname(before, after),
    exports: once(() => exportDrift({ member: before, policy: older.policy }, { member: after, policy: newer.policy })),
    types: once(() => typeDrift(older, before, newer, after)),
    code,
    kernels: once(() =>
      code
        ? driftProcessors(code.before, code.after).map((processor) =>
            kernelDrift(code.before, code.after, processor, code.kernelsKnown),
          )
        : [],
    ),
  }
}
