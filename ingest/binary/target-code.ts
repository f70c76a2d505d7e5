import { factSet } from '@/lib/facts/fact-set'
import type { Kernel, TargetCode } from '@/lib/facts'
import { compareTargets } from '@/lib/rocm/targets'
import { ascendingDistinct, sortedDistinct, sortedGroups, sum } from '@/lib/collections'
import type { CodeObject } from './code-object'

/** Adds code objects up per target. Their order makes no difference. */
export function targetCodeOf(objects: CodeObject[]): TargetCode[] {
  return sortedGroups(objects, ({ target }) => target, compareTargets).map(([target, group]) => ({
    target,
    codeObjects: group.length,
    codeObjectVersions: ascendingDistinct(group.flatMap(({ version }) => version ?? [])),
    compressedBundleVersions: ascendingDistinct(group.flatMap((each) => each.compressedBundleVersion ?? [])),
    bytes: sum(group, ({ bytes }) => bytes),
    kernels: factSet(mergedKernels(group)),
  }))
}

/** Every translation unit that uses a template kernel has its own copy of it. */
function mergedKernels(objects: CodeObject[]): Iterable<Kernel> {
  const byName = new Map<string, Kernel>()
  for (const { kernels } of objects) {
    for (const kernel of kernels) {
      const other = byName.get(kernel.name)
      byName.set(kernel.name, other ? merge(other, kernel) : kernel)
    }
  }
  return byName.values()
}

function merge(a: Kernel, b: Kernel): Kernel {
  return {
    name: a.name,
    layout:
      a.layout === b.layout
        ? a.layout
        : sortedDistinct([a, b].flatMap(({ layout }) => layout?.split('|') ?? [])).join('|'),
    wavefrontSize: larger(a.wavefrontSize, b.wavefrontSize),
    vgprs: larger(a.vgprs, b.vgprs),
    spills: larger(a.spills, b.spills),
    scratchBytes: larger(a.scratchBytes, b.scratchBytes),
    ldsBytes: larger(a.ldsBytes, b.ldsBytes),
  }
}

function larger(a: number | null, b: number | null): number | null {
  return a === null || b === null ? (a ?? b) : Math.max(a, b)
}
