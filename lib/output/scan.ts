import { attributed } from '../release/attribution'
import type { Inputs } from '../release/inputs'
import { declarationsOf, librariesOf, programsOf, type Binary, type Build, type TargetCode } from '../facts'
import { bytesOf, codeObjectVersionsOf, kernelNames } from '../release/gpu-code'
import { compareTargets } from '../rocm/targets'
import { ascendingDistinct, sortedGroups, sum } from '../collections'

export interface TargetSummary {
  id: string
  codeObjects: number
  codeObjectVersions: number[]
  compressedBundleVersions: number[]
  kernels: number
  bytes: number | null
}

/** One row for each target ID. Kernels are counted by distinct name, which needs the sets only where rows merge. */
export function summariseTargets(
  code: TargetCode[],
  countKernels = (same: TargetCode[]): number => kernelNames(same).size,
): TargetSummary[] {
  return sortedGroups(code, ({ target }) => target, compareTargets).map(([id, same]) => ({
    id,
    codeObjects: sum(same, ({ codeObjects }) => codeObjects),
    codeObjectVersions: codeObjectVersionsOf(same),
    compressedBundleVersions: ascendingDistinct(same.flatMap((each) => each.compressedBundleVersions)),
    kernels: same.length > 1 ? countKernels(same) : same[0].kernels.count,
    bytes: bytesOf(same),
  }))
}

function targetsJson(code: TargetCode[], withKernels: boolean): object[] {
  return summariseTargets(code).map((row) => ({
    ...row,
    ...(withKernels && {
      kernelList: code.filter(({ target }) => target === row.id).flatMap(({ kernels }) => kernels.items()),
    }),
  }))
}

function binaryJson(binary: Binary, withKernels: boolean): object {
  return {
    ...binary,
    targets: targetsJson(binary.targets, withKernels),
    imports: binary.imports.items(),
    ...(binary.kind === 'library' && { exports: binary.exports.items() }),
  }
}

function packageJson(scanned: Build, withKernels: boolean): object {
  const { id, documents, headers, headerTexts, isStated, api, installation, binaries, sideCode, ...build } =
    attributed(scanned)
  return {
    ...build,
    hash: id,
    libraries: librariesOf({ binaries }).map((library) => binaryJson(library, withKernels)),
    programs: programsOf({ binaries }).map((program) => binaryJson(program, withKernels)),
    looseTargets: targetsJson(
      sideCode.flatMap(({ targets }) => targets),
      withKernels,
    ),
    installation: installation && { ...installation, files: installation.files.items() },
    debug: build.debug.map(({ copy, ...facts }) => facts),
    headers: headers.names(),
    ...(api && { declarations: declarationsOf(api), headerFailures: api.failures }),
    sideFiles: sideCode.flatMap(({ files }) => files),
  }
}

/** What `scan --json` prints. */
export function scanJson(
  { builds, rebuilds, unreadable, exportLists, passedOver }: Inputs,
  withKernels: boolean,
): object {
  return {
    packages: builds.map((build) => packageJson(build, withKernels)),
    rebuilds,
    exportLists,
    unreadable: unreadable.map(({ realPath, ...named }) => named),
    passedOver,
  }
}
