import { componentOf } from '@/lib/release/attribution'
import { componentNames } from '@/lib/rocm/components'
import { onePerPackage, type Inputs } from '@/lib/release/inputs'
import { notCheckedFrom, skipped } from '@/lib/checks/not-checked'
import { emptyContents, type Build, type Rebuild } from '@/lib/facts'
import { overlay, renamed } from '@/lib/release/overlay'
import type { Policy } from '@/lib/policy'
import type { ReleaseFacts } from '@/lib/release/stack'
import { slotOf } from '@/lib/ecosystems/version-order'
import { assess, type Assessment } from '@/lib/verdict/assess'
import type { ScanCache } from './cache'
import { scanPaths } from './scan'
import { typeReader } from './types'
import { ecosystemOf } from '@/lib/ecosystems'
import { isBundle } from '@/lib/release/installing/places'

export interface DiffSide {
  path: string
  policy: Policy
}

export interface DiffOptions {
  complete?: boolean
  /** NEW would be installed among the packages of OLD that it does not replace. */
  upload?: boolean
  /** Treat builds that state no version as rebuilds of each other. */
  rebuild?: boolean
  cache?: ScanCache | undefined
  progress(message: string): void
}

/** Judges one input against another, or by itself. */
export async function diffPaths(
  older: DiffSide | null,
  newer: DiffSide,
  options: DiffOptions,
): Promise<Assessment & { rebuilds: Rebuild[] }> {
  const { progress, cache, complete = false } = options
  const scanning = { progress, ...cache?.lookups }
  const scanningOld = older && scanPaths([older.path], scanning).then(onePerPackage)
  let isPatch = false
  const baseBuild = async (name: string): Promise<Build | null> => {
    isPatch = true
    return (await scanningOld)?.builds.find((build) => build.name === name) ?? null
  }
  const [before, scanned] = await Promise.all([
    scanningOld,
    scanPaths([newer.path], { ...scanning, baseBuild }).then(onePerPackage),
  ])
  const facts = (inputs: Inputs, { policy }: DiffSide): ReleaseFacts => ({ ...inputs, complete, policy })
  const withTypes =
    cache?.typeReader([...(before?.builds ?? []), ...scanned.builds], progress) ?? typeReader({ progress })
  const addTypes = async (side: ReleaseFacts): Promise<ReleaseFacts> =>
    Object.assign(side, { builds: await withTypes(side.builds, side.policy) })
  if (!older || !before) return { ...assess(await addTypes(facts(scanned, newer)), null), rebuilds: scanned.rebuilds }

  // An export list or a rebuild diff on either side applies to the other side's packages, and is no baseline.
  const hasBothSides = [before, scanned].every(({ builds, unreadable }) => builds.length + unreadable.length > 0)
  const isOnlyPatches = isPatch && scanned.builds.every((build) => ecosystemOf(build).isSourcePackage?.(build))
  const after = isOnlyPatches || !hasBothSides ? overlay(before, scanned) : scanned
  const oldFacts = facts(before, older)
  const newFacts = facts(after, newer)
  const rebuilt = newFacts.builds.some((build) =>
    oldFacts.builds.some((old) => isRebuild(old, build, options.rebuild ?? false)),
  )
  if (rebuilt && !isOnlyPatches) {
    const { compareRebuilds } = await import('./rebuilds/from-binaries')
    newFacts.rebuilds = [...newFacts.rebuilds, ...(await compareRebuilds(older.path, newer.path, { progress }))]
  }
  const sides = hasBothSides ? [oldFacts, newFacts] : [newFacts]
  const counterparts = [
    ...counterpartsIn(oldFacts.builds, newFacts.builds, newer.policy),
    ...renamed(oldFacts.builds, newFacts.builds).flat(),
  ]
  const { beside, foreign } = restOf(options.upload && after === scanned ? before.builds : [], scanned, counterparts)
  if (beside.length > 0) {
    // The packages that NEW updates tell a new name from an alternative that OLD already had.
    const updated = before.builds.filter((old) => scanned.builds.some((build) => slotOf(build) === slotOf(old)))
    newFacts.builds = overlay(
      { ...emptyContents(), builds: [...beside, ...updated], policy: newer.policy },
      scanned,
    ).builds
    newFacts.borrowed = new Set(beside.map(({ id }) => id))
  }
  await Promise.all(sides.map(addTypes))
  const assessment = assess(newFacts, hasBothSides ? oldFacts : null, counterparts)
  const apart = skipped(
    'other-format',
    foreign.map(({ name }) => name),
  )
  assessment.notChecked.push(...notCheckedFrom(apart))
  // Both sides are inputs of this run, and two files that fail alike may still differ.
  return { ...assessment, changeDoubt: assessment.doubt, rebuilds: newFacts.rebuilds }
}

/**
 * The packages of OLD that NEW does not replace. Those of a format that NEW has would be installed beside it. Those of
 * another could be the same software, and their files would then stand in for NEW's.
 */
function restOf(older: Build[], newer: Inputs, counterparts: Build[]): Record<'beside' | 'foreign', Build[]> {
  const isReplaced = (old: Build): boolean =>
    counterparts.includes(old) ||
    newer.builds.some((build) => slotOf(build) === slotOf(old)) ||
    newer.unreadable.some(({ name }) => name === old.name)
  const rest = older.filter((old) => !isReplaced(old))
  const beside = rest.filter((old) => newer.builds.some(({ format }) => format === old.format))
  return { beside, foreign: rest.filter((old) => !beside.includes(old)) }
}

/** One package on two sides, whatever its names: each side's one tree, or else two single inputs of one component. */
function counterpartsIn(before: Build[], after: Build[], policy: Policy): Build[] {
  const trees = [before, after].map((side) => side.filter(isBundle))
  if (trees.every((side) => side.length === 1)) return trees.flat()
  const kinds = [...before, ...after].map(
    (build) =>
      `${build.format} ${componentOf({ ...build, source: build.manifest.source }, componentNames(policy.components))}`,
  )
  return before.length === 1 && after.length === 1 && kinds[0] === kinds[1] ? [...before, ...after] : []
}

function isRebuild(old: Build, build: Build, assumed: boolean): boolean {
  const isSameVersion = slotOf(old) === slotOf(build) && old.version === build.version && build.version !== ''
  return (
    old.id !== build.id && [old, build].every(({ evidence }) => evidence === 'measured') && (assumed || isSameVersion)
  )
}
