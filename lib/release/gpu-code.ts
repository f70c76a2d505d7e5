import { ascendingDistinct, distinct, groupBy, oncePer, sum } from '../collections'
import type { SideFile, TargetCode } from '../facts'
import { sortedTargets } from '../rocm/targets'
import type { Consumer } from './binaries'

/** A binary's own kernels: its fat binary, or the kpacks that replace it. */
export function ownCode(member: Consumer): TargetCode[] {
  const packed = member.side.filter(({ code }) => code.kernelName !== null).flatMap(({ code }) => code.targets)
  return [...member.file.targets, ...packed]
}

/** The code that the library loads from files, as rocBLAS does with Tensile's. */
export function loadedCode(member: Consumer): TargetCode[] {
  return member.side.filter(({ code }) => code.kernelName === null).flatMap(({ code }) => code.targets)
}

export function allCode(member: Consumer): TargetCode[] {
  return [...ownCode(member), ...loadedCode(member)]
}

/** A library can have thousands of side files. */
const sideFilesByKind = oncePer((member: Consumer) =>
  groupBy(
    member.side.flatMap(({ code }) => code.files),
    ({ kind }) => kind,
  ),
)

export function sideFiles(member: Consumer, kind: SideFile['kind']): SideFile[] {
  return sideFilesByKind(member).get(kind) ?? []
}

export function targetsOf(code: TargetCode[]): string[] {
  return sortedTargets(code.map(({ target }) => target))
}

export function targetsOfFiles(files: SideFile[]): string[] {
  return distinct(files.flatMap(({ targets }) => targets))
}

export function codeObjectVersionsOf(code: TargetCode[]): number[] {
  return ascendingDistinct(code.flatMap(({ codeObjectVersions }) => codeObjectVersions))
}

/** Null where the evidence does not give every size. */
export function bytesOf(code: TargetCode[]): number | null {
  return code.some(({ bytes }) => bytes === null) ? null : sum(code, ({ bytes }) => bytes ?? 0)
}

export function kernelNames(code: TargetCode[]): Set<string> {
  const names = new Set<string>()
  for (const list of distinct(code.map(({ kernels }) => kernels.names()))) for (const name of list) names.add(name)
  return names
}

/** Whether the facts show all of a library's own GPU code. A report does not, nor does a library without its kpacks. */
export function knowsOwnCode(member: Consumer): boolean {
  return member.file.knows.gpuCode && (member.file.kpack === null || ownCode(member).length > 0)
}

/** A report may name a GPU file without listing its kernels. Only a binary can show that there are none. */
export function listsKernels(code: TargetCode): boolean {
  return code.kernels.count > 0 || code.bytes !== null
}

/** Which parts of a library's GPU code could not be read whole. A side file counts for each library of its component. */
export function damageIn({ build, component, file, side }: Consumer): { own: boolean; loaded: boolean } {
  const builds = distinct([build, ...side.map((each) => each.build)])
  const damaged = builds.flatMap(({ defects }) => defects).filter(({ kind }) => kind === 'damaged-gpu-code')
  const files = damaged.filter(
    (defect) =>
      file.kind === 'library' &&
      defect.component === component &&
      !build.binaries.some(({ path }) => path === defect.path),
  )
  const isKpack = ({ path }: { path: string }): boolean => path.endsWith('.kpack')
  return { own: damaged.some(({ path }) => path === file.path) || files.some(isKpack), loaded: !files.every(isKpack) }
}

/** Whether a library loads a set of code files that each serve one target, as Tensile lays them out. */
export function hasTensileCode(member: Consumer): boolean {
  return sideFiles(member, 'code').some(isPerTarget)
}

/** AOTriton's older images are named after a product, as in `amd-mi300x`. */
export function isPerTarget({ path }: SideFile): boolean {
  return path.includes('gfx') || path.endsWith('.aks2')
}
