import { compareText, distinct, once, oncePer, sum } from '../../collections'
import type { Kernel, TargetCode } from '../../facts'
import { baseName } from '../../facts/cxx-names'
import type { FactSet } from '../../facts/fact-set'
import { bytesOf, codeObjectVersionsOf, kernelNames, listsKernels, targetsOf } from '../../release/gpu-code'
import { serving } from '../../rocm/serving'
import { processorOf, sortedTargets } from '../../rocm/targets'

export const KERNEL_ASPECTS = ['layout', 'wavefront', 'spills', 'scratch'] as const
export type KernelAspect = (typeof KERNEL_ASPECTS)[number]

export interface ChangedKernel {
  before: Kernel
  after: Kernel
  aspects: KernelAspect[]
}

export interface CodeSummary {
  targets: string[]
  kernels: number | null
  codeObjectVersions: number[]
  bytes: number | null
}

/** What became of one library's kernels on one processor. */
export interface KernelDrift {
  processor: string
  /** Counting the kernels of several modes reads all their names, which no check needs. */
  summaries(): Record<'before' | 'after', CodeSummary | null>
  added: Kernel[]
  removed: Kernel[]
  changed: ChangedKernel[]
}

/** A kernel is identified by its name. Of several under one name, the one that uses the most scratch memory stands for all. */
function kernelsByName(code: TargetCode[]): Kernel[] {
  // Each set is in order already, so this sort only merges them.
  return ([] as Kernel[])
    .concat(...code.map((each) => each.kernels.items()))
    .sort((a, b) => compareText(a.name, b.name) || pressure(b) - pressure(a))
    .filter((kernel, at, all) => kernel.name !== all[at - 1]?.name)
}

function isSameSet(a: FactSet<Kernel>, b: FactSet<Kernel> | undefined): boolean {
  return a.count === b?.count && a.hash === b.hash
}

function pressure(kernel: Kernel): number {
  return (kernel.scratchBytes ?? 0) + (kernel.spills ?? 0)
}

function countKernels(code: TargetCode[], distinctNames?: number | null): number | null {
  if (!code.every(listsKernels)) return null
  return code.length > 1 ? (distinctNames ?? kernelNames(code).size) : sum(code, ({ kernels }) => kernels.count)
}

function summarise(code: TargetCode[], distinctNames?: number | null): CodeSummary | null {
  if (code.length === 0) return null
  return {
    targets: targetsOf(code),
    kernels: countKernels(code, distinctNames),
    codeObjectVersions: codeObjectVersionsOf(code),
    bytes: bytesOf(code),
  }
}

function changedAspects(before: Kernel, after: Kernel): KernelAspect[] {
  const aspects: KernelAspect[] = []
  if (before.layout !== after.layout && before.layout !== null && after.layout !== null) aspects.push('layout')
  if (before.wavefrontSize !== after.wavefrontSize && before.wavefrontSize && after.wavefrontSize)
    aspects.push('wavefront')
  if (before.spills === 0 && after.spills) aspects.push('spills')
  if (before.scratchBytes === 0 && after.scratchBytes) aspects.push('scratch')
  return aspects
}

/** The processors, generic targets and SPIR-V for which either side has code of its own. */
export function driftProcessors(older: TargetCode[], newer: TargetCode[]): string[] {
  return sortedTargets([...older, ...newer].map(({ target }) => processorOf(target)))
}

/** With `kernelsKnown` false, only the targets are compared. */
export function kernelDrift(
  older: TargetCode[],
  newer: TargetCode[],
  processor: string,
  kernelsKnown: boolean,
): KernelDrift {
  const oldCode = serving(older, processor)
  const newCode = serving(newer, processor)
  const isSame =
    oldCode.length === newCode.length && oldCode.every((each, at) => isSameSet(each.kernels, newCode[at]?.kernels))
  const [before, after] = kernelsKnown && !isSame ? [kernelsByName(oldCode), kernelsByName(newCode)] : []
  const [oldCount, newCount] = [before, after].map((kernels) => kernels?.length)
  const summaries = once(() => {
    const old = summarise(oldCode, oldCount)
    return { before: old, after: summarise(newCode, isSame ? old?.kernels : newCount) }
  })
  return { processor, summaries, ...differences(before ?? [], after ?? []) }
}

/** Both lists are in the order of their names. */
function differences(before: Kernel[], after: Kernel[]): Pick<KernelDrift, 'added' | 'removed' | 'changed'> {
  const added: Kernel[] = []
  const removed: Kernel[] = []
  const changed: ChangedKernel[] = []
  let at = 0
  for (const kernel of before) {
    for (let next; (next = after[at]) && next.name < kernel.name; at++) added.push(next)
    const kept = after[at]?.name === kernel.name ? after[at++] : undefined
    const aspects = kept ? changedAspects(kernel, kept) : []
    if (!kept) removed.push(kernel)
    else if (aspects.length > 0) changed.push({ before: kernel, after: kept, aspects })
  }
  return { added: added.concat(after.slice(at)), removed, changed }
}

// A library's targets share a list of names. Within one, reading a long name again is quicker than finding that it was read.
const familiesAmong = oncePer((names: readonly string[]) => distinct(names.map(baseName)))
const familiesIn = oncePer((kernels: FactSet<Kernel>) => familiesAmong(kernels.names()))

/**
 * Template instances are renamed wholesale between releases. A family (a base name) that only one side has
 * says more than the count of instances.
 */
export function familyDrift(older: TargetCode[], newer: TargetCode[]): { added: string[]; removed: string[] } {
  const families = (code: TargetCode[]): Set<string> => new Set(code.flatMap(({ kernels }) => familiesIn(kernels)))
  const before = families(older)
  const after = families(newer)
  return {
    added: [...after].filter((name) => !before.has(name)).sort(),
    removed: [...before].filter((name) => !after.has(name)).sort(),
  }
}
