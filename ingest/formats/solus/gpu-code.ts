import { posix } from 'node:path'
import { factSet } from '@/lib/facts/fact-set'
import type { Build, Kernel, SideFile, TargetCode } from '@/lib/facts'
import { compareTargets } from '@/lib/rocm/targets'
import { sortedDistinct, sortedGroups } from '@/lib/collections'
import { listed } from '@/lib/words'
import { isGpuObject, sideFileTarget, tensileData } from '../side-file-names'
import type { FileList } from './file-list'
import type { SymbolsByFile } from './reports'

const SAMPLE = /\/(samples?|examples?|tests?)\//

/** The GPU objects of a report and of the file list. A report lacks those that are bundles, which are not ELF. */
export function gpuCode(
  elfFiles: string[],
  symbols: SymbolsByFile | null,
  files: FileList | null,
): Pick<Build, 'sideCode' | 'unchecked'> {
  const paths = sortedDistinct([
    ...elfFiles.map((name) => files?.pathOf(name) ?? name),
    ...(files?.paths ?? []),
  ]).filter((path) => !SAMPLE.test(path))
  const objects = paths.filter(isGpuObject).map((path) => ({ path, name: posix.basename(path) }))
  const placed = objects.flatMap((object) => {
    const target = sideFileTarget(object.path)
    return target ? [{ ...object, target }] : []
  })
  const sideFiles = [
    ...placed.map(({ path, target }): SideFile => ({ path, kind: 'code', targets: [target] })),
    ...paths.flatMap((path) => tensileData(path) ?? []),
  ]
  const targets = sortedGroups(placed, ({ target }) => target, compareTargets).map(([target, members]): TargetCode => ({
    target,
    codeObjects: members.length,
    codeObjectVersions: [],
    compressedBundleVersions: [],
    bytes: null,
    kernels: factSet(sortedDistinct(members.flatMap(({ name }) => kernelNames(symbols?.get(name)))).map(kernel)),
  }))

  const unplaced = objects.filter(({ path }) => !sideFileTarget(path)).map(({ name }) => name)
  const unreported = placed.filter(({ name }) => !symbols?.has(name)).map(({ name }) => name)
  return {
    sideCode: sideFiles.length > 0 ? [{ kernelName: null, files: sideFiles, targets }] : [],
    unchecked: [
      unplaced.length > 0 && `The targets of ${listed(unplaced, 3)} are not known: a report tells them by name only.`,
      unreported.length > 0 && `The kernels of ${listed(unreported, 3)} are not known: no usable report lists them.`,
    ].filter((remark) => remark !== false),
  }
}

/** A kernel has a descriptor `name.kd` (AMDGPUUsage, "Symbols"). Device variables have none. */
function kernelNames(symbols = new Set<string>()): string[] {
  return [...symbols].filter((name) => symbols.has(`${name}.kd`))
}

function kernel(name: string): Kernel {
  return { name, layout: null, wavefrontSize: null, vgprs: null, spills: null, scratchBytes: null, ldsBytes: null }
}
