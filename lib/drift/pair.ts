import { derivedBetween } from '../memo'
import type { Consumer, Member } from '../release/binaries'
import type { Stack } from '../release/stack'
import type { ExportChange } from './exports/export-drift'
import type { ComparableCode } from './kernels/code-comparison'
import type { KernelDrift } from './kernels/kernel-drift'

/** A release and its baseline. */
export interface Sides {
  before: Stack
  after: Stack
}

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
}

/** As `derived`, for a release against each baseline. A changed release reuses what was found against the same one. */
export function derivedAgainst<Key, T>(compute: (sides: Sides, key: Key) => T): (sides: Sides, key: Key) => T {
  const between = derivedBetween((before: Stack, after: Stack, key: Key) => compute({ before, after }, key))
  return ({ before, after }, key) => between(before, after, key)
}
