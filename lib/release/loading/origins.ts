// Who is to give a library: ROCm, the system or another repository.
import { oncePer } from '../../collections'
import { globsMatcher } from '../../glob'
import type { Policy } from '../../policy'
import { isRocmPackage, knownComponent, sonameStem } from '../../rocm/components'
import type { Member } from '../binaries'
import { isRocmName } from '../installing/places'
import type { Stack } from '../stack'

/** Libraries that a ROCm package may carry a private copy of, while its neighbours use the system's. */
const SYSTEM_LIBRARY =
  /^lib(LLVM|clang|LTO|Remarks|omp|gomp|OpenCL|drm|numa|elf|dw|z$|zstd|lzma|bz2|sqlite|tinfo|ncurses|stdc\+\+|c\+\+|gcc_s|boost|fmt|openblas|python)/

export function isSystemLibrary(stem: string): boolean {
  return SYSTEM_LIBRARY.test(stem)
}

const providedBy = oncePer((policy: Policy) => globsMatcher(policy.provided))

/** Whether the policy says that another repository gives a library, by its soname, its stem or its component. */
export function isProvidedElsewhere({ policy, componentNames }: Stack, soname: string): boolean {
  return providedBy(policy)(soname, sonameStem(soname), knownComponent(soname, componentNames) ?? soname)
}

/** Whether a library is ROCm's, and not only one that ROCm needs or that was ingested beside it. */
export function isRocmLibrary({ componentNames }: Stack, { name, stem, build, isApplication }: Member): boolean {
  if (isApplication || isSystemLibrary(stem)) return false
  return isRocmName(name, componentNames) || isRocmPackage(build.name, build.manifest.source)
}
