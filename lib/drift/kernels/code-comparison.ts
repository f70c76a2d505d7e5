import { ecosystemOf } from '../../ecosystems'
import type { TargetCode } from '../../facts'
import type { Consumer } from '../../release/binaries'
import {
  damageIn,
  hasTensileCode,
  knowsOwnCode,
  listsKernels,
  loadedCode,
  ownCode,
  sideFiles,
  targetsOf,
  targetsOfFiles,
} from '../../release/gpu-code'
import { coversAll, uncovered } from '../../rocm/runs-on'
import { sortedTargets } from '../../rocm/targets'

/** Targets that a binary lost, as a whole or in one part that it cannot do without. */
export interface Loss {
  part: 'code' | 'code of its own' | 'code in side files' | 'Tensile data'
  targets: string[]
  /** The targets of that part. */
  before: string[]
  now: string[]
}

/** `own` is a binary's fat binary or kpacks, and `side-files` what it loads, such as Tensile's code. */
export const CODE_SCOPES = ['all', 'own', 'side-files'] as const
export type CodeScope = (typeof CODE_SCOPES)[number]

/** The GPU code of a binary in two releases, cut down to the parts that both can know. */
export interface ComparableCode {
  before: TargetCode[]
  after: TargetCode[]
  scope: CodeScope
  /** False where only the targets can be compared. */
  kernelsKnown: boolean
  lost: string[]
  /** Each lost target is in one of these. */
  losses: Loss[]
  gained: string[]
}

/** A Solus report lists the package's files, and a Debian `symbols` file does not. */
function knowsSideFiles({ file, build, side }: Consumer): boolean {
  return file.knows.gpuCode || ecosystemOf(build).reportsAllFiles?.(build) || side.length > 0
}

/**
 * Damage hides code. In the newer library it would look like a loss, so that part is left out. In the older one
 * it would look like a gain, while whatever could be read there can still be lost.
 */
export function comparableCode(before: Consumer, after: Consumer, afterIsComplete: boolean): ComparableCode | null {
  const oldDamage = damageIn(before)
  const newDamage = damageIn(after)
  const kpacksAreGone = afterIsComplete && after.file.knows.gpuCode
  const knowsOwn = knowsOwnCode(before) && (knowsOwnCode(after) || kpacksAreGone) && !newDamage.own
  const knowsLoaded = [before, after].every(knowsSideFiles) && !newDamage.loaded
  const known = (member: Consumer): TargetCode[] => [
    ...(knowsOwn ? ownCode(member) : []),
    ...(knowsLoaded ? loadedCode(member) : []),
  ]
  const oldCode = known(before)
  const newCode = known(after)
  if (!(knowsOwn && knowsLoaded) && oldCode.length + newCode.length === 0) return null

  const oldTargets = targetsOf(oldCode)
  const newTargets = targetsOf(newCode)
  const isWhole = ![oldDamage, newDamage].some(({ own, loaded }) => own || loaded)
  const losses = withoutRepeats([
    { part: 'code', targets: uncovered(oldTargets, newTargets), before: oldTargets, now: newTargets },
    ...(knowsOwn && knowsLoaded ? lostInOnePart(before, after) : []),
    ...(knowsLoaded ? lostTensileData(before, after) : []),
  ])
  return {
    before: oldCode,
    after: newCode,
    scope: !knowsOwn ? 'side-files' : knowsLoaded ? 'all' : 'own',
    kernelsKnown: isWhole && [...oldCode, ...newCode].every(listsKernels),
    lost: sortedTargets(losses.flatMap(({ targets }) => targets)),
    losses,
    gained: isWhole ? uncovered(newTargets, oldTargets) : [],
  }
}

function withoutRepeats(losses: Loss[]): Loss[] {
  return losses.flatMap((loss, at) => {
    const targets = loss.targets.filter((target) => !losses.slice(0, at).some((each) => each.targets.includes(target)))
    return targets.length > 0 ? { ...loss, targets } : []
  })
}

/**
 * A library that needs both its fat binary and Tensile's files loses a target when either does.
 * Where per-target Tensile data remains, that is left to `target-partial`, which can say what is missing.
 */
function lostInOnePart(before: Consumer, after: Consumer): Loss[] {
  const lostIn = (part: Loss['part'], codeOf: typeof ownCode, rest: typeof ownCode): Loss => {
    const held = targetsOf(codeOf(before))
    const now = targetsOf(codeOf(after))
    const targets = uncovered(held, now).filter((target) => coversAll(targetsOf(rest(before)), target))
    return { part, targets, before: held, now }
  }
  const isLeftToGaps =
    loadedCode(after).length > 0 && sideFiles(after, 'tensile-data').some(({ targets }) => targets.length > 0)
  return [
    lostIn('code of its own', ownCode, loadedCode),
    ...(hasTensileCode(before) && !isLeftToGaps ? [lostIn('code in side files', loadedCode, ownCode)] : []),
  ]
}

/** Without any data file, Tensile can use none of its code. */
function lostTensileData(before: Consumer, after: Consumer): Loss[] {
  const isStranded = hasTensileCode(after) && sideFiles(after, 'tensile-data').length === 0
  const targets = sortedTargets(targetsOfFiles(sideFiles(before, 'tensile-data')))
  return isStranded ? [{ part: 'Tensile data', targets, before: targets, now: [] }] : []
}
