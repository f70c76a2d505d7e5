import { apiIncomplete } from './abi/api-incomplete'
import { badRunpath } from './loading/bad-runpath'
import { brokenPath } from './packaging/broken-path'
import type { Check } from './check'
import { bitcodeMissing } from './gpu/bitcode-missing'
import { bitcodeTooNew } from './gpu/bitcode-too-new'
import { cpuBaseline } from './loading/cpu-baseline'
import { codeObjectUnsupported } from './gpu/code-object-unsupported'
import { danglingLink } from './packaging/dangling-link'
import { dependencyUndeclared } from './packaging/dependency-undeclared'
import { dependencyUnresolved } from './loading/dependency-unresolved'
import { driverUnreachable } from './loading/driver-unreachable'
import { duplicateExport } from './abi/duplicate-export'
import { execStack } from './loading/exec-stack'
import { fileConflict } from './packaging/file-conflict'
import { gpuDataLost } from './gpu/gpu-data-lost'
import { folderBecameLink } from './packaging/folder-became-link'
import { headerBroken } from './abi/header-broken'
import { headerRemoved } from './abi/header-removed'
import { ldconfigMissing } from './loading/ldconfig-missing'
import { installScript } from './packaging/install-script'
import { interpreterUndeclared } from './packaging/interpreter-undeclared'
import { kernelAbiChanged } from './gpu/kernel-abi-changed'
import { kernelDataMissing } from './gpu/kernel-data-missing'
import { kernelRegressed } from './gpu/kernel-regressed'
import { kpackUnreachable } from './gpu/kpack-unreachable'
import { libraryMoved } from './loading/library-moved'
import { libraryRemoved } from './abi/library-removed'
import { libraryUnreachable } from './loading/library-unreachable'
import { loadRefused } from './loading/load-refused'
import { minimumTooLow } from './abi/minimum-too-low'
import { mixedVersions } from './loading/mixed-versions'
import { notExecutable } from './packaging/not-executable'
import { notReproducible } from './packaging/not-reproducible'
import { objectSizeChanged } from './abi/object-size-changed'
import { oldPrefix } from './packaging/old-prefix'
import { opensDevelopmentLink } from './loading/opens-development-link'
import { overBudget } from './packaging/over-budget'
import { pathTakenOver } from './packaging/path-taken-over'
import { pythonLibraryMissing } from './loading/python-library-missing'
import { pythonMismatch } from './packaging/python-mismatch'
import { reportStale } from './packaging/report-stale'
import { runtimeDroppedGpu } from './gpu/runtime-dropped-gpu'
import { runtimeLacksGpu } from './gpu/runtime-lacks-gpu'
import { runtimeTooNew } from './packaging/runtime-too-new'
import { signatureChanged } from './abi/signature-changed'
import { sizeGrew } from './packaging/size-grew'
import { sizeLimit } from './packaging/size-limit'
import { sonameChanged } from './abi/soname-changed'
import { symbolRemoved } from './abi/symbol-removed'
import { targetChainGap } from './gpu/target-chain-gap'
import { targetGained } from './gpu/target-gained'
import { targetLost } from './gpu/target-lost'
import { targetMissing } from './gpu/target-missing'
import { targetPartial } from './gpu/target-partial'
import { declarationChanged } from './abi/declaration-changed'
import { typeUncertain } from './abi/type-uncertain'
import { typeChanged } from './abi/type-changed'
import { cmakePackageBroken, cmakeTargetUndefined, cmakeVersionMissing } from './packaging/cmake-package'
import { fileUnreadable } from './packaging/file-unreadable'
import { privateSoname } from './packaging/private-soname'
import { unsafePermissions } from './packaging/unsafe-permissions'
import { wheelRecord } from './packaging/wheel-record'
import { wheelRefused } from './packaging/wheel-refused'
import { wheelTags } from './packaging/wheel-tags'
import { upgradeScript } from './packaging/upgrade-script'
import { versionNotNewer } from './packaging/version-not-newer'
import { uninstallable } from './packaging/uninstallable'
import { generalRemedy, type Wording } from './wording'

/** Findings of one severity are listed in this order. */
export const CHECKS: Check[] = [
  runtimeDroppedGpu,
  symbolRemoved,
  typeChanged,
  signatureChanged,
  typeUncertain,
  declarationChanged,
  objectSizeChanged,
  headerRemoved,
  headerBroken,
  libraryRemoved,
  libraryMoved,
  sonameChanged,
  targetLost,
  targetGained,
  targetMissing,
  targetPartial,
  targetChainGap,
  kernelDataMissing,
  kpackUnreachable,
  bitcodeMissing,
  bitcodeTooNew,
  gpuDataLost,
  kernelAbiChanged,
  kernelRegressed,
  codeObjectUnsupported,
  runtimeLacksGpu,
  loadRefused,
  dependencyUnresolved,
  uninstallable,
  libraryUnreachable,
  ldconfigMissing,
  dependencyUndeclared,
  runtimeTooNew,
  oldPrefix,
  fileConflict,
  pathTakenOver,
  folderBecameLink,
  versionNotNewer,
  upgradeScript,
  minimumTooLow,
  danglingLink,
  brokenPath,
  notExecutable,
  interpreterUndeclared,
  pythonMismatch,
  installScript,
  pythonLibraryMissing,
  fileUnreadable,
  unsafePermissions,
  privateSoname,
  wheelRefused,
  wheelTags,
  wheelRecord,
  cmakePackageBroken,
  cmakeTargetUndefined,
  cmakeVersionMissing,
  driverUnreachable,
  opensDevelopmentLink,
  duplicateExport,
  mixedVersions,
  execStack,
  cpuBaseline,
  badRunpath,
  overBudget,
  sizeGrew,
  sizeLimit,
  apiIncomplete,
  notReproducible,
  reportStale,
]

export function checkById(id: string): Check | undefined {
  return CHECKS.find((check) => check.id === id)
}

/** Undefined for a finding that leaves no doubt about the verdict. */
export function doubtOf({ check, kind }: { check: string; kind: string }): Wording['doubt'] {
  return checkById(check)?.kinds[kind]?.doubt
}

/** A finding that was stored before there were kinds has no remedy of its own, and gets its check's. */
export function remedyOf({ check, remedy }: { check: string; remedy: string }): string {
  return remedy || generalRemedy(checkById(check) ?? { kinds: {} })
}
