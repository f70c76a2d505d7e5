import { basename } from 'node:path'
import { componentOfFolder, isRocmPackage } from '../../rocm/components'
import { whyPathAbsent } from '../absence'
import type { AttributedBuild } from '../attribution'
import { librariesLinkedAt, systemFolders } from '../loading/loader'
import { isProvidedElsewhere } from '../loading/origins'
import { buildsDerivedBy, type Stack } from '../stack'
import { followLinks, locate, parentOf, pathExists, realPath } from './file-system'
import { isBundle, isEnvironment, isRocmName, isSystemPackage, rocmPrefixOf } from './places'
import { closureOf } from './relations'

/**
 * `absent`: only this release could hold the path, and it does not.
 * `unknown`: a package that was not ingested could hold it.
 * `outside`: it is the rest of the system's to give, or a script may make it.
 */
export type Presence = 'present' | 'absent' | 'unknown' | 'outside'

const scripting = buildsDerivedBy((stack, build) =>
  (build.installation?.scriptedPaths ?? []).map((path) => realPath(stack, locate(stack, path, build))),
)

/** Whether an install script names a path, or a folder above it that no package holds, and that it may so make as a link. */
export function isScripted(stack: Stack, path: string, except?: AttributedBuild): boolean {
  const isNamed = (each: string): boolean => scripting(stack, each).some((build) => build !== except)
  if (isNamed(path)) return true
  for (let folder = parentOf(path); folder !== '' && !pathExists(stack, folder); folder = parentOf(folder))
    if (isNamed(folder)) return true
  return false
}

/** update-alternatives makes its links, and ldconfig makes one for each soname in its folders. */
function isMadeBySystem(stack: Stack, path: string): boolean {
  return (
    path.startsWith('etc/alternatives/') ||
    (systemFolders(stack).includes(parentOf(path)) &&
      librariesLinkedAt(stack, path).some(({ build, file }) => isSystemPackage(build) && file.soname !== null))
  )
}

/** Fedora keeps ROCm's compiler here. */
const ROCM_FOLDER = /^usr\/lib(64)?\/rocm\//

/**
 * Whether a path that a package names is there. `isOwn` says that it was written as one of the package's own tree.
 * The scripts of `except` are known not to make it.
 */
export function presenceOf(
  stack: Stack,
  build: AttributedBuild,
  path: string,
  isOwn: boolean,
  except?: AttributedBuild,
): Presence {
  const { componentNames } = stack
  if (pathExists(stack, path)) return 'present'
  const followed = followLinks(stack, path)
  const end = followed?.path ?? path
  const name = basename(end)
  const staysInside = isOwn && followed !== null && followed.links.every(({ target }) => !target.startsWith('/'))
  // `libhipsolver_fortran.so` in a ROCm package names a library of the same project, whether we know it or not.
  const isOwnLibrary =
    staysInside && name.startsWith(`${basename(path)}.`) && isRocmPackage(build.name, build.manifest.source)
  // Outside a bundle's own tree, in an environment and in an unpacked system package, other packages' files lie beside ROCm's.
  const isOurs = isBundle(build)
    ? staysInside && (!(end.startsWith('usr/') || isEnvironment(build)) || isRocmName(name, componentNames))
    : isOwnLibrary ||
      rocmPrefixOf(end) !== null ||
      (ROCM_FOLDER.test(end) && !closureOf(stack, build).isOpen) ||
      isRocmName(name, componentNames) ||
      componentOfFolder(end, componentNames) !== null
  if (!isOurs || isScripted(stack, end, except) || isMadeBySystem(stack, end) || isProvidedElsewhere(stack, name))
    return 'outside'
  return whyPathAbsent(stack) === 'absent' ? 'absent' : 'unknown'
}
