import { compareText, sortedGroups, sum } from '../collections'
import type { Member } from '../release/binaries'
import { allCode, targetsOf } from '../release/gpu-code'
import { serving } from '../rocm/serving'
import { processorOf, sortedTargets } from '../rocm/targets'
import { comparePackage, packageNames, type Comparison } from './comparison'
import { newHomeOf, wholeExports, type ExportChange } from './exports/export-drift'
import { gpuChanges } from './gpu-changes'
import type { CodeScope } from './kernels/code-comparison'
import { familyDrift, kernelDrift, type CodeSummary } from './kernels/kernel-drift'
import { derivedAgainst, type Pair, type Sides } from './pair'
import { exportChanges } from './exports/owed'
import { typeDrift } from './types/type-drift'

export interface ExportCounts {
  added: number
  removed: number
  changed: number
  noiseAdded: number
  noiseRemoved: number
}

export interface TargetDrift {
  /** A processor, a generic target or SPIR-V. */
  target: string
  gained: boolean
  /** It no longer runs there, whether its code went or the runtime stopped running it. */
  lost: boolean
  /** The modes that went, where another stays. */
  narrowed: string[]
  /** False where a side does not list its kernels, and the counts below say nothing. */
  kernelsCompared: boolean
  kernelsAdded: number
  kernelsRemoved: number
  /** False also where a report only names the kernels, and the two counts below say nothing. */
  layoutsCompared: boolean
  /** Kernels whose argument layout or wavefront size changed. */
  kernelsChanged: number
  /** Kernels that began to spill registers or to use scratch memory. */
  kernelsRegressed: number
  /** Null where no kernel came or went. */
  kernelFamilies: LibraryDrift['kernelFamilies']
  before: CodeSummary | null
  after: CodeSummary | null
}

interface LibraryVersion {
  library: string
  package: string
  version: string
  targets: string[]
}

/** The counts of one library's drift. The symbols and kernels behind them are listed on demand. */
export interface LibraryDrift {
  /** Names the library within one comparison. */
  key: string
  component: string
  architecture: string
  status: 'compared' | 'added' | 'removed' | 'not-checked'
  before: LibraryVersion | null
  after: LibraryVersion | null
  /** Null where they could not be compared. An added or a removed library counts all of its own. */
  exports: ExportCounts | null
  /** The other libraries that have some of the removed exports now. */
  movedTo: { library: string; exports: number }[]
  /** Changed types and signatures that its exports reach. */
  types: { breaking: number; harmless: number } | null
  /** The names of the breaking ones, which other libraries may reach too. */
  brokenTypes: string[]
  targets: TargetDrift[] | null
  /** The part of its GPU code that `targets` covers. */
  codeCompared: CodeScope | null
  kernelFamilies: { added: string[]; removed: string[] } | null
}

export function libraryKey(member: Member): string {
  return `${member.build.name}:${member.file.architecture}:${member.file.path}`
}

function versionOf(member: Member): LibraryVersion {
  return {
    library: member.name,
    package: member.build.name,
    version: member.build.version,
    targets: targetsOf(allCode(member)),
  }
}

function countExports(changes: ExportChange[]): ExportCounts {
  const count = (change: ExportChange['change'], isNoise: boolean): number =>
    sum(changes, (each) => Number(each.change === change && (each.noise !== null) === isNoise))
  return {
    added: count('added', false),
    removed: count('removed', false),
    changed: count('changed', false),
    noiseAdded: count('added', true),
    noiseRemoved: count('removed', true),
  }
}

function targetDrift(sides: Sides, pair: Pair): TargetDrift[] | null {
  if (!pair.code) return null
  const { before, after, kernelsKnown } = pair.code
  const { lost, narrowed, gained } = gpuChanges(sides, pair)
  const rows = new Map(pair.kernels().map((drift) => [drift.processor, drift]))
  return sortedTargets([...rows.keys(), ...lost, ...narrowed.map(processorOf), ...gained]).map((target) => {
    // A processor that came or went with a generic target has no code of its own on either side.
    const drift = rows.get(target) ?? kernelDrift(before, after, target, kernelsKnown)
    const summaries = drift.summaries()
    const changed = (...aspects: string[]): number =>
      sum(drift.changed, (kernel) => Number(kernel.aspects.some((aspect) => aspects.includes(aspect))))
    return {
      target,
      gained: gained.includes(target),
      lost: lost.includes(target),
      narrowed: narrowed.filter((mode) => processorOf(mode) === target),
      kernelsCompared: kernelsKnown,
      kernelsAdded: drift.added.length,
      kernelsRemoved: drift.removed.length,
      layoutsCompared:
        kernelsKnown && [summaries.before, summaries.after].every((side) => side?.codeObjectVersions.length !== 0),
      kernelsChanged: changed('layout', 'wavefront'),
      kernelsRegressed: changed('spills', 'scratch'),
      kernelFamilies:
        drift.added.length + drift.removed.length > 0
          ? familyDrift(serving(before, target), serving(after, target))
          : null,
      ...summaries,
    }
  })
}

function uncompared(member: Member, status: LibraryDrift['status'], isNewer: boolean): LibraryDrift {
  const [before, after] = isNewer ? [null, versionOf(member)] : [versionOf(member), null]
  const identity = { key: libraryKey(member), component: member.component, architecture: member.file.architecture }
  const unknown = { exports: null, movedTo: [], types: null, targets: null, codeCompared: null, kernelFamilies: null }
  return { ...identity, status, before, after, brokenTypes: [], ...unknown }
}

/** A library of a comparison, on one side or both. */
export interface LibraryExports {
  member: Member
  /** Null where they could not be compared. */
  changes(): ExportChange[] | null
}

export function exportsIn({ before, after, pairs, added, removed }: Comparison): LibraryExports[] {
  return [
    ...pairs.map((pair) => ({ member: pair.after, changes: () => exportChanges({ before, after }, pair) })),
    ...added.map((member) => ({ member, changes: () => wholeExports(after, member, 'added') })),
    ...removed.map((member) => ({ member, changes: () => wholeExports(before, member, 'removed') })),
  ]
}

function exportSummary(
  changes: ExportChange[] | null,
  member: Member,
  { after }: Sides,
): Pick<LibraryDrift, 'exports' | 'movedTo'> {
  const homes = (changes ?? []).flatMap((change) => newHomeOf(change, member, after) ?? [])
  return {
    exports: changes && countExports(changes),
    movedTo: sortedGroups(homes, ({ name }) => name).map(([library, { length }]) => ({ library, exports: length })),
  }
}

export function removedDrift(comparison: Sides, member: Member): LibraryDrift {
  const changes = wholeExports(comparison.before, member, 'removed')
  return { ...uncompared(member, 'removed', false), ...exportSummary(changes, member, comparison) }
}

function addedDrift(comparison: Comparison, member: Member): LibraryDrift {
  const changes = wholeExports(comparison.after, member, 'added')
  return { ...uncompared(member, 'added', true), ...exportSummary(changes, member, comparison) }
}

const driftIn = derivedAgainst((sides, name: string): LibraryDrift[] => {
  const comparison = comparePackage(sides, name)
  const compared = comparison.pairs.map((pair): LibraryDrift => {
    const types = typeDrift(sides, pair)
    const brokenTypes = (types ?? []).flatMap(({ name, breaks, doubtful }) => (breaks && !doubtful ? name : []))
    const isRenamed = pair.kernels().some((drift) => drift.added.length + drift.removed.length > 0)
    return {
      ...uncompared(pair.after, 'compared', true),
      before: versionOf(pair.before),
      ...exportSummary(exportChanges(sides, pair), pair.after, comparison),
      types: types && { breaking: brokenTypes.length, harmless: types.length - brokenTypes.length },
      brokenTypes,
      targets: targetDrift(sides, pair),
      codeCompared: pair.code?.scope ?? null,
      kernelFamilies: pair.code && isRenamed ? familyDrift(pair.code.before, pair.code.after) : null,
    }
  })
  return [
    ...compared,
    ...comparison.added.map((member) => addedDrift(comparison, member)),
    ...comparison.removed.map((member) => removedDrift(comparison, member)),
    ...comparison.onlyInBaseline.map((member) => uncompared(member, 'not-checked', false)),
    ...comparison.onlyInRelease.map((member) => uncompared(member, 'not-checked', true)),
  ]
})

export function driftOf(sides: Sides): LibraryDrift[] {
  return packageNames(sides)
    .flatMap((name) => driftIn(sides, name))
    .sort((a, b) => compareText(a.component, b.component) || compareText(a.key, b.key))
}
